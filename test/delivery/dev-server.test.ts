import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { freePort, isListening } from '../../src/system/ports.ts'
import { identify } from '../../src/system/process.ts'
import { SETSID } from '../support/processes.ts'
import { CART, shop } from './crew.ts'

/** It is unhealthy for its first two requests. */
const SERVER = `let asked = 0
require('node:http').createServer((request, response) => {
  console.log('GET', request.url)
  response.writeHead(++asked > 2 ? 200 : 503).end(String(process.pid))
}).listen(process.env.PORT, '127.0.0.1')`

async function serving(dev = 'node server.cjs', devserver = {}) {
  const port = await freePort()
  const config = {
    commands: { test: 'true', dev },
    devserver: { port, health_url: `http://127.0.0.1:${port}/health`, ...devserver },
  }
  const crew = await shop({ config, files: { 'server.cjs': SERVER } })
  return {
    ...crew,
    port,
    async toReview() {
      await crew.add()
      await crew.build('TASK-1.build.1', CART)
    },
    async startOwn(cwd) {
      const own = spawn(process.execPath, ['-e', SERVER], { cwd, env: { PORT: String(port) }, stdio: 'ignore' })
      onTestFinished(() => void own.kill())
      await crew.until('the server to listen', () => isListening(port))
      return own
    },
    stopped: () => crew.until('the port to be free', async () => !(await isListening(port))),
  }
}

test('the dev server is healthy before its run is handed out, and is stopped after it', async () => {
  const crew = await serving()
  await crew.built()
  expect((await fetch(`http://127.0.0.1:${crew.port}/`)).status).toBe(200)
  expect(crew.artifact('runs/TASK-1.review.1.md')).toContain(`http://127.0.0.1:${crew.port}`)
  await crew.until('its log', () => crew.artifact('runs/TASK-1.review.1.log').includes('GET /\n'))
  await crew.lands()
  expect(await isListening(crew.port)).toBe(false)
})

test('a cancel stops the dev server', async () => {
  const crew = await serving()
  await crew.built()
  await crew.ok('task', 'cancel', 'TASK-1')
  expect(await isListening(crew.port)).toBe(false)
})

test('a dev server that exits sends its output to the builder', async () => {
  const crew = await serving('node -e "require(\'./missing\')"')
  await crew.toReview()
  await crew.opened('TASK-1.build.2')
  expect(crew.artifact('review-v1.md')).toMatch(/exited with 1 before[\s\S]*Cannot find module/)
  expect(crew.artifact('runs/TASK-1.review.1.log')).toContain('Cannot find module')
})

test('a hung dev server is ended at its timeout, with its children', async () => {
  const crew = await serving(`${SETSID} sleep 600 & echo $! >> ../pids; wait`, { timeout_seconds: 2 })
  await crew.toReview()
  await crew.opened('TASK-1.build.2')
  expect(crew.artifact('review-v1.md')).toContain('within 2 s, and was stopped')
  expect(crew.noted('pids').map(identify)).toEqual([undefined])
})

test('the port is in use by another project: the user is asked, and that server is left alone', async () => {
  const crew = await serving()
  const own = await crew.startOwn(crew.home)
  await crew.toReview()
  expect((await crew.asked('approval')).text).toContain(`is held by process ${own.pid}`)
  expect(own.kill()).toBe(true)
  await crew.stopped()
  await crew.answer('approval', 'yes')
  await crew.opened('TASK-1.review.2')
  expect(await isListening(crew.port)).toBe(true)
})

test("the port is in use by the user's own server for this checkout: it is used, and left running", async () => {
  const crew = await serving()
  const own = await crew.startOwn(crew.dir)
  await crew.built()
  await crew.lands()
  expect(await (await fetch(`http://127.0.0.1:${crew.port}/`)).text()).toBe(String(own.pid))
})
