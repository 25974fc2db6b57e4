import { expect, test } from 'vitest'
import { bash, gate, only, report, uncheckedCrew } from '../support/live.ts'

const QUICK_FAILURE = { CLAUDE_CODE_MAX_RETRIES: '1' }

test('/compact or /clear in the middle of a task: the role is told who it is and what it holds', async () => {
  let isWorking = false
  const crew = await uncheckedCrew({
    config: only('dev'),
    intercept: ({ fresh }) =>
      /summary of the conversation/i.test(fresh) ? '<summary>Nothing of note.</summary>' : undefined,
    parts: {
      async *build(cue) {
        if (isWorking) yield report(cue)
      },
    },
  })
  await crew.add()
  await crew.asked('stall')
  await crew.type('dev', '/compact')
  await crew.until('the compaction', () => crew.events('role.ready').some(({ midTurn }) => midTurn))
  await crew.shows('dev', 'Compacted')
  await crew.type('dev', 'Where were we?')
  const compacted = await crew.until('the next request', () =>
    crew.requests.find(({ fresh }) => fresh.includes('Where were we?')),
  )
  expect(compacted.system).toContain('# You are the developer')
  expect(compacted.history).toMatch(
    /You are the crew's dev\. You hold the run TASK-1\.build\.1\. Its assignment is in \/.+\.md/,
  )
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

test('a role ends its turn without reporting: it is reminded twice, then the lead is told', async () => {
  const crew = await uncheckedCrew({
    config: only('dev', 'teamlead'),
    parts: {
      async *build(cue) {
        if (cue.text.includes('take it up again')) yield report(cue)
      },
      async *review() {},
    },
  })
  await crew.add()
  expect(await crew.hears('teamlead', '(stall)')).toContain('dev has not reported on TASK-1.build.1')
  expect(crew.heard('dev').map((text) => text.includes('you have not reported'))).toEqual([false, true, true])
  await crew.ok('answer', 'ASK-1', 'yes')
  await crew.opened('TASK-1.review.1')
})

test('a role that waits for its own background command is not reminded', async () => {
  const crew = await uncheckedCrew({
    config: only('dev'),
    files: { 'slow.sh': 'until [ -e ../go ]; do sleep 0.1; done\n' },
    parts: {
      async *build() {
        yield bash('sh slow.sh', { run_in_background: true })
      },
      async *typed() {
        yield report({ run: { id: 'TASK-1.build.1' } })
      },
    },
  })
  await crew.add()
  await crew.until('the turn to end', () => crew.events('role.idle').length)
  crew.write('../go', '')
  await crew.opened('TASK-1.review.1')
  expect(crew.events('run.reminded')).toEqual([])
})

test('a role in one long turn is left alone, and after Esc it is idle and is reminded in time', async () => {
  const turn = gate()
  const crew = await uncheckedCrew({
    config: only('dev'),
    parts: {
      async *build(cue) {
        await turn.wait()
        yield report(cue)
      },
    },
  })
  await crew.add()
  await crew.until('the turn', () => turn.isReached)
  const pid = crew.pid('dev')
  await crew.tickAhead(10 * 60_000)
  expect(await crew.role('dev')).toMatchObject({ state: 'busy', pid, run: 'TASK-1.build.1' })
  expect(crew.heard('dev')).toHaveLength(1)
  expect(crew.events().filter(({ type }) => /resent|reminded|died|^ask/.test(type))).toEqual([])

  crew.keys('dev', 'Escape')
  await crew.until('status to show it', async () => (await crew.role('dev')).state === 'idle')
  await crew.becomes('dev', 'idle')
  await crew.tickAhead(6 * 60_000)
  await crew.until('the reminder', () => crew.requests.at(-1).fresh.includes('you have not reported'))
})

test('every role gets 429, then the API recovers: limited, then work goes on by itself', async () => {
  let isDown = true
  const crew = await uncheckedCrew({
    launch: false,
    config: only('dev', 'qa'),
    intercept: () => (isDown ? { status: 429, error: 'rate_limit_error' } : undefined),
    parts: {
      async *mail({ text, role }) {
        if (role === 'dev' && text.includes('You still hold')) yield report({ run: { id: 'TASK-1.build.1' } })
      },
    },
  })
  await crew.exec('agentcrew', ['launch', '--detach'], { env: QUICK_FAILURE })
  await crew.add()
  await crew.ok('send', 'qa', 'Hello')
  await crew.until(
    'all to be limited',
    async () => (await crew.status()).roles.filter(({ state }) => state === 'limited').length === 2,
  )
  isDown = false
  await crew.tickAhead(60_000)
  await crew.opened('TASK-1.review.1')
  await crew.becomes('qa', 'idle')
  expect(crew.requests.findLast(({ role }) => role === 'qa').history).toContain('Hello')
  expect(crew.events().filter(({ type }) => /died|^ask|reminded/.test(type))).toEqual([])
})

test('every role gets 401: one ask, and no restart loop', async () => {
  let isOut = true
  const crew = await uncheckedCrew({
    launch: false,
    config: only('dev', 'qa'),
    intercept: () => (isOut ? { status: 401, error: 'authentication_error' } : undefined),
    parts: {
      async *mail({ text, role }) {
        if (role === 'dev' && text.includes('You still hold')) yield report({ run: { id: 'TASK-1.build.1' } })
      },
    },
  })
  await crew.exec('agentcrew', ['launch', '--detach'], { env: QUICK_FAILURE })
  await crew.add()
  await crew.ok('send', 'qa', 'Hello')
  for (const role of ['dev', 'qa']) await crew.becomes(role, 'limited')
  await crew.ok('send', 'qa', 'This waits')
  await crew.tickAhead(3_600_000)
  const asks = await crew.json('asks')
  expect(asks).toMatchObject([{ kind: 'login', text: expect.stringMatching(/agentcrew attach \w+/) }])
  expect(crew.events('role.limited')).toHaveLength(2)
  expect(crew.events().filter(({ type }) => /died|nudged/.test(type))).toEqual([])

  isOut = false
  await crew.ok('answer', asks[0].id, 'yes')
  await crew.opened('TASK-1.review.1')
  await crew.hears('qa', 'This waits')
})
