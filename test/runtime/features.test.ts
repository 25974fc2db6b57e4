import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { registerProcess } from '../../src/inbox/process-registry.ts'
import { Crew } from '../../src/runtime/crew.ts'
import { reconcile } from '../../src/runtime/reconcile.ts'
import { tick } from '../../src/runtime/timer.ts'
import { JobFailed } from '../../src/system/errors.ts'
import { INBOX, manualCrew } from '../support/project.ts'

const STEPS = ['beforeReconcile', 'decide', 'onEvents', 'reconcile']

function recorder(name, calls) {
  return Object.fromEntries(['tick', ...STEPS].map((step) => [step, () => void calls.push(`${name}.${step}`)]))
}

function startProgram(script, ...args) {
  const child = spawn(process.execPath, ['-e', script, ...args], { env: {} })
  onTestFinished(() => void child.kill())
  return child
}

test("each kind of step runs in the list's order, and one feature's failed tick stops no other", async () => {
  const { dir, ...project } = await manualCrew()
  await project.ok('send', 'dev', 'Hello')
  const calls = []
  const broken = { tick: () => Promise.reject(new JobFailed('The forge is down.')) }
  await tick(await Crew.join(dir, [recorder('a', calls), broken, recorder('b', calls)]))
  expect(calls).toEqual(['tick', ...STEPS].flatMap((step) => [`a.${step}`, `b.${step}`]))
  expect(project.errors()).toContain('The forge is down.')
})

test('no reconcile does anything during a purge, and a purge that was killed holds none up', async () => {
  const { dir } = await manualCrew()
  const purger = startProgram('process.stdin.resume()')
  registerProcess(dir, 'purge', undefined, purger.pid)
  const calls = []
  const crew = await Crew.join(dir, [recorder('a', calls)])
  await reconcile(crew)
  expect(calls).toEqual([])
  purger.kill('SIGKILL')
  await once(purger, 'exit')
  await reconcile(crew)
  expect(calls).toEqual(STEPS.map((step) => `a.${step}`))
})

test('a purge succeeds while another process keeps writing into the inbox', async () => {
  const crew = await manualCrew()
  await crew.add()
  await crew.opened('TASK-1.build.1')
  const write = 'try { fs.writeFileSync(path.join(process.argv[1], "view-" + (n % 500)), "") } catch {}'
  const writer = startProgram(`for (let n = 0; ; n++) { ${write} }`, join(crew.dir, INBOX))
  await crew.until('the writer to begin', () => crew.exists(`${INBOX}/view-499`))
  await crew.ok('stop', '--force', '--purge')
  writer.kill()
  expect([INBOX, `${INBOX}.removed`].filter((path) => existsSync(join(crew.dir, path)))).toEqual([])
})

test('files that git clean removes during a reconcile are written again by the next', async () => {
  const project = await manualCrew()
  await project.add()
  await project.opened('TASK-1.build.1')
  await project.until('the timer to leave', () => project.advanceClock(1000) || !project.holder('timer'))
  await reconcile(await Crew.join(project.dir, [{ reconcile: () => void project.git('clean', '-fdxq') }]))
  await project.status()
  await project.until('the task to be there', () => project.exists(`${INBOX}/tasks/TASK-1.md`))
})

test('a reconcile starts again if git clean removes the folder that it is writing into', async () => {
  const project = await manualCrew()
  await project.add()
  await project.opened('TASK-1.build.1')
  await project.until('the timer to leave', () => project.advanceClock(1000) || !project.holder('timer'))
  let attempts = 0
  const write = () => {
    if (++attempts === 1) project.git('clean', '-fdxq')
    writeFileSync(join(project.dir, INBOX, 'tasks', 'view'), '')
  }
  await reconcile(await Crew.join(project.dir, [{ onEvents: write }]))
  expect(attempts).toBe(2)
  expect(project.exists(`${INBOX}/tasks/TASK-1.md`)).toBe(true)
})

test('a reconcile reports a file that stays missing', async () => {
  const { dir } = await manualCrew()
  const write = () => writeFileSync(join(dir, INBOX, 'no such folder', 'view'), '')
  await expect(reconcile(await Crew.join(dir, [{ onEvents: write }]))).rejects.toThrow('ENOENT')
})
