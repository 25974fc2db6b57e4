import { expect, test } from 'vitest'
import { detected, lines, packageJson } from './detected.ts'

const go = { 'go.mod': 'module shop', 'cart_test.go': '' }
const compose = (ports) =>
  lines('services:', '  db: { image: postgres, ports: ["5432:5432"] }', `  site: { build: ., ports: [${ports}] }`)

test("a make target outranks the ecosystem's convention, which fills in the rest", async () => {
  const found = await detected({
    ...go,
    Makefile: lines('test:', '\tgo test -race ./...', 'build:', '\tmkdir -p build'),
  })
  expect(found).toMatchObject({ manager: 'go', test: 'make test', build: 'go build ./...' })
})

test("a package's own script outranks a make target", async () => {
  expect((await detected({ 'package.json': packageJson({ test: 'mocha' }), Makefile: 'test:\n\tmocha\n' })).test).toBe(
    'npm test',
  )
})

test("make's variables and includes are followed to the port", async () => {
  const found = await detected({
    Makefile: lines('include ports.mk', 'serve:', '\t@uvicorn shop:app --port $(PORT)'),
    'ports.mk': 'PORT ?= 8200',
  })
  expect(found).toMatchObject({ dev: 'make serve', port: 8200 })
})

test("a library's `dev` and `serve` targets are no servers", async () => {
  const found = await detected({
    'setup.py': '',
    Makefile: lines('dev:', '\tpip install -e .', 'serve:', '\tmkdocs serve'),
  })
  expect(found).toMatchObject({ dev: null, port: null })
})

test("recipes that call Python's tools run inside its environment", async () => {
  expect((await detected({ 'pyproject.toml': '', 'poetry.lock': '', Makefile: 'test:\n\tpytest\n' })).test).toBe(
    'poetry run make test',
  )
})

test('just recipes count unless they need arguments or watch', async () => {
  const justfile = lines(
    'lint *flags:',
    '  staticcheck',
    'build target:',
    '  go build',
    'test: watch',
    'watch:',
    '  watchexec go test',
  )
  expect(await detected({ ...go, justfile })).toMatchObject({
    lint: 'just lint',
    build: 'go build ./...',
    test: 'go test ./...',
  })
})

test("Task's tasks count unless they are internal", async () => {
  const taskfile = lines('tasks:', '  test: { cmds: [go test ./...] }', '  lint: { internal: true, cmd: staticcheck }')
  expect(await detected({ ...go, 'Taskfile.yml': taskfile })).toMatchObject({ test: 'task test', lint: 'go vet ./...' })
})

test.for(['"8300:80"', '"127.0.0.1:8300:80"', `"\${PORT:-8300}:80"`, '{ target: 80, published: 8300 }'])(
  'Compose serves what it builds, published as %s',
  async (ports) => {
    expect(await detected({ 'compose.yaml': compose(ports) })).toMatchObject({ dev: 'docker compose up', port: 8300 })
  },
)

test('Compose that only starts a database is no dev server', async () => {
  const found = await detected({
    ...go,
    'docker-compose.yml': 'services: { db: { image: postgres, ports: ["5432:5432"] } }',
  })
  expect(found).toMatchObject({ dev: null, port: null })
})

test("the project's own server is preferred to Compose", async () => {
  const found = await detected({ 'package.json': packageJson({ dev: 'vite' }), 'compose.yaml': compose('"8300:80"') })
  expect(found).toMatchObject({ dev: 'npm run dev', port: 5173 })
})
