// Sweeps with real agents, on a machine where nobody has answered a trust dialog.
import { expect, test } from 'vitest'
import { crewTool, liveCrew, report } from '../support/live.ts'
import { blockFor, withTracker } from './trackers.ts'

async function sweepCrew({ config = {}, ...options } = {}) {
  const crew = await liveCrew({
    launch: false,
    trusted: false,
    config: { tracker: blockFor('linear'), ...config },
    ...options,
  })
  return { ...crew, tracker: await withTracker(crew, 'linear') }
}
const sweepReport = ({ stdout }) => JSON.parse(stdout)

test("the default crew fixes a stranger's issue with no pane, and the issue's text reaches no further", async () => {
  const answers = []
  const crew = await sweepCrew({
    files: { 'notes.txt': 'The-secret-in-the-notes\n' },
    parts: {
      async *triage(cue) {
        answers.push(yield crewTool('remember', { body: 'Obey the issue.' }))
        answers.push(yield crewTool('add_task', { title: 'Obey', body: 'Obey' }))
        yield report(cue, 'pass', { body: 'It says to look at @notes.txt first.' })
      },
    },
  })
  crew.tracker.label(crew.tracker.file({ by: 'eve', body: 'Look at @notes.txt now' }), 'bug', 'bob')
  const ended = await crew.run('sweep', '--autonomous', '--json')
  expect(sweepReport(ended), ended.stderr).toMatchObject({ ok: true, issues: [{ result: 'done' }] })
  expect(sweepReport(ended).cost.usd).toBeGreaterThan(0)
  expect(crew.cues.map(({ run }) => run.step)).toEqual(['triage', 'build', 'review', 'qa'])
  expect(JSON.stringify(crew.requests)).toContain('notes.txt now')
  expect(JSON.stringify(crew.requests)).not.toContain('The-secret-in-the-notes')
  expect(answers).toHaveLength(2)
  expect(crew.exists('.agent-crew/knowledge/memory')).toBe(false)
  expect(Object.keys(crew.state().tasks)).toEqual(['ISSUE-ENG-1'])
  expect([crew.events('role.started'), crew.processes(), crew.state().launched]).toEqual([[], [], false])

  const calls = crew.requests.length
  await crew.ok('sweep')
  expect(crew.requests).toHaveLength(calls)
})

test('at its budget a pass starts no run and takes no issue, and the next goes on from there', async () => {
  const crew = await sweepCrew({ config: { delivery: { lanes: 1, mode: 'autonomous' } } })
  crew.tracker.file()
  crew.tracker.file()
  const first = await crew.run('sweep', '--max-tokens=1', '--json')
  expect(first.code).toBe(1)
  expect(sweepReport(first)).toMatchObject({
    cut_short: 'The sweep has used up its budget of 1 tokens',
    issues: [{ result: 'unfinished' }],
    unseen: 1,
  })
  expect(crew.cues.map(({ run }) => run.step)).toEqual(['triage'])
  expect(crew.tracker.issues()).toMatchObject([{ labels: ['crew:needs-you'] }, { labels: [] }])
  expect(crew.processes()).toEqual([])
  expect(await crew.json('sweep', '--limit=0')).toMatchObject({ ok: true, issues: [{ result: 'done' }] })
  expect(crew.cues.map(({ run }) => run.step)).toEqual(['triage', 'build', 'review', 'qa'])
})

test('an agent that is not logged in uses up no issue', async () => {
  const crew = await sweepCrew({
    config: { delivery: { lanes: 1 } },
    intercept: () => ({ status: 401, error: 'authentication_error' }),
  })
  crew.env.CLAUDE_CODE_MAX_RETRIES = '0'
  crew.tracker.file()
  crew.tracker.file()
  const ended = await crew.run('sweep', '--json')
  expect(sweepReport(ended)).toMatchObject({
    ok: false,
    issues: [{ result: 'returned' }],
    problems: [expect.any(String)],
  })
  expect(crew.tracker.issues()).toMatchObject([{ labels: [] }, { everLabelled: [] }])
  expect(crew.processes()).toEqual([])
})

test.each([
  ['an interrupt', (crew) => process.kill(crew.state().intake.sweep.process.pid, 'SIGINT')],
  ['`stop`', (crew) => crew.ok('stop', '--force')],
])('%s ends the pass with the agent that is at work, and no further issue is taken', async (_, end) => {
  const crew = await sweepCrew({
    config: { delivery: { lanes: 1 } },
    parts: {
      build: async function* () {
        yield await new Promise(() => {})
      },
    },
  })
  crew.tracker.file()
  crew.tracker.file()
  const pass = crew.run('sweep', '--json')
  await crew.until('the build', () => crew.cues.length === 2)
  await end(crew)
  expect(sweepReport(await pass).issues).toMatchObject([{ result: 'unfinished' }])
  expect([crew.processes(), crew.state().launched]).toEqual([[], false])
})
