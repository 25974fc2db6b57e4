import { expect, test } from 'vitest'
import { detected, lines, packageJson } from './detected.ts'

const portOf = async (dev, files = {}) =>
  (await detected({ 'package.json': packageJson({ dev }, { dependencies: { express: '5' } }), ...files })).port

test.for([
  ['next dev', 3000],
  ['astro dev', 4321],
  ['ng serve', 4200],
  ['next dev -p 3100', 3100],
  ['PORT=4100 react-scripts start', 4100],
  ['concurrently "tsc -w" "vite --port=5200"', 5200],
  ['tsc --watch', null],
])('`%s` listens on %s', async ([script, port]) => {
  expect(await portOf(script)).toBe(port)
})

test('a config file sets the port, and its comments and other sections do not', async () => {
  const config = lines(
    '// server: { port: 1111 }',
    'const port = Number(process.env.PORT) || 5300',
    'export default { preview: { port: 2222 }, server: { port } }',
  )
  expect(await portOf('vite', { 'vite.config.ts': config })).toBe(5300)
})

test('a port that only running the config would tell is left empty', async () => {
  expect(await portOf('vite', { 'vite.config.js': 'export default { server: { port: settings.port } }' })).toBeNull()
})

test("a server's entry file names the port, unless .env overrides it", async () => {
  const files = { 'server.js': 'app.listen(process.env.PORT || 4000)' }
  expect(await portOf('nodemon server', files)).toBe(4000)
  expect(await portOf('nodemon server', { ...files, '.env': 'PORT=4001' })).toBe(4001)
})

test("the entry's imports are followed to the one that listens", async () => {
  const files = {
    'main.ts': lines("import './db.js'", "await import('./http/index.js')"),
    'db.ts': 'const port = 5432',
    'http/index.ts': 'app.listen(4500)',
  }
  expect(await portOf('tsx main.ts', files)).toBe(4500)
})

test("layered settings give the local port, not production's or the database's", async () => {
  const files = {
    'server.js': 'app.listen(settings.server.port)',
    'config/production.json': '{ "server": { "port": 80 } }',
    'config/default.json': '{ "server": { "port": 7000 } }',
    'config/development.yaml': 'database: { port: 5432 }\nserver: { port: 7001 }',
  }
  expect(await portOf('node server.js', files)).toBe(7001)
})

test("Vite's port comes from .env only if its config loads that", async () => {
  const config = 'export default { server: { port: Number(env.SHOP_PORT || 5100) } }'
  const files = { 'web/package.json': packageJson({ dev: 'vite' }), '.env.development': 'SHOP_PORT=5200' }
  const portWith = async (start) => (await detected({ ...files, 'web/vite.config.ts': `${start}\n${config}` })).port
  expect(await portWith('const env = loadEnv(mode, `../`)')).toBe(5200)
  expect(await portWith('const env = process.env')).toBe(5100)
})

test('a Nest server that reads its port from the environment gets the example value', async () => {
  const found = await detected({
    'package.json': packageJson({ 'start:dev': 'nest start --watch' }),
    'src/main.ts': "await app.listen(config.get('port'))",
    'env-example': 'APP_PORT=3047',
  })
  expect(found.port).toBe(3047)
})
