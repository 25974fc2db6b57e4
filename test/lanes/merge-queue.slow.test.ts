import { expect, test } from 'vitest'
import { fingerprintOf } from '../../src/engine/state/changes.ts'
import { lines, ticketCrew } from './crew.ts'

const TWO = { A: {}, B: {} }
const LIST = { 'src/list.txt': lines(20) }
const changed = (...pairs) => ({
  'src/list.txt': pairs.reduce((text, [n, to]) => text.replace(`line ${n}\n`, `${to}\n`), lines(20)),
})
const NOT_BOTH = 'if [ -f src/A.js ] && [ -f src/B.js ]; then echo "FAIL: not both"; exit 1; fi'
const NO_RETURNS = `workspace: worktree
steps:
  - { name: build, role: builder }
  - { name: review, role: reviewer, judge: true }
  - { name: check, action: check }
  - { name: land, action: land }
`

test('two branches pass alone and fail together: the second does not land', async () => {
  const crew = await ticketCrew(TWO, { files: { 'test.sh': NOT_BOTH } })
  const waiting = crew.run('start', '--autonomous', '--wait')
  for (const id of ['A', 'B']) await crew.build(id)
  await crew.opened('B.review.1')
  await crew.review('A')
  await crew.ended('A')
  await crew.review('B')
  for (const attempt of [2, 3]) await crew.build('B', {}, attempt)
  const { code, stdout } = await waiting
  expect(crew.artifact('land-v1.md', 'B')).toContain('FAIL: not both')
  expect([code, crew.landed(), crew.sh('sh test.sh')]).toEqual([1, ['Build A'], ''])
  expect(stdout).toMatch(/Not landed\n {2}B +needs you at check/)
})

test('with no test command, a ticket must also pass the checks of those that have landed', async () => {
  const crew = await ticketCrew(
    { A: { check: NOT_BOTH }, B: { check: 'test -f src/B.js' } },
    { config: { commands: {} } },
  )
  await crew.start()
  await crew.build('B')
  await crew.opened('B.review.1')
  await crew.deliver('A')
  await crew.review('B')
  await crew.opened('B.build.2')
  expect([crew.landed(), crew.task('B').reports.land.body]).toEqual([
    ['Build A'],
    expect.stringContaining('### check of A'),
  ])
})

test('a verdict survives a clean rebase, and the check runs again on the tree that lands', async () => {
  const crew = await ticketCrew(TWO, {
    files: { ...LIST, 'test.sh': 'git hash-object src/list.txt >> "$HOME/../checked"' },
  })
  await crew.start()
  await crew.build('A', changed([1, 'first']))
  await crew.build('B', changed([18, 'last']))
  await Promise.all([crew.opened('A.review.1'), crew.opened('B.review.1')])
  await Promise.all([crew.review('A'), crew.review('B')])
  for (const id of ['A', 'B']) await crew.ended(id)
  expect(crew.read('src/list.txt')).toBe(changed([1, 'first'], [18, 'last'])['src/list.txt'])
  expect([crew.noted('checked').length, crew.noted('checked').at(-1)]).toEqual([
    4,
    crew.git('rev-parse', 'HEAD:src/list.txt'),
  ])
  expect([crew.git('rev-list', '--merges', 'HEAD'), crew.dirty(), crew.ledger().length]).toEqual(['', [], 2])
})

test('a conflict goes back to the builder, and its markers cannot land', async () => {
  const crew = await ticketCrew(TWO, { files: LIST })
  await crew.start()
  await crew.build('B', { ...changed([5, 'B']), 'src/new.js': 'B\n', 'src/shop.js': 'B\n' })
  await crew.deliver('A', { ...changed([5, 'A']), 'src/new.js': 'A\n', 'src/shop.js': null })
  await crew.review('B')
  await crew.opened('B.build.2')
  expect(crew.get('B', 'src/list.txt')).toMatch(/<{7} HEAD\nA\n={7}\nB\n>{7} .*ticket\/B/)
  expect(crew.task('B').reports.land.body).toMatch(
    /new\.js: it has conflict markers\n- src\/shop\.js: it was deleted[\s\S]*Build A/,
  )
  await crew.build('B', { 'src/new.js': 'A B\n', 'src/shop.js': null }, 2)
  await crew.build('B', changed([5, 'A and B']), 3)
  expect(crew.artifact('check-v2.md', 'B')).toBe('These files still have conflict markers:\n- src/list.txt\n')
  await crew.review('B', 2)
  await crew.ended('B')
  expect([crew.committed(), crew.read('src/new.js')]).toEqual([
    ['docs/delivered.json', 'src/list.txt', 'src/new.js'],
    'A B\n',
  ])
})

