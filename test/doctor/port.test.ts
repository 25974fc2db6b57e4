import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { holderFromLsof, portHolder } from '../../src/system/ports.ts'
import { append, CONFIG } from '../scaffold/project.ts'
import { sandbox } from '../support/sandbox.ts'
import { complaints, healthy, like } from './examine.ts'

/** Starts a server in `cwd`, on a port that the system picks. */
async function serve(cwd) {
  const source = "net.createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })"
  const server = spawn(process.execPath, ['-e', source, 'tea-server'], { cwd, env: {} })
  onTestFinished(() => void server.kill())
  const [output] = await once(server.stdout, 'data')
  return { server, port: Number(output) }
}

async function usePort(box, port) {
  append(box, CONFIG, `devserver: { port: ${port} }\n`)
  await box.ok('sync')
}

test('a port that is taken fails and names its holder, until that ends', async () => {
  const box = await healthy()
  const { server, port } = await serve(box.home)
  await usePort(box, port)
  const held = like(
    `^fail: ${port} is held by process ${server.pid} .*tea-server.* -> Stop it, or change devserver.port`,
  )
  expect(await complaints(box)).toEqual({ code: 1, port: held })
  server.kill()
  await once(server, 'exit')
  expect(await box.ok('doctor')).toContain(`${port} is free`)
})

test("a holder that runs in the repository may be the project's own server", async () => {
  const box = await healthy()
  await usePort(box, (await serve(box.dir)).port)
  expect(await complaints(box)).toEqual({ code: 0, port: like(/^warn: .* which runs in this repository/) })
})

test('lsof, which macOS relies on, finds the same holder', async () => {
  const { dir } = sandbox()
  const { server, port } = await serve(dir)
  const holder = { pid: server.pid, cwd: dir, command: expect.stringContaining('tea-server') }
  expect([await holderFromLsof(port), await portHolder(port)]).toEqual([holder, holder])
})
