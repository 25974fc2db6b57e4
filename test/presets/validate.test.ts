import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { briefPath, briefsOf, MODULE, moduleOf, ticketPath } from './documents.ts'
import { planner } from './planner.ts'

const OLD = moduleOf({ 'CART-1': {}, 'CART-2': {} })
const NEW = moduleOf(
  { 'PAY-1': { needs: ['CART-1'], body: '## Acceptance\n- [ ] A card is charged once.\n' } },
  'docs/prd/02-pay',
)
const [ONE, TWO, README] = [ticketPath('CART-1'), ticketPath('CART-2'), `${MODULE}/README.md`]

async function laterPlan(options = {}) {
  const crew = await planner({ files: OLD, ...options })
  await crew.begin()
  return crew
}

test('every fault goes back to the writer at once, and the mended plan passes', async () => {
  const crew = await planner({ files: { 'docs/delivered.json': '{"delivered":[{"id":"OLD-1"}]}' } })
  await crew.begin()
  const faulty = moduleOf({ A: { needs: ['B'] }, B: { needs: ['A', 'Z'] }, C: { scope: [], body: '' }, 'OLD-1': {} })
  const { [README]: _, ...tickets } = faulty
  const { verdict } = await crew.write({ ...tickets, 'docs/prd/D.md': '---\nid: D\ntitle: Stray\n---\n' })
  expect(verdict).toBe('fail')
  const feedback = await crew.assignment(2)
  for (const fault of [
    'A → B → A',
    'names "Z", and no ticket has that id',
    `${ticketPath('C')}:1: scope is missing`,
    `${ticketPath('C')}:1: There is no row "- [ ] …"`,
    'id OLD-1 belongs to earlier work',
    `${README}:1: This file is missing.`,
    'docs/prd/D.md:1: Its path must be of the form docs/prd/<NN>-<module>/tickets/D-<name>.md',
  ]) {
    expect(feedback).toContain(fault)
  }
  expect(crew.exists('docs/prd/dag.html')).toBe(false)
  for (const path of ['docs/prd/D.md', ticketPath('OLD-1')]) rmSync(join(crew.dir, path))
  expect(await crew.write(moduleOf({ A: {}, B: {}, C: {} }), { attempt: 2 })).toMatchObject({ verdict: 'pass' })
})

test('a planner that adds no ticket is sent back, a bounded number of times', async () => {
  const crew = await laterPlan()
  for (const attempt of [1, 2, 3, 4]) {
    const { body } = await crew.write({ 'docs/prd/notes.md': `Thought ${attempt}\n` }, { attempt })
    expect(body).toContain('No task was added.')
  }
  await crew.asked('bound')
})

test('tickets that were written by hand are not held to the layout', async () => {
  const crew = await laterPlan({ files: { 'docs/prd/mine.md': '---\nid: CART-1\ntitle: Mine\n---\n' } })
  expect(await crew.write(NEW)).toMatchObject({ verdict: 'pass' })
})

test("what the planner changed, moved or deleted is put back, with the user's uncommitted edit", async () => {
  const crew = await planner({ files: OLD })
  const mine = `${OLD[ONE]}\nMy own note.\n`
  crew.put(ONE, mine)
  const planning = crew.ok('plan')
  await crew.assignment()
  rmSync(join(crew.dir, README))
  renameSync(join(crew.dir, TWO), join(crew.dir, ticketPath('CART-2-moved')))
  const files = {
    ...NEW,
    [ONE]: OLD[ONE].replace('It works', 'It flies'),
    'src/shop.js': 'code\n',
    'src/new.js': 'code\n',
  }
  const { verdict, body } = await crew.write(files, {
    listed: [...Object.keys(files), README, ticketPath('CART-2-moved')],
  })
  expect(verdict).toBe('fail')
  for (const path of [ONE, TWO, README, 'src/shop.js', 'src/new.js']) expect(body).toContain(`- ${path}\n`)
  expect(body).toContain('CART-2 is already used')
  expect([ONE, TWO, README].map(crew.read)).toEqual([mine, OLD[TWO], OLD[README]])
  expect(crew.dirty().filter((line) => line.includes('src/'))).toEqual([])
  expect(crew.artifact(`undone/${ONE}`, 'PLAN-1')).toContain('It flies')
  rmSync(join(crew.dir, ticketPath('CART-2-moved')))
  expect(await crew.write({}, { attempt: 2 })).toMatchObject({ verdict: 'pass' })
  expect(await planning).toContain('its versions are in .agent-crew/.inbox/PLAN-1/undone/')
})