test('a file in the place of a folder that has landed meanwhile is a conflict', async () => {
  const crew = await ticketCrew(TWO)
  await crew.start()
  await crew.build('B', { lib: 'a file\n' })
  await crew.deliver('A', { 'lib/a.js': 'a\n' })
  await crew.review('B')
  await crew.opened('B.build.2')
  expect([crew.task('B').reports.land.body, crew.landed()]).toEqual([
    expect.stringContaining('- lib: it was deleted, moved or made a folder there'),
    ['Build A'],
  ])
  expect([crew.get('B', 'lib'), Object.keys(crew.task('B').changes)]).toEqual(['a file\n', ['lib', 'lib/a.js']])
})

test('a branch that began long ago undoes nothing that has landed since', async () => {
  const crew = await ticketCrew()
  crew.sh('git switch -qc ticket/A; echo old > src/old.js; git add src; git commit -qm "Old work"; git switch -q main')
  crew.commit({ 'src/big.txt': lines(500) })
  await crew.start()
  await crew.deliver('A')
  expect([crew.committed(), crew.read('src/big.txt')]).toEqual([
    ['docs/delivered.json', 'src/A.js', 'src/old.js'],
    lines(500),
  ])
})

test('a stale branch would delete at least 200 lines and five times what it adds: refused until the human says yes', async () => {
  const crew = await ticketCrew({ A: {} }, { files: { 'src/big.txt': lines(200) } })
  await crew.start()
  await crew.build('A', { 'src/big.txt': lines(40, 'new') })
  await crew.review('A')
  await crew.asked('approval')
  expect([(await crew.run('start', '--autonomous', '--wait')).code, crew.landed()]).toEqual([1, []])
  expect(await crew.answer('approval', 'yes')).toContain('would delete 200 lines and add 40')
  await crew.ended('A')
})

test('the user has staged, unstaged and untracked changes of their own: they stay as they were', async () => {
  const crew = await ticketCrew({ A: {} }, { files: { 'a.txt': 'a\n', 'b.txt': 'b\n' } })
  crew.sh(
    'echo stashed >> a.txt; git stash -q; echo staged >> a.txt; git add a.txt; echo unstaged >> b.txt; echo broken > src/c.txt',
  )
  const before = [crew.dirty(), crew.git('stash', 'list')]
  await crew.start()
  await crew.deliver('A')
  expect([crew.dirty(), crew.git('stash', 'list')]).toEqual(before)
  expect(crew.committed()).toEqual(['docs/delivered.json', 'src/A.js'])
})

test.each([
  ['unstaged', 'echo mine >> src/shop.js', 'git checkout -q src/shop.js', 'src/shop.js'],
  ['untracked', 'echo mine > src/A.js', 'rm src/A.js', 'src/A.js'],
  ['ignored', 'mkdir -p .git/info; echo A.js >> .git/info/exclude; echo mine > src/A.js', 'rm src/A.js', 'src/A.js'],
])("a landing that would overwrite the user's %s file asks first", async (_, make, clear, path) => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.build('A', { 'src/A.js': 'A\n', 'src/shop.js': 'new\n' })
  await crew.opened('A.review.1')
  crew.sh(make)
  await crew.review('A')
  const ask = await crew.asked('blocked')
  expect([ask.text, crew.read(path), crew.landed()]).toEqual([
    expect.stringContaining(`- ${path}`),
    expect.stringContaining('mine'),
    [],
  ])
  crew.sh(clear)
  await crew.ok('answer', ask.id, 'yes')
  await crew.ended('A')
  expect([crew.read('src/A.js'), crew.dirty()]).toEqual(['A\n', []])
})

test('the user switches branches meanwhile: the work lands where it began', async () => {
  const crew = await ticketCrew()
  await crew.start()
  crew.git('switch', '-qc', 'other')
  await crew.deliver('A')
  expect([crew.landed(), crew.dirty(), crew.ledger('main').length]).toEqual([[], [], 1])
})

