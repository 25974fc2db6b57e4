import { expect, test } from 'vitest'
import { detected, packageJson } from './detected.ts'

const root = packageJson({}, { workspaces: ['apps/*'] })
const members = {
  'apps/web/package.json': packageJson({ dev: 'next dev', build: 'next build' }, { name: '@shop/web' }),
  'apps/api/package.json': packageJson({ dev: 'wrangler dev', test: 'vitest' }, { name: '@shop/api' }),
}

test("npm workspaces run their members' scripts, and serve the front end", async () => {
  expect(await detected({ 'package.json': root, ...members })).toMatchObject({
    setup: 'npm install',
    build: 'npm run build --workspaces --if-present',
    test: 'CI=true npm test --workspaces --if-present',
    lint: null,
    dev: 'npm run dev --workspace @shop/web',
    port: 3000,
  })
})

test('pnpm lists its members in a file of its own', async () => {
  const found = await detected({ 'package.json': '{}', 'pnpm-workspace.yaml': 'packages: [apps/*]', ...members })
  expect(found).toMatchObject({ manager: 'pnpm', build: 'pnpm -r run build', dev: 'pnpm --filter @shop/web run dev' })
})

test('Turborepo runs the tasks that it declares', async () => {
  const found = await detected({ 'package.json': root, 'turbo.json': '{ "tasks": { "build": {} } }', ...members })
  expect(found.build).toBe('npx turbo run build')
})

test('a root script is judged by what the members do with it', async () => {
  const manifest = packageJson(
    { dev: 'turbo run dev --filter=api', lint: 'turbo run lint' },
    { workspaces: ['apps/*'] },
  )
  expect(await detected({ 'package.json': manifest, ...members })).toMatchObject({
    dev: 'npm run dev',
    port: 8787,
    lint: null,
  })
})

test('Nx has targets without scripts', async () => {
  const targets = { test: {}, serve: { executor: '@nx/webpack:dev-server' } }
  const found = await detected({
    'package.json': '{}',
    'nx.json': '{}',
    'apps/store/project.json': JSON.stringify({ targets }),
  })
  expect(found).toMatchObject({ test: 'npx nx run-many -t test', build: null, dev: 'npx nx serve store', port: 4200 })
})

test("`nx serve` of a Node program listens where the program's main file says", async () => {
  const targets = {
    build: { options: { main: 'src/main.ts' } },
    serve: { executor: '@nx/js:node', options: { port: 9229 } },
  }
  const found = await detected({
    'package.json': packageJson({ start: 'nx serve' }),
    'nx.json': '{}',
    'project.json': JSON.stringify({ targets }),
    'src/main.ts': 'app.listen(3333)',
  })
  expect(found).toMatchObject({ dev: 'npm start', port: 3333 })
})
