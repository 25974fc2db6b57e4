// Launching a crew that runs already, or that has been taken away.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Journal } from '../../src/inbox/journal.ts'
import { gate, only, report, uncheckedCrew } from '../support/live.ts'
import { INBOX } from '../support/project.ts'
import { isRunning, powerCut, saved, sessions, signal, standIn, states } from './machine.ts'

const withArchitect = (...agents) => ({ roles: { ...only(...agents).roles, architect: true } })

test('after tmux kill-server status is true, and launch resumes every role and open task', async () => {
  const work = gate()
  const crew = await uncheckedCrew({
    config: withArchitect('dev'),
    parts: {
      async *architect(cue) {
        await work.wait()
        yield report(cue)
      },
    },
  })
  await crew.ok('send', 'dev', 'The word is plum.')
  await crew.add('Add a cart', '--tag', 'architect-review')
  await crew.until('the architect to be at work', () => work.isReached && crew.heard('dev').length)
  await crew.becomes('dev', 'idle')
  await Promise.all([saved(crew, 'dev', 'plum'), saved(crew, 'architect', 'TASK-1.architect.1')])
  crew.tmux('kill-server')
  const { launched, roles, tasks, asks } = await crew.status()
  expect({ launched, tasks, asks }).toMatchObject({ launched: false, tasks: [{ id: 'TASK-1' }], asks: [] })
  for (const role of roles) expect(role).toMatchObject({ state: 'off', pid: null, session: null })
  await crew.until('no process to be left', () => !crew.processes().length)
  expect(await sessions(crew)).toEqual([])

  await crew.ok('resume', '--detach')
  await crew.hears('architect', 'You were restarted')
  work.open()
  await crew.opened('TASK-1.review.1')
  expect(crew.requests.findLast(({ role }) => role === 'dev').history).toContain('The word is plum.')
  expect(crew.state().tasks['TASK-1'].attempts).toMatchObject({ architect: 1, build: 1 })
})

test('launch or status is the first command after a reboot, also one in the middle of a stop', async () => {
  const crew = await uncheckedCrew({ config: only('dev') })
  await powerCut(crew)
  expect(await crew.ok('launch')).toContain('Launched. Ready: dev.')

  await powerCut(crew)
  const journal = new Journal(crew.dir)
  const { head, state } = journal.read()
  journal.append(head, [{ seq: state.seq + 1, at: new Date().toISOString(), type: 'crew.stopped' }])
  expect(await crew.ok('launch')).toContain('Launched. Ready: dev.')
  expect(crew.events('role.died')).toEqual([])

  await powerCut(crew)
  const off = { state: 'off', pid: null, session: null }
  expect(await crew.status()).toMatchObject({ launched: false, roles: [off, off, off], asks: [] })
  await crew.until('no process to be left', () => !crew.processes().length)
})

test('an agent that outlives its terminal does not pass for a running role', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev') })
  // tmux signals only the wrapper, and the agent is too busy to see its input end.
  standIn(crew, 'claude', 'trap "" HUP; "$CLAUDE" "$@"; exit')
  await crew.ok('launch')
  const agent = crew.pid('dev')
  signal(agent, 'SIGSTOP')
  crew.tmux('kill-server')
  expect(await crew.role('dev')).toMatchObject({ state: 'off' })
  expect(isRunning(agent)).toBe(false)
})

test('several launches at once start each role once, and a later one changes nothing', async () => {
  const crew = await uncheckedCrew({
    launch: false,
    config: only('teamlead', 'dev'),
    onboarded: false,
    parts: {
      async *onboarding() {
        yield await gate().wait()
      },
    },
  })
  // Each is a process of its own, or they could not overtake each other at every point.
  const results = await Promise.all([1, 2, 3, 4].map(() => crew.run('launch', '--json')))
  expect(results).toMatchObject(Array(4).fill({ code: 0 }))
  const launches = results.map(({ stdout }) => JSON.parse(stdout))
  expect(await crew.ok('launch')).toContain('The crew is running. Ready: teamlead, dev.')
  const pids = ['teamlead', 'dev'].map(crew.pid)
  for (const { roles } of launches) expect(roles.flatMap(({ pid }) => pid ?? [])).toEqual(pids)
  const count = (type) => crew.events(type).length
  expect(['crew.launched', 'task.added', 'role.started', 'role.died'].map(count)).toEqual([1, 1, 2, 0])
  expect(await sessions(crew)).toHaveLength(2)
})

test('tasks and mail for a stopped crew wait for the launch', async () => {
  const crew = await uncheckedCrew({ config: withArchitect('dev') })
  await crew.ok('stop')
  expect(await crew.ok('task', 'add', 'Add a cart')).toContain('waiting for `agentcrew launch`')
  await crew.ok('send', 'architect', 'Is the design sound?')
  expect([await sessions(crew), crew.requests]).toEqual([[], []])
  await crew.ok('launch')
  await crew.opened('TASK-1.review.1')
  await crew.hears('architect', 'Is the design sound?')
})

test('the inbox is removed from under a running crew: launch keeps its roles, and mail reaches them', async () => {
  const crew = await uncheckedCrew({ config: only('dev') })
  await crew.until('the crew to rest', () => crew.holder('waiter-dev') && !crew.holder('timer'))
  const old = crew.pid('dev')
  renameSync(join(crew.dir, INBOX), join(crew.base, 'trash'))
  await crew.ok('launch')
  expect([isRunning(old), await states(crew)]).toMatchObject([true, { dev: 'idle' }])
  await crew.ok('send', 'dev', 'Hello')
  await crew.hears('dev', 'Hello')
})

test('launch.sh, ensure-role.sh and doctor.sh work from any folder', async () => {
  const crew = await uncheckedCrew({ launch: false, config: withArchitect('dev') })
  const run = (name, ...args) => crew.exec(join(crew.dir, '.agent-crew/_bin', name), args, { cwd: crew.home })
  expect(await run('launch.sh')).toMatchObject({ code: 0 })
  expect(await states(crew)).toMatchObject({ dev: 'idle', architect: 'off' })
  for (const _ of [1, 2]) expect(await run('ensure-role.sh', 'architect')).toMatchObject({ code: 0 })
  expect([await states(crew), crew.events('role.started').length]).toMatchObject([{ architect: 'idle' }, 2])
  expect(await run('ensure-role.sh', 'ux')).toMatchObject({ code: 2, stderr: expect.stringContaining('disabled') })
  expect(await run('doctor.sh')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ok +claude/m) })
})