test('a pre-commit hook sees the change staged, and its refusal goes back to the builder', async () => {
  const crew = await ticketCrew()
  crew.hook('pre-commit', 'git diff --cached --name-only >> "$HOME/../staged"; ! git diff --cached | grep secret')
  await crew.start()
  await crew.build('A', { 'src/A.js': 'secret\n' })
  await crew.review('A')
  await crew.opened('A.build.2')
  expect(crew.sh('git branch --show-current', 'A')).toBe('ticket/A\n')
  await crew.deliver('A', undefined, 2)
  expect(crew.noted('staged')).toEqual(['src/A.js', 'src/A.js'])
})

test('a denied file is renamed into the scope: the branch is quarantined, and no check runs on it', async () => {
  const files = { 'secret/key.txt': lines(9), 'test.sh': 'test ! -e src/key.txt || echo ran >> "$HOME/../ran"' }
  const crew = await ticketCrew({ A: { scope: ['src/**'] } }, { files })
  await crew.start()
  await crew.build('A', { 'secret/key.txt': null, 'src/key.txt': lines(9) })
  await crew.worktreeIs('A', 'resting')
  expect(crew.git('diff', '--name-status', 'main', 'ticket/A')).toBe('R100\tsecret/key.txt\tsrc/key.txt')
  expect(await crew.answer('approval', 'Put it back')).toMatch(/ticket\/A is quarantined[\s\S]*- secret\/key\.txt$/)
  expect(crew.noted('ran')).toEqual([])
  await crew.build('A', { 'secret/key.txt': lines(9) }, 2)
  await crew.review('A')
  await crew.ended('A')
  expect(crew.committed()).toEqual(['docs/delivered.json', 'src/key.txt'])
})

test('a builder cannot write the ledger, and a ticket that changes nothing is not delivered in silence', async () => {
  const crew = await ticketCrew(TWO)
  await crew.start()
  await crew.build('A', { 'docs/delivered.json': '{ "delivered": [{ "id": "B" }] }' })
  expect(await crew.answer('approval', 'no')).toContain('quarantined')
  await crew.build('B', {})
  await crew.review('B')
  expect(await crew.answer('approval', 'yes')).toContain('has changed no file')
  await crew.ended('B')
  expect(crew.committed()).toEqual(['docs/delivered.json'])
})

test('with no test at all, a ticket is unverified and does not land by itself', async () => {
  const crew = await ticketCrew({ A: {} }, { config: { commands: {} } })
  const waiting = crew.run('start', '--autonomous', '--wait')
  await crew.build('A')
  expect([(await waiting).code, (await crew.json('asks'))[0].kind, crew.landed()]).toEqual([1, 'unverified', []])
})

test("another ticket's check does not verify one that has no test", async () => {
  const crew = await ticketCrew({ A: { check: 'true' }, B: { needs: 'A' } }, { config: { commands: {} } })
  await crew.start()
  await crew.deliver('A')
  await crew.build('B')
  expect((await crew.asked('unverified')).task).toBe('B')
})

test.each([
  ['tests fail', { 'src/A.js': 'broken\n' }, 'something is broken'],
  ['set-up fails', { 'deps.txt': 'unknown\n' }, '### setup'],
])('%s although every role said pass: no landing', async (_, files, why) => {
  const config = { commands: { setup: '! grep unknown deps.txt', test: 'sh test.sh' } }
  const crew = await ticketCrew({ A: {} }, { flow: NO_RETURNS, config })
  await crew.start()
  await crew.build('A', files)
  await crew.review('A')
  expect([(await crew.asked('failed')).text, crew.landed()]).toEqual([expect.stringContaining(why), []])
})

test('a conflict that leaves no markers voids the verdict too, and what it deletes is held to the scope', async () => {
  const crew = await ticketCrew({ A: {}, B: { scope: ['lib/b.js'] } }, { flow: NO_RETURNS })
  await crew.start()
  await crew.build('A', { 'logo.png': '\0A' })
  await crew.build('B', { 'lib/b.js': 'B\n' })
  crew.commit({ 'logo.png': '\0mine' })
  await crew.review('A')
  await crew.opened('A.build.2')
  expect(fingerprintOf(crew.task('A').changes)).not.toBe(crew.task('A').reports.review.fingerprint)
  crew.commit({ lib: 'a file\n' })
  await crew.review('B')
  await crew.opened('B.build.2')
  expect([crew.landed(), crew.task('B').changes.lib]).toMatchObject([[], { after: null, outside: true }])
})
