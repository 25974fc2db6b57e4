import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inTerminal } from '../scaffold/terminal.ts'
import { pathOf, ticket, ticketCrew } from './crew.ts'

const ROWS = { body: '## Acceptance\n- [ ] The cart opens\n' }

function commitOnBranch(crew, files) {
  crew.git('switch', '-q', 'ticket/A')
  crew.commit(files)
  crew.git('switch', '-q', 'main')
}

test('a ticket lands as one commit with its ledger entry, and the run says so', async () => {
  const crew = await ticketCrew({ 'CART-1.2': ROWS })
  crew.git('remote', 'add', 'upstream', '../nowhere')
  const waiting = crew.run('start', '--autonomous', '--wait')
  await crew.build('CART-1.2', { 'src/cart.js': 'cart\n' })
  await crew.report('CART-1.2.review.1', 'pass', '--met=I opened it')
  const { code, stdout } = await waiting
  expect(code).toBe(0)
  expect(stdout).toContain('CART-1.2.check.1: pass')
  expect(stdout).toMatch(
    new RegExp(`Landed on main\\n  CART-1.2 +${crew.git('rev-parse', '--short=7', 'HEAD')} +Build CART-1.2`),
  )
  expect(stdout).toContain('- [ ] The cart opens')
  expect(stdout).toContain('To publish it: git push upstream main')
  expect(crew.committed()).toEqual(['docs/delivered.json', 'src/cart.js'])
  const [entry] = crew.ledger()
  expect(entry).toMatchObject({
    id: 'CART-1.2',
    document: pathOf('CART-1.2'),
    verdicts: { check: 'pass', review: 'pass' },
  })
  expect(crew.git('log', '-F', `--grep=${entry.trailer}`, '--format=%H')).toBe(crew.git('rev-parse', 'HEAD'))
  expect([crew.read('src/cart.js'), crew.dirty(), crew.branches()]).toEqual(['cart\n', [], ['main']])
})

test('a free lane takes any ready ticket at once, longest path first', async () => {
  const crew = await ticketCrew({ A: {}, B: {}, C: {}, D: { needs: ['C'] }, E: { needs: ['D'] } })
  await crew.start('--lanes=2')
  expect(crew.running()).toEqual(['A', 'C'])
  expect((await crew.json('task', 'show', 'b')).waits_for).toBe('a free lane')
  await crew.deliver('C')
  await crew.opened('D.build.1')
  expect(crew.running()).toEqual(['A', 'D'])
  expect(crew.get('D', 'src/C.js')).toBe('C\n')
})

test('a failed ticket skips only its dependents, and a rerun takes them up', async () => {
  const crew = await ticketCrew({ A: {}, B: { needs: 'A' }, C: {} })
  const waiting = crew.run('start', '--autonomous', '--wait', '--json')
  await crew.opened('A.build.1')
  crew.put('A', { 'src/half.js': 'half\n' })
  await crew.report('A.build.1', 'blocked')
  await crew.answer('blocked', 'no')
  await crew.deliver('C')
  const { code, stdout } = await waiting
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    {
      landed: [{ id: 'C' }],
      open: [
        { id: 'A', why: 'failed at build; its work is on ticket/A' },
        { id: 'B', why: 'skipped, as it needs A' },
      ],
      smoke_test: [],
    },
  ])
  await crew.start()
  await crew.build('A', {}, 2)
  await crew.review('A')
  await crew.deliver('B')
  expect(crew.landed()).toEqual(['Build B', 'Build A', 'Build C'])
  expect(crew.read('src/half.js')).toBe('half\n')
})

test('a rerun does only what is undelivered, also in a fresh clone and after a reset', async () => {
  const crew = await ticketCrew({ A: {}, B: { needs: 'A' } })
  await crew.start('A')
  await crew.deliver('A')
  expect(await crew.ok('start', 'A', '--wait')).toContain('There is nothing to do')
  crew.git('clone', '-q', '.', '../clone')
  expect(await crew.json('-C', '../clone', 'start', '--dry-run')).toMatchObject({
    tasks: [{ id: 'B', needs: [] }],
    delivered_before: ['A'],
  })
  await crew.worktreeIs('A', 'removed')
  crew.git('reset', '-q', '--hard', 'HEAD~')
  await crew.start('A')
  await crew.deliver('A', undefined, 2)
  expect(crew.ledger().map(({ id }) => id)).toEqual(['A'])
})

