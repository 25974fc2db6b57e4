// The books, when each landing is the head of a pull request.
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { forgeCrew } from '../pulls/crew.ts'
import { specCrew } from './crew.ts'
import { list, row, summaryOf } from './pages.ts'

const TASKS = 'specs/stories/story-001-cart/tasks.md'
const IDS = ['S001-T001', 'S001-T002']

test('two open requests that tick one list are both merged, each with packets of its own', async () => {
  const onForge = (tickets, options) => forgeCrew('github', tickets, options)
  const crew = await specCrew({ [TASKS]: list(row('T001'), row('T002')) }, {}, onForge)
  crew.requests.ci = 'pending'
  await crew.start()
  for (const id of IDS) {
    await crew.build(id)
    await crew.say(`${id}.review.1`, 'pass', 'I read it.', '--met=I saw it work.')
    await crew.waits(id, "the forge's checks")
  }
  crew.requests.ci = 'green'
  for (const id of IDS) await crew.ended(id)
  const text = crew.remote(TASKS)
  const reviews = text.match(/pkt-[\d-]+/g).map((id) => parse(crew.remote(`specs/context-packets/${id}.yaml`)))
  expect(reviews).toMatchObject(IDS.map((task) => ({ task, review: { decision: 'approved' } })))
  expect(summaryOf(text)).toEqual([2, 2, 0, 0, 0])
  expect([crew.git('ls-files', 'specs/context-packets').split('\n').length, crew.dirty()]).toEqual([6, []])
})

test("a colleague's edits of the list and of a packet on the request's branch are asked about, and kept", async () => {
  const onForge = (tickets, options) => forgeCrew('github', tickets, options)
  const crew = await specCrew({ [TASKS]: list(row('T001')) }, {}, onForge)
  const [id] = IDS
  const branch = `ticket/${id}`
  crew.requests.ci = 'pending'
  await crew.start()
  await crew.build(id)
  await crew.say(`${id}.review.1`, 'pass', 'I read it.', '--met=I saw it work.')
  await crew.waits(id, "the forge's checks")
  const [packet] = crew.forge.git('ls-tree', '--name-only', branch, 'specs/context-packets/').split('\n')
  const pushed = (path) => `${crew.forge.git('show', `${branch}:${path}`)}\n`
  crew.colleague(branch, {
    [TASKS]: pushed(TASKS).replace('  - Executor', '  - Note: ask Ada\n$&'),
    [packet]: `${pushed(packet)}# Read by Ada\n`,
  })
  expect(await crew.answer('approval', 'yes')).toContain(TASKS)
  crew.requests.ci = 'green'
  await crew.say(`${id}.review.2`, 'pass', 'I read it again.', '--met=I saw it work.')
  await crew.ended(id)
  expect([crew.remote(TASKS), crew.remote(packet)]).toEqual([
    expect.stringMatching(/\[x\] \*\*T001[\s\S]*Note: ask Ada/),
    expect.stringContaining('Read by Ada'),
  ])
})
