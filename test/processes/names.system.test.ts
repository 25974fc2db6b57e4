// Names, paths and neighbours that have broken other tools.

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { prepareThrowawayHome } from '../../src/agents/scripted/throwaway-home.ts'
import { liveCrew, only } from '../support/live.ts'
import { cwdOf } from '../support/processes.ts'
import { isRunning, launchRecords, remains, replaced, sessionOf, sessions, signal, standIn } from './machine.ts'

/** Kills the role so that nothing but tmux's hook is left to notice. */
async function killUnseen(crew, role) {
  await crew.until('the crew to rest', () => crew.holder(`waiter-${role}`) && !crew.holder('timer'))
  const old = crew.pid(role)
  for (const { pid } of crew.processes().filter(({ command }) => command.includes('waiter.sh'))) signal(pid)
  signal(old)
  return replaced(crew, role, old)
}

test('the project and its folder have names that mean something to tmux or a shell: everything works', async () => {
  const name = '@a/b.c сушь: "店" #1 $x;'
  const folder = `сушь 店/a=b \`id\` %s it's "a:b" #{pid} #[x] $HOME;`
  const crew = await liveCrew({ folder, launch: false, config: { ...only('dev'), project: { name } } })
  crew.env.XDG_RUNTIME_DIR = join(crew.base, `state \\n ${folder}`)
  mkdirSync(crew.env.XDG_RUNTIME_DIR, { recursive: true })
  standIn(crew, 'claude', 'exec "$CLAUDE" "$@"', 'bin=ü #1')
  await crew.ok('launch', '--detach')
  expect(await sessions(crew)).toEqual([expect.stringMatching(/^a-b-c-сушь-店-1-x-\w{4}-dev$/)])
  // The sandbox would take brackets for a pattern.
  expect(cwdOf(crew.pid('dev'))).toBe(`${crew.dir.replace('[x]', '_x_')}-lane-1`)

  await killUnseen(crew, 'dev')
  await crew.add()
  for (const run of ['TASK-1.review.1', 'TASK-1.qa.1']) {
    await crew.opened(run)
    await crew.ok('report', run, '--verdict', 'pass')
  }
  await crew.ended()
  await crew.parked()
  expect(crew.committed()).toEqual(['src/TASK-1.js'])
  await crew.ok('stop')
  expect(await remains(crew)).toEqual([])
})

test("the user's look-alike sessions are never stopped, messaged or taken for a role", async () => {
  const crew = await liveCrew({ config: { ...only('dev'), project: { name: 'web' } } })
  const taken = sessionOf(crew, 'dev')
  await crew.ok('stop')
  const theirs = ['dev', 'web-dev', taken, `${taken}tools`, 'web-devtools', 'web-notes'].sort()
  for (const name of theirs) crew.tmux('new-session', '-d', '-s', name, '-n', 'dev', 'cat')
  const look = () =>
    theirs.map((name) => crew.tmux('display', '-p', '-t', `=${name}:`, '#{pane_pid} #{cursor_x},#{cursor_y}'))
  const before = look()
  expect(await crew.role('dev')).toMatchObject({ state: 'off', session: null })
  expect(await crew.run('attach', 'dev')).toMatchObject({ code: 2, stderr: expect.stringContaining('not running') })

  await crew.ok('launch', '--detach')
  expect(sessionOf(crew, 'dev')).toBe(`${taken}-2`)
  await crew.ok('send', 'dev', 'Hello')
  await crew.hears('dev', 'Hello')
  await crew.ok('stop')
  expect((await sessions(crew)).sort()).toEqual(theirs)
  expect(look()).toEqual(before)
})

test("a second clone's crew on the same server is a crew of its own", async () => {
  const crew = await liveCrew({ launch: false, config: only('dev') })
  const clone = `${crew.dir} 2`
  crew.git('clone', '-q', '.', clone)
  prepareThrowawayHome(crew.home, crew.env.ANTHROPIC_BASE_URL, [crew.dir, clone])
  try {
    const launches = await Promise.all([crew.run('launch', '--detach'), crew.run('-C', clone, 'launch', '--json')])
    expect(launches).toMatchObject([{ code: 0 }, { code: 0 }])
    const other = JSON.parse(launches[1].stdout).roles.find(({ name }) => name === 'dev')
    expect((await sessions(crew)).sort()).toEqual([other.session, sessionOf(crew, 'dev')].sort())

    await crew.ok('stop', '--force', '--purge')
    expect([await sessions(crew), isRunning(other.pid), launchRecords(crew).length]).toEqual([[other.session], true, 1])
    await crew.ok('-C', clone, 'send', 'dev', 'Still there?')
    await crew.hears('dev', 'Still there?')
  } finally {
    await crew.ok('-C', clone, 'stop', '--force')
  }
})

test("the user's tmux config has unusual options", async () => {
  const crew = await liveCrew({ launch: false, config: only('dev', 'qa') })
  const options = {
    'base-index': 7,
    'pane-base-index': 3,
    'destroy-unattached': 'on',
    'remain-on-exit': 'on',
    'default-command': 'false',
    'pane-border-status': 'top',
  }
  const lines = Object.entries(options).map(([name, value]) => `set -g ${name} ${value}\n`)
  writeFileSync(join(crew.home, '.tmux.conf'), lines.join(''))
  await crew.ok('launch', '--detach')
  await killUnseen(crew, 'dev')
  expect(crew.events('role.died')).toMatchObject([{ role: 'dev' }])
  for (const [name, value] of Object.entries(options)) expect(crew.tmux('show', '-gv', name)).toBe(String(value))
  await crew.ok('stop')
  expect(await remains(crew)).toEqual([])
})

test("the user's tmux hook is slow, and opens a pane of theirs in each new session", async () => {
  const crew = await liveCrew({ launch: false, config: only('dev') })
  crew.tmux('new-session', '-d', '-s', 'mine', 'cat')
  crew.tmux('set-hook', '-g', 'after-new-session', 'split-window cat ; wait-for go')
  const first = crew.ok('launch', '--detach')
  await crew.until('the session', async () => (await sessions(crew)).length === 2)
  await crew.ok('launch', '--detach')
  crew.tmux('wait-for', '-S', 'go')
  await first
  expect(await sessions(crew)).toHaveLength(2)

  await killUnseen(crew, 'dev')
  await crew.ok('stop')
  expect(crew.processes()).toEqual([])
  expect(crew.tmux('list-panes', '-a', '-F', '#{pane_current_command} #{remain-on-exit}')).toBe('cat off\ncat off')
})
