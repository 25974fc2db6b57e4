// The whole preset on the real Claude Code, from words typed to the lead.
import { expect, test } from 'vitest'
import { crewTool, liveCrew, report } from '../support/live.ts'
import { PLANS, summaryOf } from './pages.ts'

const PLAN = PLANS['epic → story → task']
const [CART_TASK, PAY_TASK] = PLAN.ids

/** It starts a dozen agents, one after another. */
const LONG = 900_000

test(
  'a goal that is told to the lead is planned, and built by the executors that it names',
  async () => {
    const refusals = []
    async function* write(cue, crew) {
      for (const [path, text] of Object.entries(PLAN[cue.run.step])) yield* crew.edit(path, text)
      yield report(cue)
    }
    const crew = await liveCrew({
      config: { preset: 'spec', delivery: { mode: 'autonomous' } },
      files: {
        '.agent-crew/knowledge/standards/code.md': '# Code\n\n<!-- A hint. -->\nKeep prices in cents.\n\n## Errors\n',
      },
      parts: {
        async *typed({ text }) {
          const fix = { title: 'Fix the button', body: 'It is blue.', role: 'frontend' }
          yield crewTool(
            'add_task',
            text.includes('Fix') ? fix : { title: 'Plan the shop', body: 'Sell tea.', flow: 'plan' },
          )
        },
        requirements: write,
        design: write,
        breakdown: write,
        async *build(cue, crew) {
          refusals.push(yield* crew.edit('specs/notes.md', 'Done.\n'))
          yield* crew.edit(`src/${cue.run.task}.js`, `// attempt ${cue.run.attempt}\n`)
          yield report(cue)
        },
        async *review(cue) {
          yield report(cue, 'pass', { acceptance: [{ met: true, evidence: 'I read its test.' }] })
        },
      },
    })
    await crew.type('teamlead', 'I want to sell tea')
    await crew.hears('teamlead', 'TASK-1 (Plan the shop) is done')
    expect(crew.heard('requirements')[0]).toMatch(/Sell tea\..*next free numbers are epic-001/s)
    expect(crew.read(crew.committed().find((path) => path.endsWith('-001.yaml') && path.includes('pkt')))).toContain(
      'from: teamlead',
    )

    await crew.ok('start', '--autonomous', '--wait')
    const builds = crew.cues.filter(({ run }) => run?.step === 'build')
    expect(builds.map(({ role, run }) => `${role} ${run.task}`)).toEqual([
      `backend ${CART_TASK}`,
      `frontend ${PAY_TASK}`,
    ])
    expect(refusals).toMatchObject(
      builds.map(() => ({ isError: true, text: expect.stringContaining('may not change') })),
    )
    expect(summaryOf(crew.git('show', 'HEAD:specs/epic-001-shop/epic.md'))).toEqual([2, 2, 0, 0, 0])
    expect([crew.git('status', '--porcelain'), crew.events('ask.raised')]).toEqual(['', []])

    await crew.type('teamlead', 'Fix the button')
    await crew.ended('TASK-2')
    expect(crew.heard('frontend').at(-1)).toContain('TASK-2: Fix the button')

    const given = (text) => [
      ...new Set(crew.cues.flatMap(({ role, request }) => (request.system.includes(text) ? role : []))),
    ]
    expect(given('Keep prices in cents.')).toEqual(['design', 'reviewer', 'backend', 'frontend'])
    expect([given('A hint.'), given('## Errors')]).toEqual([[], []])
  },
  LONG,
)