test("a change that nobody claims is the user's to judge, also if the planner lists its folder", async () => {
  const crew = await laterPlan()
  const edited = `${OLD[ONE]}\nMy own note.\n`
  crew.put(ONE, edited)
  rmSync(join(crew.dir, README))
  expect(await crew.write(NEW, { listed: ['docs/prd'] })).toMatchObject({ verdict: 'blocked' })
  const { id, text } = await crew.asked('approval')
  expect(text).toContain(`${README} (gone;`)
  expect(crew.git('show', /CART-1-work.md \(changed; `git show (\w+)`/.exec(text)[1])).toBe(OLD[ONE].trim())
  expect(crew.read(ONE)).toBe(edited)
  await crew.ok('answer', id, 'yes')
  await crew.ended('PLAN-1')
  expect(crew.read(ONE)).toBe(edited)
})

test('a yes covers the version that was shown, and no later one', async () => {
  const crew = await laterPlan()
  crew.put(ONE, `${OLD[ONE]}One.\n`)
  await crew.write(NEW)
  crew.put(ONE, `${OLD[ONE]}Two.\n`)
  await crew.ok('answer', (await crew.asked('approval')).id, 'yes')
  expect(await crew.until('validate again', () => crew.validations()[1])).toMatchObject({ verdict: 'blocked' })
})

test('what the user commits meanwhile, and their work elsewhere, raises no question', async () => {
  const crew = await laterPlan()
  crew.put(ONE, `${OLD[ONE]}\nMy own note.\n`)
  crew.git('commit', '-qam', 'Refine a ticket')
  crew.put('src/shop.js', 'mine\n')
  expect(await crew.write(NEW)).toMatchObject({ verdict: 'pass' })
  expect(crew.read('src/shop.js')).toBe('mine\n')
})

test('an uncommitted ticket that vanishes is missed too', async () => {
  const crew = await planner({ files: moduleOf({ 'CART-1': {} }) })
  crew.put(TWO, OLD[TWO])
  await crew.begin()
  rmSync(join(crew.dir, TWO))
  expect(await crew.write(NEW)).toMatchObject({ verdict: 'blocked', body: expect.stringContaining(`${TWO} (gone;`) })
})

test('a fault in a document that the writer may not change goes to the user', async () => {
  const crew = await laterPlan()
  crew.put(TWO, '---\nid: CART-2\n---\n')
  crew.git('commit', '-qam', 'Break a ticket')
  expect(await crew.write(NEW)).toMatchObject({ verdict: 'blocked', body: expect.stringContaining('title is missing') })
})

test('a cancelled plan leaves the checkout, and a retry still counts its tickets as new', async () => {
  const crew = await laterPlan()
  const { [ticketPath('PAY-1', 'docs/prd/02-pay')]: ticket } = NEW
  await crew.write({ [ticketPath('PAY-1', 'docs/prd/02-pay')]: ticket })
  await crew.ok('task', 'cancel', 'PLAN-1')
  expect(crew.dirty()).toEqual([])
  await crew.ok('task', 'retry', 'PLAN-1')
  expect(await crew.write({ 'docs/prd/02-pay/README.md': '# Pay\n' }, { attempt: 3 })).toMatchObject({
    verdict: 'pass',
  })
})

test('tickets that git ignores are named as such', async () => {
  const crew = await laterPlan({ files: { '.gitignore': 'docs/prd\n' } })
  const files = moduleOf({ A: {} })
  expect(await crew.write(files)).toMatchObject({ verdict: 'blocked', body: expect.stringContaining('git ignores') })
})

test('briefs that lack a part, or could write one file at once, go back to the hub', async () => {
  const crew = await planner({ preset: 'hub' })
  await crew.begin()
  const shared = { scope: ['src/**'] }
  const { body } = await crew.write(briefsOf({ A: shared, B: shared, C: { scope: ['lib'], check: null, body: '' } }))
  expect(body).toMatch(/overlap/)
  expect(body).toMatch(new RegExp(`${briefPath('C')}:\\d+: check is missing`))
  expect(body).toContain('There is no text under a heading "Interfaces".')
  const mended = briefsOf({ A: shared, B: { ...shared, needs: ['A'] }, C: { scope: ['lib'] } })
  expect(await crew.write(mended, { attempt: 2 })).toMatchObject({ verdict: 'pass' })
})
