import { expect, test } from 'vitest'
import { sandbox } from '../support/sandbox.ts'
import { detected, packageJson } from './detected.ts'

const backEnd = { 'backend/manage.py': '', 'backend/requirements.txt': 'django', 'backend/cart/tests.py': '' }
const frontEnd = { 'frontend/package.json': packageJson({ dev: 'vite', build: 'vite build', test: 'vitest run' }) }

test('a back end and a front end are tested in turn and served side by side', async () => {
  expect(await detected({ ...backEnd, ...frontEnd })).toMatchObject({
    manager: 'pip',
    setup: '(cd backend && python3 -m pip install -r requirements.txt) && (cd frontend && npm install)',
    build: 'cd frontend && npm run build',
    test: '(cd backend && python3 manage.py test) && (cd frontend && npm test)',
    dev: '(cd backend && python3 manage.py runserver) & (cd frontend && npm run dev)',
    port: 5173,
  })
})

test('a project at the root takes in its front end, but not its docs or examples', async () => {
  const aside = {
    'docs/package.json': packageJson({ build: 'astro build' }),
    'examples/web/package.json': packageJson({ test: 'mocha' }),
  }
  const found = await detected({ 'go.mod': 'module shop', 'cart_test.go': '', ...frontEnd, ...aside })
  expect(found).toMatchObject({
    build: 'go build ./... && (cd frontend && npm run build)',
    test: 'go test ./... && (cd frontend && npm test)',
  })
})

test('a root script that goes into one folder leaves the other to be added', async () => {
  const found = await detected({
    'package.json': packageJson({ test: 'npm test --prefix frontend' }),
    ...backEnd,
    ...frontEnd,
  })
  expect(found.test).toBe('npm test && (cd backend && python3 manage.py test)')
})

test('a collection of projects gets a warning in place of a guess', async () => {
  const files = Object.fromEntries([...'abcde'].map((name) => [`${name}/Cargo.toml`, '']))
  expect(await detected(files)).toMatchObject({ test: null, warnings: [expect.stringContaining('5 projects')] })
})

test('vendored code, ignored files and project templates say nothing', async () => {
  const found = await detected({
    'requirements.txt': '',
    'make.py': '',
    '.gitignore': 'out/',
    'out/test_a.py': '',
    'vendor/lib/a.go': '',
    '{{project.name}}/tests/test_a.py': '',
  })
  expect(found).toMatchObject({ languages: ['Python'], test: null })
})

test("the shell takes a folder's name as it is", async () => {
  const manifest = packageJson({ test: 'node -p "process.cwd()"' })
  const box = sandbox({ files: { "-it's $(here)/package.json": manifest } })
  const { commands } = await box.json('detect')
  expect((await box.exec('sh', ['-c', commands.test])).stdout).toContain(`${box.dir}/-it's $(here)\n`)
})

test('fixtures do not set the language, unless there is nothing else', async () => {
  const fixtures = { 'fixtures/a.sh': '', 'fixtures/b.sh': '' }
  expect((await detected({ ...fixtures, 'src/main.rs': '' })).languages).toEqual(['Rust'])
  expect((await detected(fixtures)).languages).toEqual(['Shell'])
})

test('root scripts that only go to the front end get the back end beside them, and browser tests are e2e', async () => {
  const toFrontEnd = Object.fromEntries(['dev', 'lint', 'test'].map((job) => [job, `bun run --filter frontend ${job}`]))
  const scripts = { dev: 'vite', lint: 'biome check --write ./', test: 'bunx playwright test' }
  const found = await detected({
    ...backEnd,
    'package.json': packageJson(toFrontEnd, { workspaces: ['frontend'] }),
    'bun.lock': '',
    'frontend/package.json': packageJson(scripts, { name: 'frontend' }),
    'frontend/playwright.config.ts': '',
    'frontend/tests/login.spec.ts': '',
  })
  expect(found).toMatchObject({
    dev: '(cd backend && python3 manage.py runserver) & bun run dev',
    port: 5173,
    test: 'cd backend && python3 manage.py test',
    e2e: 'bun run test',
    lint: null,
    warnings: ['The lint script of frontend/package.json is left out, because biome rewrites files there.'],
  })
})

test.for([
  ['npm run dev --prefix backend', 'npm run dev & (cd frontend && npm run dev)'],
  ['concurrently "npm run dev --prefix backend" "npm run dev --prefix frontend"', 'npm run dev'],
])('with the root script `%s`, each end is started once', async ([script, dev]) => {
  const server = { 'backend/package.json': packageJson({ dev: 'nodemon server.js' }) }
  const found = await detected({ 'package.json': packageJson({ dev: script }), ...server, ...frontEnd })
  expect(found).toMatchObject({ dev, port: 5173 })
})
