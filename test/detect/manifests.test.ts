import { expect, test } from 'vitest'
import { detected, lines, packageJson } from './detected.ts'

const go = { 'go.mod': 'module shop', 'cart_test.go': '' }

test.for([
  ['package.json', '{ "scripts": '],
  ['composer.json', '{,}'],
  ['pyproject.toml', '[project'],
  ['pom.xml', '<project><build></project>'],
  ['Taskfile.yml', 'tasks: [}'],
  ['compose.yaml', 'services: *missing'],
])('a broken %s is named in a warning, and detection goes on', async ([file, text]) => {
  const found = await detected({ ...go, [file]: text })
  expect(found).toMatchObject({
    test: 'go test ./...',
    warnings: [expect.stringContaining(`${file} could not be read`)],
  })
})

test('a warning gives the path from the root', async () => {
  expect((await detected({ 'frontend/package.json': '{' })).warnings).toEqual([
    expect.stringMatching(/^frontend\/package\.json /),
  ])
})

test('a huge manifest is not read', async () => {
  const found = await detected({ 'package.json': packageJson({ test: 'mocha' }) + ' '.repeat(2 ** 20) })
  expect(found).toMatchObject({ test: null, warnings: ['package.json could not be read: it is larger than 1 MiB'] })
})

test.for(['null', '[]', '{ "scripts": ["test"] }', '{ "scripts": { "test": {} }, "workspaces": 3 }'])(
  'the package.json %s has no commands to give',
  async (text) => {
    expect(await detected({ 'package.json': text })).toMatchObject({ manager: 'npm', test: null })
  },
)

const project = {
  'server/requirements.txt': lines('fastapi', '# the tests need:', 'pytest'),
  'server/main.py': lines('import os', 'app = FastAPI()'),
  'client/package.json': JSON.stringify({ scripts: { dev: 'vite' } }, null, 2),
  'client/vite.config.js': lines('export default {', '  server: { port: 5500 },', '}'),
  'Taskfile.yml': lines('tasks:', '  lint:', '    cmd: ruff check'),
  Makefile: lines('test: \\', '  unit', 'unit:', '\tpytest'),
}

test.for([
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ["PowerShell's UTF-16", (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('files saved with %s read the same', async ([, save]) => {
  const found = await detected(Object.fromEntries(Object.entries(project).map(([path, text]) => [path, save(text)])))
  expect(found).toMatchObject({
    dev: '(cd server && python3 -m uvicorn main:app --reload) & (cd client && npm run dev)',
    port: 5500,
    lint: 'task lint',
    test: 'make test',
    warnings: [],
  })
})
