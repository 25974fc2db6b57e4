import { expect, test } from 'vitest'
import { crewTool, only, report, uncheckedCrew } from '../support/live.ts'

/** What the scripted model charges for each request. */
const TOKENS = 1050

test('cost is counted by role and task, and is right across kill -9, restart and stop', async () => {
  const crew = await uncheckedCrew({ config: only('teamlead', 'dev') })
  const requestsOf = (role) => crew.requests.filter((request) => request.role === role).length
  const settled = () =>
    crew.until('the count to catch up', async () => {
      const cost = await crew.json('cost')
      const { usd, tokens } = cost.roles.dev
      const isCounted = cost.total.tokens === crew.requests.length * TOKENS && Math.abs(usd / tokens - rate) < 1e-9
      return isCounted && cost
    })
  await crew.ok('send', 'dev', 'Hello')
  await crew.hears('dev', 'Hello')
  const rate = await crew.until('a price', async () => ((await crew.json('cost')).roles.dev?.usd ?? 0) / TOKENS)
  await crew.add()
  await crew.opened('TASK-1.qa.1')
  await crew.becomes('teamlead', 'idle')
  const { roles, tasks } = await settled()
  for (const role of ['teamlead', 'dev']) expect(roles[role].tokens).toBe(requestsOf(role) * TOKENS)
  // Three requests to build, and two to review.
  expect(tasks['TASK-1'].tokens / TOKENS).toBe(5)

  const killed = crew.pid('dev')
  const disturbances = [
    () =>
      process.kill(killed, 'SIGKILL') && crew.until('a new dev', () => crew.pid('dev') && crew.pid('dev') !== killed),
    () => crew.ok('restart', 'dev'),
    () => crew.ok('restart', 'dev', '--fresh'),
    () => crew.ok('stop').then(() => crew.ok('launch', '--detach')),
  ]
  for (const [index, disturb] of disturbances.entries()) {
    await disturb()
    await crew.ok('send', 'dev', `Again ${index}`)
    await crew.hears('dev', `Again ${index}`)
    await settled()
  }
  expect(await crew.ok('cost')).toMatch(/dev +8000 +400 +0 +0 +\$0\.\d+[\s\S]*TASK-1[\s\S]*total/)
})

test.each([
  ['task', 'TASK-1 has used'],
  ['day', 'Today the crew has used'],
])(
  'at the budget for a %s, a turn is ended with its work kept, and goes on once the user says so',
  async (subject, text) => {
    let isEndless = true
    const crew = await uncheckedCrew({
      config: { ...only('dev'), budget: { [subject]: { tokens: 8000 } } },
      parts: {
        async *build(cue, { edit }) {
          if (isEndless) yield* edit('src/cart.js', 'half a cart\n')
          while (isEndless) yield crewTool('status')
          yield report(cue)
        },
      },
    })
    await crew.add()
    const ask = await crew.asked('budget')
    expect(ask.text).toContain(text)
    await crew.shows('dev', 'agentcrew has ended this turn')
    expect(crew.state().tasks['TASK-1']).toMatchObject({ runs: [{ status: 'queued' }], changes: { 'src/cart.js': {} } })
    isEndless = false
    await crew.ok('answer', ask.id, 'yes')
    await crew.opened('TASK-1.review.1')
  },
)