test("a ticket added during a run is picked up, and its check waits for the user's approval", async () => {
  const crew = await ticketCrew({ A: { check: 'echo A >> "$HOME/../ran"' } })
  await crew.start()
  crew.write(pathOf('B'), '---\nid: B\nti')
  crew.write(pathOf('B'), ticket('B', { check: 'echo B >> "$HOME/../ran"' })[pathOf('B')])
  await crew.build('B')
  const ask = await crew.asked('approval')
  expect([ask.text, crew.noted('ran')]).toEqual([expect.stringContaining('echo B >>'), []])
  await crew.ok('answer', ask.id, 'yes')
  await crew.opened('B.review.1')
  await crew.build('A')
  await crew.opened('A.review.1')
  expect(crew.noted('ran')).toEqual(['B', 'A'])
})

test('supervised is the default: nothing lands before a yes, and the lane is free meanwhile', async () => {
  const crew = await ticketCrew({ A: {}, B: {} })
  await crew.ok('start', '--lanes=1')
  await crew.build('A')
  await crew.review('A')
  const ask = await crew.asked('approval')
  expect(ask.text).toMatch(/"Build A" is ready to land: 2 files, .*- src\/A\.js \(new\).*- docs\/delivered\.json/s)
  expect(crew.git('diff', '--name-only', 'main...ticket/A')).toBe('src/A.js')
  await crew.build('B')
  await crew.review('B')
  const { code, stdout } = await crew.run('start', '--wait')
  expect([code, crew.landed()]).toEqual([1, []])
  expect(stdout).toContain(`needs you at land: see ${ask.id}`)
  await crew.answer('approval', 'yes')
  await crew.ended('A')
  await crew.ok('start', '--autonomous', '--wait')
  expect(crew.landed()).toEqual(['Build B', 'Build A'])
})

test('in a terminal, start puts the question itself', async () => {
  const crew = await ticketCrew()
  const terminal = inTerminal(crew, 'start')
  await crew.build('A')
  await crew.review('A')
  await terminal.at('leaves it for later', 'yes', 'Enter')
  expect([await terminal.exitCode(), crew.landed()]).toEqual([0, ['Build A']])
})

test("--until stops after a step, and the user's edits in between are checked and judged", async () => {
  const crew = await ticketCrew()
  const waiting = crew.run('start', '--autonomous', '--until=review', '--wait')
  await crew.build('A')
  await crew.review('A')
  expect(await waiting).toMatchObject({ code: 0, stdout: expect.stringContaining('stopped after review') })
  expect([crew.landed(), (await crew.json('task', 'list'))[0].state]).toEqual([[], 'waiting'])
  commitOnBranch(crew, { 'src/mine.js': 'mine\n' })
  await crew.start()
  await crew.review('A', 2)
  await crew.ended('A')
  expect(crew.committed()).toEqual(['docs/delivered.json', 'src/A.js', 'src/mine.js'])
})

test('work lands on the branch that the config names, and the checkout stays as it is', async () => {
  const crew = await ticketCrew({ A: {} }, { config: { delivery: { branch: 'next' } } })
  expect(await crew.run('start')).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no branch next') })
  crew.git('branch', 'next')
  await crew.start()
  await crew.deliver('A')
  expect([crew.landed(), crew.exists('src/A.js'), crew.dirty(), crew.ledger('next').length]).toEqual([[], false, [], 1])
})

test('tickets follow a flow of the default workspace too, into the same ledger', async () => {
  const flow = 'steps: [{ name: build, role: builder }, { name: check, action: check }, { name: land, action: land }]'
  const crew = await ticketCrew({ A: {}, B: {} }, { flow })
  await crew.ok('start')
  for (const id of ['A', 'B']) {
    await crew.build(id)
    await crew.answer('approval', 'yes')
    await crew.ended(id)
  }
  expect([crew.ledger().map(({ id }) => id), crew.dirty()]).toEqual([['A', 'B'], []])
})

