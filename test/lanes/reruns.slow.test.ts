// What `start` makes of work that has begun, after the user has changed something.
import { expect, test } from 'vitest'
import { pathOf, ticket, ticketCrew } from './crew.ts'

const BUILD = '{ name: build, role: builder }'
const LAND = '{ name: check, action: check }, { name: land, action: land }'
const flowOf = (...steps) => `workspace: worktree\nsteps: [${steps.join(', ')}]`
const edit = (crew, id, fields) => crew.write(pathOf(id), ticket(id, fields)[pathOf(id)])

test('set-up fails for every ticket: the wait ends, and the rerun keeps to the lanes', async () => {
  const config = { commands: { setup: 'cat "$HOME/token"', test: 'true' } }
  const crew = await ticketCrew({ A: {}, B: {}, C: {} }, { config })
  expect((await crew.run('start', '--lanes=1', '--wait')).code).toBe(1)
  crew.sh('touch "$HOME/token"')
  await crew.start('--lanes=1')
  await crew.until('a build', () => crew.events('run.dispatched').length)
  expect(['A', 'B', 'C'].filter((id) => crew.task(id).runs.length)).toHaveLength(1)
})

test.each([
  ['waits', () => {}],
  ['was cancelled', (crew) => crew.ok('task', 'cancel', 'A')],
])('the user mends the branch while a ticket %s: it goes on with the mend', async (_, meanwhile) => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.opened('A.build.1')
  crew.put('A', { 'src/A.js': 'A\n' })
  await crew.report('A.build.1', 'blocked')
  await crew.worktreeIs('A', 'resting')
  await meanwhile(crew)
  crew.commit({ 'src/shop.js': 'mended\n' })
  await crew.start()
  await crew.opened('A.build.2')
  expect([crew.get('A', 'src/shop.js'), crew.get('A', 'src/A.js')]).toEqual(['mended\n', 'A\n'])
  expect(crew.events('worktree.swept')).toEqual([])
})

test('a blocked ticket is given a need: it waits for that, and builds on it', async () => {
  const crew = await ticketCrew({ A: {}, B: {} })
  await crew.start()
  await crew.report('B.build.1', 'blocked')
  await crew.worktreeIs('B', 'resting')
  edit(crew, 'B', { needs: 'A' })
  await crew.start()
  expect(crew.task('B').runs).toEqual([])
  await crew.deliver('A')
  await crew.opened('B.build.2')
  expect(crew.get('B', 'src/A.js')).toBe('A\n')
})

test('a ticket gets another check while it waits to land: that check runs first', async () => {
  const crew = await ticketCrew({ A: {} }, { flow: flowOf(BUILD, LAND) })
  await crew.ok('start')
  await crew.build('A')
  await crew.asked('approval')
  edit(crew, 'A', { check: 'false' })
  expect([(await crew.run('start', '--autonomous', '--wait')).code, crew.landed()]).toEqual([1, []])
})

test('a flow lands twice: its ticket is not finished after the first', async () => {
  const flow = flowOf(BUILD, LAND, '{ name: docs, role: builder }', '{ name: again, action: land }')
  const crew = await ticketCrew({ 7: {} }, { flow })
  const waiting = crew.run('start', '7', '--autonomous', '--wait')
  await crew.build('7')
  await crew.report('7.docs.1', 'blocked')
  expect((await waiting).code).toBe(1)
  await crew.start()
  await crew.opened('7.docs.2')
  crew.put('7', { 'README.md': 'Seven\n' })
  await crew.report('7.docs.2')
  await crew.ended('7')
  expect([crew.committed(), crew.ledger().length, crew.dirty()]).toEqual([['README.md'], 1, []])
})

test('a ticket that was given up is deleted: it no longer fails the run', async () => {
  const crew = await ticketCrew({ A: {}, b: {} }, { flow: flowOf(BUILD, LAND) })
  await crew.start()
  await crew.ok('task', 'cancel', 'A')
  crew.git('rm', '-q', pathOf('A'))
  await crew.build('b')
  expect(await crew.ok('start', '--autonomous', '--wait')).not.toContain('Not landed')
  // Case does not tell ids apart.
  crew.write(pathOf('b'), ticket('B')[pathOf('B')])
  expect(await crew.ok('start', '--dry-run')).toContain('There is nothing to do')
  await crew.ok('verify')
})

test('a ticket that appears meanwhile and cannot join is named, and fails the run', async () => {
  const crew = await ticketCrew({ A: {}, Z: { module: '02-later' } }, { flow: flowOf(BUILD, LAND) })
  const waiting = crew.run('start', '01-shop', '--autonomous', '--wait')
  await crew.opened('A.build.1')
  edit(crew, 'B', { needs: 'Z' })
  await crew.build('A')
  expect(await waiting).toMatchObject({ code: 1, stderr: expect.stringContaining('B needs Z') })
})

test('the branch is renamed under a ticket: start says how to take it along', async () => {
  const crew = await ticketCrew({ A: {} }, { flow: flowOf(BUILD, LAND) })
  await crew.start()
  await crew.opened('A.build.1')
  crew.git('branch', '-m', 'trunk')
  await crew.build('A')
  expect((await crew.asked('blocked')).text).toContain('There is no branch main')
  expect(await crew.run('start')).toMatchObject({ code: 2, stderr: expect.stringContaining('agentcrew task cancel A') })
  await crew.ok('task', 'cancel', 'A')
  expect(await crew.ok('start', '--autonomous', '--wait')).toContain('Landed on trunk')
  expect(crew.read('src/A.js')).toBe('A\n')
})

test('a ticket that another branch had already does not count as delivered on this one', async () => {
  const crew = await ticketCrew({ A: {} }, { flow: flowOf(BUILD, LAND) })
  await crew.start()
  await crew.opened('A.build.1')
  crew.commit({ 'docs/delivered.json': '{ "delivered": [{ "id": "A" }] }' })
  await crew.build('A')
  await crew.ended('A')
  crew.git('switch', '-qc', 'other', 'HEAD~')
  expect(await crew.json('start', '--dry-run')).toMatchObject({ tasks: [{ id: 'A' }] })
})

test('two starts at once land a ticket once, and both say so', async () => {
  const crew = await ticketCrew({ A: {} }, { flow: flowOf(BUILD, LAND) })
  const both = [1, 2].map(() => crew.run('start', '--autonomous', '--wait'))
  await crew.until('both to have begun', () => crew.events('batch.started').length === 2)
  await crew.build('A')
  expect([(await Promise.all(both)).map(({ code }) => code), crew.landed()]).toEqual([[0, 0], ['Build A']])
})
