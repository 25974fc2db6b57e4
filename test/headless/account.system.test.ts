import { expect, test } from 'vitest'
import { localTime } from '../../src/engine/state/local-time.ts'
import { DAY_MS, NO_CREDIT, subscribe, UNHEARD_OF, weeklyLimit } from '../support/api-errors.ts'
import { onCodex, only, report, uncheckedCrew } from '../support/live.ts'
import { headlessCrew } from './crew.ts'

/** On a whole minute, since Codex tells no seconds. It is therefore tried again a minute later. */
const RESET = Math.ceil(Date.now() / 60_000) * 60_000 + 3 * DAY_MS
const RETRY = { claude: RESET, codex: RESET + 60_000 }

async function expectWaitForReset(crew, role, agent) {
  const ask = await crew.asked('limit')
  const when = localTime(RETRY[agent])
  expect(ask.text).toContain(`resets at ${when}`)
  expect(await crew.role(role)).toMatchObject({ state: 'limited', retry_at: new Date(RETRY[agent]).toISOString() })
  expect(await crew.ok('status')).toMatch(new RegExp(`${role} +limited .*until ${when}[^]*another try at ${when}`))
  return ask
}

test.each(['claude', 'codex'])(
  'a headless review on %s waits at a weekly limit and with no credit, and the work is built once',
  async (agent) => {
    const errors = [weeklyLimit(agent, RESET), NO_CREDIT[agent]]
    const steps = [
      { name: 'build', role: 'teamlead', writes: ['src/**'] },
      { name: 'review', role: 'qa', judge: true, on_fail: { goto: 'build', max: 2 } },
    ]
    const crew = await headlessCrew({
      launch: false,
      roles: { qa: { agent } },
      flows: { reviewed: { workspace: 'none', steps } },
      intercept: () => errors[0],
    })
    subscribe(crew)
    await crew.ok('launch', '--detach')
    await crew.task('reviewed')
    await crew.opened('TASK-1.build.1')
    await crew.ok('report', 'TASK-1.build.1', '--verdict=pass')
    for (const asked of [() => expectWaitForReset(crew, 'qa', agent), () => crew.asked('errors')]) {
      const { id } = await asked()
      errors.shift()
      await crew.ok('answer', id, 'yes')
    }
    await crew.ended()
    expect(crew.events('process.ended').flatMap(({ error }) => error ?? [])).toEqual(['rate_limit', 'billing_error'])
    expect(crew.events('run.complete').map(({ run, verdict }) => [run, verdict])).toEqual([
      ['TASK-1.build.1', 'pass'],
      ['TASK-1.review.1', 'pass'],
    ])
  },
)

test.each([
  ['claude', only],
  ['codex', onCodex],
])('a pane on %s waits at a weekly limit and with no credit, and no menu holds it up', async (agent, on) => {
  let error = weeklyLimit(agent, RESET)
  const crew = await uncheckedCrew({
    launch: false,
    config: on('dev'),
    intercept: () => error,
    parts: {
      async *mail({ text }) {
        if (text.includes('You still hold')) yield report({ run: { id: 'TASK-1.build.1' } })
      },
      async *build(cue) {
        yield report(cue)
      },
    },
  })
  subscribe(crew)
  await crew.ok('launch', '--detach')
  await crew.add()
  const limit = await expectWaitForReset(crew, 'dev', agent)
  if (agent === 'claude') await crew.shows('dev', 'Stop and wait for limit to reset')
  error = NO_CREDIT[agent]
  await crew.ok('answer', limit.id, 'no')
  await crew.tickAhead(3 * DAY_MS + 180_000)
  const { id } = await crew.asked('errors')
  // Each turn that meets an error records it, and queued mail may start a second turn.
  const errors = new Set(crew.events('role.limited').map(({ error }) => error))
  expect([...errors]).toEqual(['rate_limit', 'billing_error'])
  error = undefined
  await crew.ok('answer', id, 'yes')
  const hasReported = () => crew.events('run.complete').length
  // That second turn may have got its error before the answer, and be heard of only after it.
  const lateAsk = () => Object.values(crew.state().asks).find(({ kind }) => kind === 'errors')
  await crew.until('the report', () => hasReported() || lateAsk())
  if (!hasReported()) await crew.ok('answer', lateAsk().id, 'yes')
  await crew.until('the report', hasReported)
  expect(crew.events('run.complete')[0]).toMatchObject({ run: 'TASK-1.build.1', verdict: 'pass' })
})

test('a single run that meets an error nobody has heard of is blocked, and says which', async () => {
  const crew = await headlessCrew({ launch: false, roles: { dev: { agent: 'codex' } }, intercept: () => UNHEARD_OF })
  for (const role of ['qa', 'dev']) {
    const { code, stdout } = await crew.run('run', role, '--prompt', 'Look around.', '--json')
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { verdict: 'blocked', body: expect.stringContaining('418') }])
  }
})
