// What a Codex role in a pane is promised: mail, its conversation and its assignment, whatever happens.
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { gate, onCodex, report, uncheckedCrew } from '../support/live.ts'

const devCrew = (options = {}) => uncheckedCrew({ config: onCodex('dev'), ...options })

/** A build that waits in the middle of its first turn. */
const heldAt = (turn) => ({
  async *build(cue) {
    if (!turn.isReached) await turn.wait()
    yield report(cue)
  },
})

test('mail leaves a draft alone, and wakes in a row arrive once each, as text', async () => {
  const crew = await devCrew()
  await crew.draft('dev', 'Half a sent')
  const texts = ['/clear', '!touch x', 'a\u2028b $(id) "é"', ...Array.from({ length: 3 }, (_, index) => `No. ${index}`)]
  for (const text of texts) {
    await crew.ok('send', 'dev', text)
    await crew.hears('dev', text)
  }
  await crew.until('the receipts', () => crew.tray('dev', 'delivered').length === texts.length)
  expect(crew.heard('dev')).toEqual(texts)
  expect(crew.screen('dev')).toContain('› Half a sent')
})

test('mail in the middle of a turn joins it, and waits for as long as that takes', async () => {
  const turn = gate()
  const crew = await devCrew({ parts: heldAt(turn) })
  await crew.add()
  await crew.until('the turn', () => turn.isReached)
  await crew.ok('send', 'dev', 'One more thing')
  await crew.until('the claim', () => crew.tray('dev', 'claimed').some((name) => name.endsWith('message')))
  await crew.tickAhead(10 * 60_000)
  expect(await crew.role('dev')).toMatchObject({ state: 'busy', run: 'TASK-1.build.1' })
  turn.open()
  await crew.opened('TASK-1.review.1')
  await crew.hears('dev', 'One more thing')
  await crew.becomes('dev', 'idle')
  expect([crew.heard('dev').length, crew.events('role.idle').length]).toEqual([2, 1])
})

test('after Esc the role is idle, hears the mail that was on its way, and is then reminded', async () => {
  const turn = gate()
  const crew = await devCrew({
    intercept: () => (turn.isReached ? undefined : turn.wait()),
    parts: { async *build() {} },
  })
  await crew.add()
  await crew.until('the turn', () => turn.isReached)
  await crew.ok('send', 'dev', 'One more thing')
  await crew.until('the claim', () => crew.tray('dev', 'claimed').some((name) => name.endsWith('message')))
  crew.keys('dev', 'Escape')
  await crew.hears('dev', 'you have not reported')
  expect(crew.requests.at(-1).history.match(/One more thing/g)).toHaveLength(1)
})

test('kill -9 of its terminal, app server or relay in mid-run: the role resumes its conversation and keeps its run', async () => {
  const turns = [gate(), gate(), gate()]
  const crew = await devCrew({
    parts: {
      async *build(cue) {
        await turns.find(({ isReached }) => !isReached)?.wait()
        yield report(cue)
      },
    },
  })
  await crew.add()
  const old = []
  for (const [index, pattern] of [/vendor.* --remote /, /vendor.* app-server /, /relay\.js/].entries()) {
    await crew.until(`turn ${index}`, () => turns[index].isReached)
    await crew.ok('send', 'dev', `One more thing, ${index}`)
    const own = crew.processes().filter(({ role }) => role === 'dev')
    expect(own.filter(({ pid }) => old.includes(pid))).toEqual([])
    old.push(...own.map(({ pid }) => pid))
    process.kill(own.find(({ command }) => pattern.test(command)).pid, 'SIGKILL')
  }
  await crew.opened('TASK-1.review.1')
  for (const index of turns.keys()) await crew.hears('dev', `One more thing, ${index}`)
  expect(await crew.hears('dev', 'You were restarted')).toMatch(/^Run: TASK-1\.build\.1\n/)
  expect(new Set(crew.requests.map(({ conversation }) => conversation)).size).toBe(1)
  expect(crew.processes().filter(({ pid }) => old.includes(pid))).toEqual([])
})

test('an idle role comes back after its session is closed, and reports after its MCP server is killed and its lane deleted', async () => {
  const crew = await uncheckedCrew({ config: onCodex('dev', 'qa') })
  const pid = crew.pid('dev')
  crew.tmux('kill-session', '-t', `=${crew.state().roles.dev.pane.session}`)
  await crew.until('a new dev', () => crew.pid('dev') && crew.pid('dev') !== pid)
  process.kill(crew.holder('tools-dev'), 'SIGKILL')
  rmSync(`${crew.dir}-lane-1`, { recursive: true })
  await crew.add()
  expect((await crew.workspace('TASK-1.review.1')).exists('src/TASK-1.js')).toBe(true)
})

test('/compact or /clear in the middle of a task: the role is told who it is and what it holds', async () => {
  let isWorking = false
  const crew = await devCrew({
    parts: {
      async *build(cue) {
        if (isWorking) yield report(cue)
      },
    },
  })
  await crew.add()
  await crew.asked('stall')
  expect(crew.heard('dev').map((text) => text.includes('you have not reported'))).toEqual([false, true, true])
  await crew.type('dev', '/compact')
  await crew.shows('dev', 'compacted')
  await crew.type('dev', 'Where were we?')
  await crew.hears('dev', 'Where were we?')
  expect(crew.requests.at(-1).system.match(/# You are the developer/g)).toHaveLength(1)
  expect(crew.requests.at(-1).system).toContain("You are the crew's dev. You hold the run TASK-1.build.1.")
  await crew.until('the turn to count as typed', () => crew.events('role.busy').some(({ byUser }) => byUser))
  await crew.becomes('dev', 'idle')

  isWorking = true
  await crew.type('dev', '/clear')
  expect(await crew.hears('dev', 'Your conversation was cleared')).toMatch(/^Run: TASK-1\.build\.1\n/)
  await crew.opened('TASK-1.review.1')
  await crew.becomes('dev', 'idle')
  await crew.ok('restart', 'dev')
  await crew.ok('send', 'dev', 'Which conversation is this?')
  await crew.hears('dev', 'Which conversation')
  expect(crew.requests.at(-1).history).toContain('Your conversation was cleared')
  expect(crew.requests.at(-1).history).not.toContain('Where were we?')
})

test('429 makes the role limited until the API recovers, and 401 is one ask', async () => {
  const failures = [
    { status: 429, error: 'rate_limit' },
    { status: 401, error: 'invalid_api_key' },
  ]
  const crew = await devCrew({ intercept: () => failures.shift() })
  await crew.add()
  const ask = await crew.asked('login')
  expect(ask.text).toContain('`codex login`')
  expect(crew.events('role.limited').map(({ error }) => error)).toEqual(['rate_limit', 'authentication_failed'])
  await crew.ok('restart', 'dev')
  await crew.opened('TASK-1.review.1')
  expect(crew.events('role.died')).toEqual([])
})

test('a role left a command running: stop ends it', async () => {
  const crew = await devCrew({
    parts: {
      async *mail() {
        yield { tool: 'exec_command', input: { cmd: 'env -i sleep 987.5', login: false, yield_time_ms: 250 } }
      },
    },
  })
  const sleepers = async () =>
    (await crew.exec('ps', ['-A', '-o', 'args'])).stdout.match(/^sleep 987\.5$/gm)?.length ?? 0
  await crew.ok('send', 'dev', 'Start something')
  await crew.until('the command', sleepers)
  await crew.ok('stop')
  expect(await sleepers()).toBe(0)
})
