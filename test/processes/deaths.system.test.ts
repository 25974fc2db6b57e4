// A role's process dies, or is replaced on purpose.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { canResume } from '../../src/agents/claude/transcript.ts'
import { gate, only, report, uncheckedCrew } from '../support/live.ts'
import { isRunning, remains, replaced, saved, sessionOf, sessions, signal, standIn } from './machine.ts'

/** A crew whose dev waits at `work` in the middle of its build. */
async function midBuild(options = {}) {
  const work = gate()
  const crew = await uncheckedCrew({
    config: only('dev'),
    parts: {
      async *build(cue, crew) {
        yield* crew.edit('src/cart.js', 'half done\n')
        await work.wait()
        yield report(cue)
      },
    },
    ...options,
  })
  await crew.add()
  await crew.until('dev to be at work', () => work.isReached)
  await saved(crew, 'dev', 'TASK-1.build.1')
  return { crew, work }
}

const firstLines = (crew) => crew.heard('dev').map((text) => text.split('\n')[0])

async function tell(crew, role, text) {
  await crew.ok('send', role, text)
  await crew.hears(role, text)
  await crew.becomes(role, 'idle')
  await saved(crew, role, text)
  return crew.requests.findLast((request) => request.role === role).history
}

test('an idle role comes back with its conversation after kill -9, a closed session and a killed MCP server', async () => {
  const crew = await uncheckedCrew({ config: only('dev', 'qa') })
  await tell(crew, 'dev', 'The word is plum.')
  const qa = crew.pid('qa')
  const blows = [
    () => signal(crew.pid('dev')),
    () => crew.tmux('kill-session', '-t', `=${sessionOf(crew, 'dev')}`),
    () => signal(crew.holder('tools-dev')),
  ]
  for (const [index, blow] of blows.entries()) {
    const old = crew.pid('dev')
    blow()
    await replaced(crew, 'dev', old)
    expect(isRunning(old)).toBe(false)
    expect(await tell(crew, 'dev', `Question ${index}`)).toContain('The word is plum.')
  }
  expect(firstLines(crew)).toEqual(['The word is plum.', 'Question 0', 'Question 1', 'Question 2'])
  expect([crew.pid('qa'), crew.events('role.died').length, crew.events('ask.raised')]).toEqual([qa, 3, []])
  expect(await sessions(crew)).toHaveLength(2)
})

test('a role killed in a turn without a run is told to go on', async () => {
  const thought = gate()
  const crew = await uncheckedCrew({
    config: only('dev'),
    intercept: async ({ fresh }) => void (fresh.includes('cut short') || (await thought.wait())),
  })
  await crew.ok('send', 'dev', 'Think hard')
  await crew.until('dev to think', () => thought.isReached)
  await saved(crew, 'dev', 'Think hard')
  signal(crew.pid('dev'))
  await crew.until('dev to go on', () => crew.requests.length > 1)
  thought.open()
  await crew.hears('dev', 'cut short')
  expect(crew.requests.at(-1).history).toContain('Think hard')
})

test('a role restarts with mail to its predecessor unread: assignments arrive, and nothing stale stops it', async () => {
  const crew = await uncheckedCrew({ config: only('dev') })
  await crew.until('a waiter', () => crew.holder('waiter-dev'))
  const old = crew.pid('dev')
  const parked = crew.holder('waiter-dev')
  signal(parked, 'SIGSTOP')
  await crew.ok('send', 'dev', 'Mind the totals')
  await crew.add('Add a basket')
  await crew.opened('TASK-1.build.1')
  await crew.ok('task', 'cancel', 'TASK-1')
  await crew.add('Add a cart')
  await crew.opened('TASK-2.build.1')
  expect(crew.heard('dev')).toEqual([])
  signal(old)
  await crew.opened('TASK-2.review.1')
  expect(crew.cues.flatMap(({ run }) => run?.id ?? [])).toEqual(['TASK-2.build.1'])
  expect(firstLines(crew).filter((text) => text === 'Mind the totals')).toHaveLength(1)
  expect([isRunning(parked), crew.events('role.died').length]).toEqual([false, 1])
})

test('in mid-run a kill or a restart keeps the conversation and the run, and --fresh keeps only the run', async () => {
  const { crew, work } = await midBuild()
  const conversation = () => crew.state().roles.dev.conversation.id
  const first = conversation()
  signal(crew.pid('dev'))
  expect(await crew.hears('dev', 'You were restarted')).toMatch(/^Run: TASK-1\.build\.1\n/)
  expect(crew.cues[1].request.history.match(/Run: TASK-1\.build\.1/g)).toHaveLength(2)

  await crew.ok('restart', 'dev', '--fresh')
  expect(conversation()).not.toBe(first)
  await crew.until('the assignment in the new conversation', () => crew.cues.length === 3)
  expect(crew.cues[2].text).toContain('You were restarted')
  expect(crew.cues[2].request.history.match(/Run: TASK-1\.build\.1\n/g)).toHaveLength(1)

  const [second, old] = [conversation(), crew.pid('dev')]
  await crew.until('the transcript', () => canResume(crew.state().roles.dev.conversation.transcript))
  expect(await crew.ok('restart', 'dev')).toBe('dev is ready, with its conversation.\n')
  expect([isRunning(old), conversation()]).toEqual([false, second])
  await crew.until('the assignment again', () => crew.cues.length === 4)
  work.open()
  await crew.opened('TASK-1.review.1')
  expect(crew.events('role.died')).toHaveLength(1)
  expect(crew.state().tasks['TASK-1']).toMatchObject({ attempts: { build: 1 }, changes: { 'src/cart.js': {} } })
})

test('the agent exits at once: a crash loop ends in one ask with its last lines, and yes or restart revives it', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev') })
  const flaw = join(crew.home, 'flaw')
  standIn(crew, 'claude', 'if [ -e "$HOME/flaw" ]; then echo "Out of cheese"; exit 3; fi; exec "$CLAUDE" "$@"')
  crew.write('../home/flaw', '')
  expect(await crew.run('launch', '--detach')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Out of cheese'),
  })
  expect(await crew.role('dev')).toMatchObject({ state: 'crashed', pid: null })
  expect(await crew.ok('status')).toMatch(/exited 5 times[\s\S]*Out of cheese/)
  await crew.until('the crew to rest', () => !crew.processes().length)
  expect([crew.events('role.started').length, crew.events('ask.raised').length]).toEqual([5, 1])

  rmSync(flaw)
  await crew.ok('answer', 'ASK-1', 'yes')
  await crew.becomes('dev', 'idle')
  crew.write('../home/flaw', '')
  signal(crew.pid('dev'))
  await crew.asked('crash')
  rmSync(flaw)
  await crew.ok('restart', 'dev')
  expect(await crew.status()).toMatchObject({ asks: [], roles: [{}, { state: 'idle' }, {}] })
})

test('a crew that has crashed takes the environment of the next launch, and a disabled role leaves no ask', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev', 'qa') })
  standIn(crew, 'claude', '[ "$CURE" ] && exec "$CLAUDE" "$@"')
  await crew.run('launch', '--detach')
  for (const role of ['dev', 'qa']) await crew.becomes(role, 'crashed')
  crew.configure(only('dev'))
  await crew.ok('sync')
  expect([(await crew.status()).asks, await sessions(crew)]).toMatchObject([[{ role: 'dev' }], { length: 1 }])
  expect(await crew.exec('agentcrew', ['launch'], { env: { CURE: '1' } })).toMatchObject({ code: 0 })
  await crew.ok('stop')
  expect(await remains(crew)).toEqual([])
})
