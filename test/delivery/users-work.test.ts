// The user shares the checkout. Their work is never destroyed, and never swept into a commit.
import { expect, test } from 'vitest'
import { CART, lines, PAUSE, shop } from './crew.ts'

test('the user has staged, unstaged and untracked changes of their own', async () => {
  const crew = await shop({ files: { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' } })
  crew.sh('echo stashed >> a.txt; git stash -q; echo staged >> a.txt; git add a.txt; echo more >> a.txt')
  crew.sh('echo unstaged >> b.txt; git rm -q c.txt; echo new > new.txt; echo soon > soon.txt; git add -N soon.txt')
  const mine = () => [crew.dirty(), crew.git('diff'), crew.git('diff', '--cached'), crew.git('stash', 'list')]
  const before = mine()
  await crew.built()
  await crew.lands()
  expect(crew.committed()).toEqual(['src/cart.js'])
  expect(mine()).toEqual(before)
})

test.each([
  ['before the task', 'echo mine >> src/shop.js', ''],
  ['in the index alone', 'echo mine >> src/shop.js; git add src; git show HEAD:src/shop.js > src/shop.js', ''],
  [
    'in a commit during review',
    '',
    'cp src/shop.js ../s; echo mine > src/shop.js; git commit -qam Mine; cp ../s src/shop.js',
  ],
])('a path that the user also changed, %s, needs their yes', async (_, before, during) => {
  const crew = await shop()
  crew.sh(before)
  await crew.builtBy('echo crew >> src/shop.js', ['src/shop.js'])
  await crew.opened('TASK-1.review.1')
  crew.sh(during)
  await crew.approve()
  await crew.asked('approval')
  expect(crew.landed()).toEqual([])
  expect(await crew.answer('approval', 'yes')).toMatch(/outside the task.*\n- src\/shop\.js/)
  await crew.ended()
  expect(crew.dirty()).toEqual([])
})

test.each([
  ['overwrites their edit', 'src/shop.js', 'echo crew > src/shop.js'],
  ['takes their edit back', 'src/shop.js', 'git show HEAD:src/shop.js > src/shop.js'],
  ['deletes their untracked file', 'notes.txt', 'rm notes.txt'],
])('a role %s: the user is asked, and a no brings it back', async (_, path, script) => {
  const crew = await shop()
  crew.write(path, 'mine\n')
  await crew.builtBy(script, [path])
  await crew.approve()
  const [, object] = /`git show (\w+)`/.exec(await crew.answer('approval', 'no'))
  expect(crew.git('show', object)).toBe('mine')
  await crew.shelved()
  expect([crew.read(path), crew.landed()]).toEqual(['mine\n', []])
})

test('the user edits a file of the task between check and land: it is approved, checked and judged again', async () => {
  const crew = await shop()
  await crew.built()
  crew.write('src/cart.js', 'cart, and mine\n')
  await crew.approve()
  await crew.answer('approval', 'yes')
  await crew.opened('TASK-1.review.2')
  expect(crew.artifact('land-v2.md')).toContain('not the one that passed review')
  expect(crew.artifact('check-v2.md')).toContain('passed')
  await crew.lands(2)
  expect(crew.git('show', 'HEAD:src/cart.js')).toBe('cart, and mine')
})

test('the user commits between check and land: the new tree is checked, and not judged again', async () => {
  const crew = await shop({ config: { commands: { test: 'echo ran >> ../runs' } } })
  await crew.built()
  crew.sh('echo mine > mine.txt; git add mine.txt; git commit -qm Mine')
  await crew.lands()
  expect(crew.git('log', '-2', '--format=%s')).toBe('Add a cart\nMine')
  expect([crew.committed(), crew.noted('runs').length]).toEqual([['src/cart.js'], 2])
  expect(crew.events('tree.checked').at(-1).checked.tree).toBe(crew.git('rev-parse', 'HEAD^{tree}'))
})

test('the user commits what breaks the tests between check and land: nothing lands', async () => {
  const crew = await shop()
  await crew.built()
  crew.sh('echo broken > src/mine.js; git add src/mine.js; git commit -qm Mine')
  await crew.approve()
  await crew.opened('TASK-1.build.2')
  expect(crew.artifact('land-v1.md')).toContain('FAIL: something is broken')
  expect(crew.landed()).toEqual([])
})

test('the user commits the change themselves: the task ends with no second commit', async () => {
  const crew = await shop({ files: { 'old.txt': lines(3) } })
  await crew.builtBy('echo crew >> src/shop.js; rm old.txt', ['.'])
  await crew.opened('TASK-1.review.1')
  crew.git('commit', '-qam', 'Mine')
  await crew.lands()
  expect([crew.artifact('land-v1.md'), crew.landed()]).toEqual(['The branch has this change already.\n', []])
})

test.each([
  ['commits', 'git commit -q --allow-empty --no-verify -m Mine', 'main'],
  ['switches branches', 'git switch -qc topic', 'topic'],
])('the user %s while the commit is being made', async (_, script, branch) => {
  const crew = await shop()
  crew.hook('pre-commit', PAUSE)
  await crew.built()
  await crew.approve()
  let tip = ''
  await crew.whilePaused(() => {
    crew.sh(script)
    tip = crew.git('rev-parse', 'HEAD')
  })
  await crew.ended()
  expect(crew.git('log', '--all', '--grep=Crew-Task', '--format=%D %P')).toBe(`HEAD -> ${branch} ${tip}`)
  expect(crew.dirty()).toEqual([])
})

test('the user holds the index lock when the commit has been made: one commit, and the index is mended', async () => {
  const crew = await shop()
  await crew.built(CART)
  crew.write('.git/index.lock', '')
  await crew.approve()
  await crew.asked('workspace')
  expect((await crew.run('task', 'cancel', 'TASK-1')).stderr).toContain('too late')
  crew.remove('.git/index.lock')
  await crew.answer('workspace', 'yes')
  await crew.ended()
  expect([crew.landed(), crew.dirty()]).toEqual([['Add a cart'], []])
})
