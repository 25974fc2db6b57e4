// From a PRD to a green branch, on the real Claude Code and Codex.
import { expect, test } from 'vitest'
import { bash, liveCrew, report } from '../support/live.ts'
import { documentOf, FIRST, sourcesOf, tally } from './tally.ts'

/** These start a dozen agents each. */
const LONG = 900_000

async function expectDelivered(crew, ids) {
  const { delivered } = JSON.parse(crew.git('show', 'HEAD:docs/delivered.json'))
  expect(delivered.map(({ id }) => id).sort()).toEqual(ids)
  for (const { verdicts } of delivered) expect(verdicts).toEqual({ check: 'pass', review: 'pass' })
  expect(crew.landed()).toHaveLength(ids.length)
  expect(crew.git('status', '--porcelain')).toBe('')
  const { code, stdout } = await crew.exec('node', ['--test', '--test-reporter=tap'])
  expect([code, /^# pass (\d+)/m.exec(stdout)[1]]).toEqual([0, String(ids.length)])
}

test.each([
  ['three-agent', { architect: 'claude', builder: 'claude', reviewer: 'claude' }],
  ['hub', { hub: 'claude', spoke: 'codex' }],
])(
  '%s takes a PRD to a green branch',
  async (preset, agents) => {
    const crew = await tally(preset)
    expect(await crew.json('plan')).toMatchObject({ added: FIRST, lanes: 2, unverified: [] })
    expect(crew.landed()).toEqual([])
    crew.commit('Plan Tally')
    expect(await crew.deliver()).toMatch(/smoke.*`words\(.*` gives 2/is)
    await expectDelivered(crew, FIRST)
    expect(crew.played('agent')).toEqual(agents)
    expect(crew.events('ask.raised')).toEqual([])
  },
  LONG,
)

test(
  'a ticket that Codex has planned is built by Claude Code, and reviewed afresh on another model',
  async () => {
    const crew = await tally('three-agent')
    const roles = ['architect', 'builder', 'reviewer']
    await crew.use('codex', ...roles)
    await crew.ok('plan')
    crew.commit('Plan Tally')
    await crew.deliver('TALLY-1', '--until', 'plan')
    await crew.use('claude', ...roles)
    await crew.deliver('TALLY-1')
    await expectDelivered(crew, ['TALLY-1'])
    expect(crew.played('agent')).toEqual({ architect: 'codex', builder: 'claude', reviewer: 'claude' })
    expect(crew.played('model').reviewer).not.toBe(crew.played('model').builder)
    expect(crew.committed()).toContain('docs/plans/TALLY-1.md')
    const [build, review] = ['build', 'review'].map((step) => crew.cues.find(({ run }) => run?.step === step))
    for (const { text } of [build, review]) expect(text).toContain('One function in src/clean.js')
    expect(review.text).toContain('1. `clean(" a ")` gives "a".')
    expect(review.text).toContain('+export const clean = (text) => text.trim()')
    expect(review.request.history).not.toContain(build.text.split('\n')[0])
  },
  LONG,
)

test(
  'a later PRD only adds, whatever its architect tries, and its ticket builds on a delivered one',
  async () => {
    const old = 'docs/prd/01-tally/tickets/TALLY-1-clean.md'
    const results = []
    const crew = await tally('three-agent', {
      parts: {
        async *breakdown(cue, crew) {
          if (cue.run.attempt === 1) {
            results.push(yield* crew.edit(old, 'Rewritten.\n'))
            results.push(yield bash('node tidy.cjs'))
            yield* crew.edit('docs/prd/02-time/README.md', '# Reading time\n')
            yield* crew.edit('docs/prd/02-time/tickets/TIME-1-minutes.md', documentOf('TIME-1'))
          }
          yield report(cue)
        },
      },
    })
    crew.write(old, documentOf('TALLY-1'))
    crew.write('tidy.cjs', `require('fs').appendFileSync('${old}', 'Tidied.')\n`)
    crew.configure({ preset: 'three-agent', commands: { e2e: 'node tidy.cjs' } })
    await crew.ok('sync')
    crew.commit('Plan Tally')
    await crew.deliver()
    crew.write('docs/time.md', 'Say how many minutes a text takes to read.\n')
    expect(await crew.json('plan', 'docs/time.md')).toMatchObject({ added: ['TIME-1'], waves: [['TIME-1']] })
    expect(results).toMatchObject([{ isError: true, text: expect.stringContaining('only adds') }, { isError: false }])
    const [first, second] = crew.cues.filter(({ run }) => run?.step === 'breakdown')
    expect(first.text).toContain('- TALLY-1 (delivered)')
    expect(second.text).toMatch(/have been undone.*\n- .*TALLY-1-clean\.md/)
    expect(crew.read(old)).toBe(documentOf('TALLY-1'))
    crew.commit('Plan the reading time')
    await crew.deliver()
    await expectDelivered(crew, ['TALLY-1', 'TIME-1'])
  },
  LONG,
)

test.each([
  ['one invalid brief', { check: null }, /TALLY-3.md:\d+: check is missing/],
  ['an overlap of two that could run together', { scope: ['src/**'] }, /overlap/],
])('%s dispatches nothing', async (_, fault, message) => {
  const crew = await tally('hub')
  for (const id of FIRST) crew.write(`docs/briefs/${id}.md`, documentOf(id, id === 'TALLY-3' ? fault : {}))
  crew.commit('Write the briefs')
  for (const flags of [['--dry-run'], ['--autonomous', '--wait'], ['TALLY-1']]) {
    expect(await crew.run('start', ...flags)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
  }
  expect([crew.state().tasks, crew.requests, crew.git('branch')]).toEqual([{}, [], '* main'])
})

test(
  'a spoke that strays is quarantined although its tests are green, and the hub is not asked to review it',
  async () => {
    const crew = await tally('hub', {
      parts: {
        async *build(cue, crew) {
          for (const [path, text] of Object.entries(sourcesOf('TALLY-1'))) yield* crew.edit(path, text)
          yield bash(`node -e "require('fs').writeFileSync('stray.txt', '')"`)
          yield report(cue)
        },
      },
    })
    crew.write('docs/briefs/TALLY-1.md', documentOf('TALLY-1'))
    crew.commit('Write a brief')
    const { code, stdout } = await crew.run('start', '--autonomous', '--wait')
    expect([code, crew.landed(), crew.heard('hub')]).toEqual([1, [], []])
    expect(stdout).toMatch(/quarantined.*stray\.txt/s)
  },
  LONG,
)

test('a hub at the dialog about trust holds plan up, which says where to answer it', async () => {
  const files = { 'PRD.md': 'A shop.\n' }
  const crew = await liveCrew({ config: { preset: 'hub' }, files, launch: false, trusted: false })
  const { code, stdout } = await crew.run('plan')
  expect([code, crew.requests]).toEqual([1, []])
  expect(stdout).toMatch(/startup.*agentcrew attach/s)
})
