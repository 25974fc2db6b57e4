// `stop` ends all that is the crew's, and nothing else.

import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { bash, crewTool, gate, only, report, uncheckedCrew } from '../support/live.ts'
import { SETSID } from '../support/processes.ts'
import { INBOX } from '../support/project.ts'
import { isRunning, remains, sessionOf, sessions, standIn, states } from './machine.ts'

/** A crew whose dev is in the middle of a turn until `work` opens. */
async function busyCrew(config = only('dev')) {
  const work = gate()
  const crew = await uncheckedCrew({
    config,
    parts: {
      async *build(cue, crew) {
        await work.wait()
        yield* crew.edit('src/cart.js', 'done\n')
        yield report(cue)
      },
    },
  })
  await crew.add()
  await crew.until('dev to be at work', () => work.isReached)
  return { crew, work }
}

test('stop lets a turn finish, and leaves no process, session or launch record', async () => {
  const { crew, work } = await busyCrew(only('dev', 'qa'))
  const stopping = crew.run('stop')
  await crew.becomes('qa', 'off')
  expect(isRunning(crew.pid('dev'))).toBe(true)
  work.open()
  expect(await stopping).toEqual({
    code: 0,
    stdout: 'The crew is stopped. `agentcrew launch` goes on with TASK-1.\n',
    stderr: 'Waiting for dev to finish. `agentcrew stop --force` does not wait.\n',
  })
  expect(await remains(crew)).toEqual([])
  expect(crew.events('run.complete')).toMatchObject([{ run: 'TASK-1.build.1', verdict: 'pass' }])
  expect(crew.events('role.died')).toEqual([])
  await crew.ok('launch')
  await crew.opened('TASK-1.review.1')
})

test('a launch wins over a stop that still waits, stop --force does not wait, and --purge forgets open tasks only with it', async () => {
  const { crew } = await busyCrew()
  const pid = crew.pid('dev')
  for (const [event, ...role] of [['crew.stopped'], ['role.stopped', 'dev']]) {
    const stopping = crew.run('stop', ...role)
    await crew.until(event, () => crew.events(event).length)
    await crew.ok('launch', ...role)
    expect(await stopping).toMatchObject({ code: 1, stderr: expect.stringContaining('launched again') })
    expect(await crew.role('dev')).toMatchObject({ state: 'busy', pid })
  }

  expect(await crew.run('stop', '--purge')).toMatchObject({ code: 2, stderr: expect.stringContaining('TASK-1') })
  expect(await crew.role('dev')).toMatchObject({ state: 'busy' })
  await crew.ok('stop', '--force')
  expect([await remains(crew), crew.events('run.complete')]).toEqual([[], []])

  await crew.ok('launch')
  await crew.hears('dev', 'You were restarted')
  await crew.ok('stop', '--purge', '--force')
  expect([await remains(crew), crew.exists(`${INBOX}/journal`), crew.git('status', '--porcelain')]).toEqual([
    [],
    false,
    '',
  ])
  expect(await crew.status()).toMatchObject({ launched: false, tasks: [] })
  await crew.ok('sync', '--check')
  await crew.ok('launch')
  await crew.ok('stop', '--purge')
  expect([await remains(crew), crew.exists(`${INBOX}/journal`)]).toEqual([[], false])
})

/** Holds back the next tmux command that has the word given to `at` in it, until `release`. */
function holdTmux(crew) {
  const wait = 'mv "$HOME/word" "$HOME/held" && until [ -e "$HOME/go" ]; do sleep 0.05; done'
  const hold = `[ -e "$HOME/word" ] && case "$*" in *"$(cat "$HOME/word")"*) ${wait}; esac`
  standIn(crew, 'tmux', `${hold}\nPATH=\${PATH#*:} exec tmux "$@"`)
  return {
    at: (word) => crew.write('../home/word', word),
    isReached: () => crew.exists('../home/held'),
    release: () => crew.write('../home/go', ''),
  }
}

test('a launch in the middle of a stop leaves a crew that works', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev') })
  const hold = holdTmux(crew)
  await crew.ok('launch')
  await crew.until('the crew to rest', () => crew.holder('waiter-dev') && !crew.holder('timer'))
  hold.at('kill-pane')
  const stopping = crew.run('stop')
  await crew.until('the pane to be closed', hold.isReached)
  await crew.ok('launch')
  hold.release()
  expect(await stopping).toMatchObject({ code: 1, stderr: expect.stringContaining('launched again') })
  await crew.ok('send', 'dev', 'Hello')
  await crew.hears('dev', 'Hello')
})

test('a stop in the middle of a launch leaves nothing', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev') })
  const hold = holdTmux(crew)
  hold.at('new-session')
  const launching = crew.run('launch')
  await crew.until('the start', hold.isReached)
  await crew.ok('stop')
  hold.release()
  expect(await launching).toMatchObject({ code: 1, stderr: expect.stringContaining('was stopped') })
  expect(await remains(crew)).toEqual([])
})

test('a stopped role stays stopped through tasks, mail and a plain launch, until it is named', async () => {
  const crew = await uncheckedCrew({ config: only('dev') })
  await crew.ok('stop', 'dev')
  expect(crew.processes().filter(({ role }) => role === 'dev')).toEqual([])
  await crew.add()
  await crew.ok('send', 'dev', 'Hello')
  expect(await crew.ok('launch')).toContain('dev stays stopped until `agentcrew launch dev`')
  await crew.tickAhead(60_000)
  expect([await crew.status(), await states(crew), await sessions(crew)]).toMatchObject([
    { launched: true },
    { dev: 'off' },
    [],
  ])
  await crew.ok('launch', 'dev')
  await crew.hears('dev', 'Hello')
  await crew.opened('TASK-1.review.1')
})

test("a role left background children behind: stop ends them, and nothing of the user's", async () => {
  const script = [
    'nohup sleep 600 >/dev/null 2>&1 & echo $!',
    `${SETSID} sh -c 'trap "" TERM HUP; sleep 600' >/dev/null 2>&1 & echo $!`,
    `sh -c 'env -i sleep 600 >/dev/null & echo $!; exec >/dev/null; wait' 2>/dev/null &`,
  ]
  const crew = await uncheckedCrew({
    config: { ...only('teamlead', 'dev'), sandbox: { outside: ['sh leave.sh'] } },
    files: { 'leave.sh': `exec >../children\n${script.join('\n')}\n` },
    parts: {
      async *mail({ text }) {
        if (!text.startsWith('Go')) return
        yield bash('sh leave.sh')
        // An open question has a deadline, which must not keep a timer alive.
        yield crewTool('ask', { body: 'Which port?' })
      },
    },
  })
  const theirs = spawn('sleep', ['600'], { cwd: crew.dir, env: crew.env })
  onTestFinished(() => void theirs.kill())
  const split = crew.tmux('split-window', '-d', '-P', '-F', '#{pane_pid}', '-t', `=${sessionOf(crew, 'dev')}:`, 'cat')
  await crew.ok('send', 'dev', 'Go')
  await crew.asked('question')
  const children = await crew.until('three children', () =>
    /^(\d+)\n(\d+)\n(\d+)\n/.exec(crew.read('../children'))?.slice(1),
  )
  expect(children.map(isRunning)).toEqual([true, true, true])
  await crew.ok('stop')
  expect([children.filter(isRunning), crew.processes()]).toEqual([[], []])
  expect([theirs.pid, split].map(isRunning)).toEqual([true, true])
})