test('a command that is run inside a lane finds the crew that owns it', async () => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.opened('A.build.1')
  crew.put('A', { 'src/a.js': 'a\n' })
  const args = ['report', 'A.build.1', '--verdict=pass']
  expect(await crew.exec('agentcrew', args, { cwd: join(crew.tree('A'), 'src') })).toMatchObject({ code: 0 })
  expect(Object.keys(crew.task('A').changes)).toEqual(['src/a.js'])
})

test('bad input starts nothing', async () => {
  const crew = await ticketCrew({ A: {}, B: { needs: 'A' } })
  const refusal = async (...args) => {
    const { code, stderr } = await crew.run('start', ...args)
    expect([code, crew.events()]).toEqual([2, []])
    return stderr
  }
  expect(await refusal('B')).toContain('B needs A, which is neither delivered nor among these')
  expect(await refusal('--lanes=0')).toContain('--lanes must be a whole number from 1 to 64')
  expect(await refusal('--until=reviw')).toContain('Did you mean "review"?')
  expect(await refusal('--supervised', '--autonomous')).toContain('cannot be used with')
  crew.git('switch', '-q', '--detach')
  expect(await refusal()).toContain('HEAD is detached')
  crew.git('switch', '-q', 'main')
  crew.write(pathOf('A'), ticket('A', { needs: 'B' })[pathOf('A')])
  expect(await refusal()).toContain('makes a cycle')
  crew.commit({ 'docs/delivered.json': '<<<<<<<' })
  expect(await crew.run('start')).toMatchObject({ code: 1, stderr: expect.stringContaining('on main is not JSON') })
})

test('with no commit yet, start says what to do', async () => {
  const crew = await ticketCrew({ A: {} }, { commit: false })
  expect(await crew.run('start')).toMatchObject({ code: 2, stderr: expect.stringContaining('main has no commit yet') })
})

test('verify finds each commit and checks the branch, whatever lies in the checkout', async () => {
  const crew = await ticketCrew({ A: { check: 'test -f src/A.js' }, B: {} })
  await crew.start('A')
  await crew.deliver('A')
  await crew.worktreeIs('A', 'removed')
  crew.write('src/draft.js', 'broken')
  const commit = crew.git('rev-parse', 'HEAD')
  const proof = await crew.json('verify', 'A')
  expect(proof).toMatchObject({ ok: true, tickets: [{ id: 'A', state: 'delivered', commit }] })
  expect(proof.checks.body).toContain('check of A')
  expect(await crew.run('verify')).toMatchObject({ code: 1, stdout: expect.stringMatching(/B +not delivered/) })
  crew.commit({ 'src/draft.js': 'broken' })
  expect(await crew.run('verify', 'A')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('something is broken'),
  })
  crew.commit({ 'src/draft.js': '' }, `Revert it\n\nThis reverts commit ${commit}.`)
  expect(await crew.run('verify', 'A')).toMatchObject({ code: 1, stdout: expect.stringMatching(/A +reverted/) })
})

test('two judges at once and a human step: what the user edits at their step goes before both again', async () => {
  const flow = `workspace: worktree
steps:
  - { name: build, role: builder }
  - { name: check, action: check }
  - { name: review, role: [reviewer, architect], judge: true }
  - { name: sign, role: human }
  - { name: land, action: land }
`
  const crew = await ticketCrew({ A: {} }, { flow })
  const judge = async (attempt) => {
    for (const role of ['reviewer', 'architect']) await crew.report(`A.review-${role}.${attempt}`)
    await crew.asked('step')
    await crew.worktreeIs('A', 'resting')
  }
  await crew.start()
  await crew.build('A')
  await judge(1)
  commitOnBranch(crew, { 'src/A.js': 'mine\n' })
  crew.commit({ 'src/shop.js': 'moved on\n' })
  await crew.answer('step', 'yes')
  await judge(2)
  await crew.answer('step', 'yes')
  await crew.ended('A')
  expect([crew.read('src/A.js'), crew.read('src/shop.js'), crew.events('worktree.swept')]).toEqual([
    'mine\n',
    'moved on\n',
    [],
  ])
})
