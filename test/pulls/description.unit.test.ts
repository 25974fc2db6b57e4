import { expect, test } from 'vitest'
import { WORD_JOINER } from '../../src/engine/tasks/mentions.ts'
import { subjectOf } from '../../src/pipeline/land/message.ts'
import { renderDescription } from '../../src/pulls/description.ts'

const evidence = (text, sections = 1, lines = 1) => ({
  task: { id: 'A', title: text.slice(0, 200) },
  closes: '#1',
  sections: Array(sections).fill({ name: 'review', text, isGate: true, verdict: 'pass' }),
  proof: [...Array(lines).fill(text), 'Not checked: the browser'],
  trailers: 'Crew-Task: A',
})

test("the longest reports and proof fit GitHub's limit, with what was not checked and the trailers", () => {
  const long = `${'@a fixes #2\n'.repeat(3000)}\n## Acceptance\n${'- [x] A row\n'.repeat(3000)}`
  const description = renderDescription(evidence(long, 8, 120))
  expect(description.length).toBeLessThanOrEqual(65_536)
  expect(description).toMatch(/Not checked: the browser\n[\s\S]*\nCrew-Task: A\s*$/)
})

test.for([
  'Fixes #2',
  'CLOSES: acme/shop#2',
  '**Resolves** #2',
  '_fixed GH-2_',
  'closing issues #2, #3',
  'Implements https://gitlab.test/acme/shop/-/work_items/2',
  'fixes https://github.test/acme/shop/pull/2',
  'fixes [issue:2]',
  'Completes ENG2-7',
  'closes https://linear.app/acme/issue/ENG-7',
])('%j closes nothing, in a title, a report or the proof', (text) => {
  const description = renderDescription(evidence(text))
  expect(description).not.toContain(text)
  expect(description.replaceAll(WORD_JOINER, '').split(text)).toHaveLength(4)
  expect(description).toContain('\nCloses #1\n')
})

test.for([
  ['Add a cart', 'Commit: fix: totals, closes #12', 'fix: totals, closes (#12)'],
  ['Add a cart', 'Commit: fix: #12 and resolve acme/shop#13', 'fix: (#12) and resolve (acme/shop#13)'],
  ['Add a test before fixing issue #12', '', 'Add a test before fixing issue (#12)'],
  ['Partly fix https://github.test/a/b/issues/12', '', 'Partly fix (https://github.test/a/b/issues/12)'],
  ['Fix #12', '', 'Fix #12'],
  ['Fix #12: totals', 'Commit: Sum totals, fixes #12, fixes #123', 'Sum totals, fixes #12, fixes (#123)'],
  ['Fix UTF-8', 'Commit: fix: SHOP-7 decode UTF-8', 'fix: SHOP-7 decode UTF-8'],
])('the task %j with the report %j has the subject %j', ([title, report, subject]) => {
  expect(subjectOf({ title, tags: [], changes: { 'a.js': {} }, commits: [] }, [], [report])).toBe(subject)
})
