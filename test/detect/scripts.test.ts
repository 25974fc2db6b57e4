import { expect, test } from 'vitest'
import { detected, packageJson } from './detected.ts'

const withScripts = (scripts) => detected({ 'package.json': packageJson(scripts) })

test.for(['echo "Error: no test specified" && exit 1', 'exit 0', 'true'])(
  'the placeholder `%s` is no test',
  async (script) => {
    expect((await withScripts({ test: script })).test).toBeNull()
  },
)

test.for([
  ['vitest', 'CI=true npm test'],
  ['react-scripts test', 'CI=true npm test'],
  ['ng test', 'npm test -- --watch=false'],
  ['jest --watchAll', 'npm test -- --watchAll=false'],
  ['karma start', 'npm test -- --single-run'],
])('`%s` is told to run once', async ([script, command]) => {
  expect((await withScripts({ test: script })).test).toBe(command)
})

test.for(['mocha --watch', 'nodemon --exec mocha', 'vitest watch', 'ng test && eslint .'])(
  '`%s` cannot be made to end, so there is no test',
  async (script) => {
    expect((await withScripts({ test: script })).test).toBeNull()
  },
)

test('a script that ends is preferred to one that watches', async () => {
  const found = await withScripts({
    test: 'jest --watch',
    'test:ci': 'jest',
    e2e: 'cypress open',
    'cy:run': 'cypress run',
  })
  expect(found).toMatchObject({ test: 'npm run test:ci', e2e: 'npm run cy:run' })
})

test('a watcher is seen through the scripts that call it', async () => {
  const found = await withScripts({
    test: 'run-s check:*',
    'check:unit': 'npm run inner',
    inner: 'cross-env A=1 mocha -w',
  })
  expect(found.test).toBeNull()
})

test('scripts that call each other in a circle do not hang detection', async () => {
  const found = await withScripts({ build: 'npm run a', a: 'npm run build && npm run build', test: 'mocha' })
  expect(found.test).toBe('npm test')
})

test.for(['eslint --fix .', 'prettier -w .', 'standardrb --fix-unsafely', 'rubocop -A', 'ruff format .'])(
  '`%s` rewrites files, so it is no lint',
  async (script) => {
    expect((await withScripts({ lint: script })).lint).toBeNull()
  },
)

test('a formatter that only checks is a lint', async () => {
  expect((await withScripts({ lint: 'ruff format --check .' })).lint).toBe('npm run lint')
})

test('a build that publishes is no build, and watching the tests is no dev server', async () => {
  expect(await withScripts({ build: 'tsc && npm publish', dev: 'vitest' })).toMatchObject({ build: null, dev: null })
})

test.for(['node --run test:spec', 'pnpm run "/^test:.*/"'])(
  'a watcher behind `%s` is told to run once',
  async (test) => {
    const found = await detected({ 'package.json': packageJson({ test, 'test:spec': 'vitest' }), 'pnpm-lock.yaml': '' })
    expect(found.test).toBe('CI=true pnpm run test')
  },
)

test.for([
  [{ test: 'playwright test', 'test:unit': 'vitest run' }, 'npm run test:unit', 'npm test'],
  [{ test: 'vite build && cypress run' }, 'npm test', 'npm test'],
  [{ test: 'vitest run && playwright test' }, 'npm test', null],
])('browser tests are the gate only where there are no others: %j', async ([scripts, test, e2e]) => {
  expect(await withScripts(scripts)).toMatchObject({ test, e2e })
})

test('a script that is left out is named with the reason, unless another does its job', async () => {
  const scripts = { build: 'docker build .', test: 'mocha --watch', lint: 'eslint --fix .', 'lint:check': 'eslint .' }
  expect((await withScripts(scripts)).warnings).toEqual([
    'The build script of package.json is left out, because docker builds an image there.',
    'The test script of package.json is left out, because mocha does not end by itself there.',
  ])
})
