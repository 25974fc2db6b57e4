// Amending a task whose request is open, and undoing one that was merged.
import { expect, test } from 'vitest'
import { specCrew } from '../spec/crew.ts'
import { list, row } from '../spec/pages.ts'
import { forgeCrew } from './crew.ts'

const [TASKS, ID] = ['specs/stories/story-001-cart/tasks.md', 'S001-T001']

test('an amended task updates its request, and its merge commit is undone through another', async () => {
  const crew = await specCrew({ [TASKS]: list(row('T001')) }, {}, (tickets, options) =>
    forgeCrew('github', tickets, options),
  )
  const { requests } = crew
  await crew.ok('start')
  await crew.build(ID)
  await crew.say(`${ID}.review.1`, 'pass', 'An old verdict.', '--met=Seen.')
  await crew.asked('merge')
  expect(await crew.ok('task', 'amend', ID, 'Actually, a basket')).toContain(`Do not merge ${requests.of(ID).url} yet`)
  expect(crew.state().asks).toEqual({})
  await crew.build(ID, { [`src/${ID}.js`]: 'basket\n' }, 2)
  await crew.say(`${ID}.review.2`, 'pass', 'A new verdict.', '--met=Seen.')
  await crew.asked('merge')
  expect([requests.all.length, requests.of(ID).body.match(/An? \w+ verdict/g)]).toEqual([1, ['A new verdict']])
  requests.merge(requests.of(ID), 'merge')
  await crew.ended(ID)
  expect(await crew.ok('task', 'diff', ID)).toContain('+basket')
  expect(crew.remote(TASKS)).toContain('- [x] **T001')

  const undo = await crew.run('task', 'undo', ID)
  expect(undo).toMatchObject({ code: 1, stdout: expect.stringMatching(/not undone yet.*waits for your merge/) })
  expect([requests.of('TASK-1').title, crew.remote(`src/${ID}.js`)]).toEqual([
    expect.stringMatching(/^Revert "/),
    'basket',
  ])
  await crew.answer('merge', 'yes')
  await crew.ended('TASK-1')
  expect([crew.exists(`src/${ID}.js`), crew.ledger(), crew.dirty(), crew.errors()]).toEqual([false, [], [], ''])
  expect(crew.read(TASKS)).toMatch(/- \[ \] ..T001.*Status: Not Started/s)
  await crew.ok('start')
  await crew.answer('closed', 'yes')
  await crew.opened(`${ID}.build.3`)
  expect(crew.task(ID).undoneBy).toBeUndefined()
})
