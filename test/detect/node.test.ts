import { expect, test } from 'vitest'
import { detected, packageJson } from './detected.ts'

const scripts = {
  dev: 'vite',
  build: 'vite build',
  lint: 'eslint .',
  test: 'vitest run',
  'test:e2e': 'playwright test',
}

test('an npm project gets every command from its scripts', async () => {
  const found = await detected({ 'package.json': packageJson(scripts), 'package-lock.json': '{}', 'src/a.test.ts': '' })
  expect(found).toMatchObject({
    languages: ['TypeScript'],
    manager: 'npm',
    exec: 'npx',
    setup: 'npm ci',
    dev: 'npm run dev',
    build: 'npm run build',
    lint: 'npm run lint',
    test: 'npm test',
    e2e: 'npm run test:e2e',
    port: 5173,
    warnings: [],
  })
})

test.for([
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
])('%s means %s', async ([lock, manager]) => {
  const found = await detected({ 'package.json': packageJson(scripts), [lock]: '' })
  expect(found).toMatchObject({ manager, setup: `${manager} install --frozen-lockfile`, test: `${manager} run test` })
})

test('the packageManager field outranks a stray lock file', async () => {
  const manifest = packageJson({}, { packageManager: 'yarn@4.1.0' })
  const found = await detected({ 'package.json': manifest, 'yarn.lock': '', 'pnpm-lock.yaml': '' })
  expect(found).toMatchObject({ manager: 'yarn', setup: 'yarn install --immutable', warnings: [] })
})

test('of two lock files, CI shows which one is used', async () => {
  const locks = { 'package.json': '{}', 'yarn.lock': '', 'package-lock.json': '{}' }
  const found = await detected({ ...locks, '.github/workflows/ci.yml': 'steps:\n  - run: npm ci\n' })
  expect(found).toMatchObject({ manager: 'npm', warnings: [] })
  expect((await detected(locks)).warnings).toEqual([
    expect.stringContaining('yarn.lock and package-lock.json disagree'),
  ])
})

test('tools that are installed and configured need no script', async () => {
  const devDependencies = { vitest: '1', eslint: '9', '@playwright/test': '1' }
  const found = await detected({
    'package.json': packageJson({}, { devDependencies }),
    'sum.test.js': '',
    'eslint.config.js': '',
    'playwright.config.ts': '',
  })
  expect(found).toMatchObject({
    setup: 'npm install',
    test: 'npx vitest run',
    lint: 'npx eslint .',
    e2e: 'npx playwright test',
  })
})

test('a test script that has no file to run gives a warning', async () => {
  const found = await detected({
    'package.json': packageJson({ test: 'jest' }),
    'src/cart.js': '',
    'src/setupTests.js': '',
  })
  expect(found).toMatchObject({ test: 'npm test', warnings: [expect.stringContaining('no test files')] })
})

test('Deno uses its tasks, and its own tools for the rest', async () => {
  const found = await detected({
    'deno.jsonc': '{ // tasks\n "tasks": { "start": "deno run -A --watch dev.ts", }, }',
    'fresh.gen.ts': '',
    'cart_test.ts': '',
  })
  expect(found).toMatchObject({
    manager: 'deno',
    dev: 'deno task start',
    port: 8000,
    lint: 'deno lint',
    test: 'deno test -A',
    build: null,
  })
})

test('a Node package that publishes to JSR is not a Deno project', async () => {
  const found = await detected({ 'deno.json': '{}', 'package.json': packageJson(scripts), 'pnpm-lock.yaml': '' })
  expect(found).toMatchObject({ manager: 'pnpm', setup: 'pnpm install --frozen-lockfile' })
})
