// A task that is given up leaves the checkout for refs/agentcrew/, and a retry brings it back.
import { expect, test } from 'vitest'
import { CART, lines, PAUSE, shop } from './crew.ts'

const LIST = lines(12)

async function cancelled(changes = { ...CART, 'src/list.txt': `first\n${LIST}` }) {
  const crew = await shop({ files: { 'src/list.txt': LIST } })
  await crew.built(changes)
  expect(await crew.ok('task', 'cancel', 'TASK-1')).toContain('saved as refs/agentcrew/TASK-1')
  return crew
}

test('cancel frees the checkout for the next task, and the retry lands after it', async () => {
  const crew = await cancelled()
  expect([crew.dirty(), crew.committed('refs/agentcrew/TASK-1')]).toEqual([[], ['src/cart.js', 'src/list.txt']])
  await crew.built({ 'src/other.js': 'other\n' })
  expect(await crew.ok('task', 'retry', 'TASK-1')).toContain('the checkout, which TASK-2 holds')
  await crew.lands(1, 'TASK-2')
  await crew.lands(2)
  expect([crew.committed(), crew.dirty()]).toEqual([['src/cart.js', 'src/list.txt'], []])
  expect(crew.git('for-each-ref', 'refs/agentcrew')).toBe('')
})

test('a retry merges with what was committed meanwhile, and keeps its mode and line ends', async () => {
  const crew = await cancelled()
  crew.sh('echo "* text eol=crlf" > .gitattributes')
  crew.sh('echo last >> src/list.txt; chmod +x src/list.txt; git add -A; git commit -qm Mine')
  await crew.ok('task', 'retry', 'TASK-1')
  await crew.lands(2)
  expect(crew.git('show', 'HEAD:src/list.txt')).toBe(`first\n${LIST}last`)
  expect(crew.git('ls-tree', 'HEAD', 'src/list.txt')).toMatch(/^100755/)
})

test.each([
  ['an edit of the same lines', 'src/list.txt', 'git checkout src/list.txt'],
  ['a file of the same name', 'new/cart.js', 'rm -r new'],
  ['an ignored file of the same name', 'new/cart.js', 'rm -r new .gitignore', 'new\n'],
  ['a folder in the place of a file', 'new/cart.js/mine.txt', 'rm -r new'],
  ['a file in the place of a folder', 'new', 'rm new'],
])("a retry that meets the user's work, %s, touches nothing and asks", async (_, path, cure, ignored = undefined) => {
  const crew = await cancelled({ 'new/cart.js': 'cart\n', 'src/list.txt': `first\n${LIST}` })
  crew.write(path, `mine\n${LIST}`)
  if (ignored) crew.write('.gitignore', ignored)
  const before = crew.dirty()
  await crew.ok('task', 'retry', 'TASK-1')
  expect((await crew.asked('workspace')).text).toContain('git show refs/agentcrew/TASK-1')
  expect([crew.read(path), crew.dirty()]).toEqual([`mine\n${LIST}`, before])
  crew.sh(cure)
  await crew.answer('workspace', 'yes')
  await crew.opened('TASK-1.review.2')
  expect(crew.read('new/cart.js')).toBe('cart\n')
})

test('a no to a conflict keeps both sides', async () => {
  const crew = await cancelled()
  crew.write('src/cart.js', 'mine\n')
  await crew.ok('task', 'retry', 'TASK-1')
  await crew.answer('workspace', 'no')
  await crew.shelved()
  expect([crew.read('src/cart.js'), crew.git('show', 'refs/agentcrew/TASK-1:src/cart.js')]).toEqual(['mine\n', 'cart'])
})

test('cancel leaves, and names, what the user has edited and what nobody has claimed', async () => {
  const crew = await shop()
  await crew.builtBy('echo cart > src/cart.js; echo b > src/b.js', ['.'])
  await crew.opened('TASK-1.review.1')
  crew.sh('echo mine >> src/cart.js')
  await crew.report('TASK-1.review.1', 'fail')
  crew.write('mine.txt', 'mine\n')
  const said = await crew.ok('task', 'cancel', 'TASK-1')
  expect(said).toContain('Left in the checkout: src/cart.js, mine.txt')
  expect([crew.read('src/cart.js'), crew.exists('src/b.js')]).toEqual(['cart\nmine\n', false])
})

test('cancel does not bring back a file whose deletion the user has committed, or put one over their folder', async () => {
  const crew = await shop({ files: { one: 'one\n', two: 'two\n' } })
  await crew.builtBy('rm one two', ['.'])
  await crew.opened('TASK-1.review.1')
  crew.sh('git commit -qm Mine one; mkdir two; echo mine > two/mine.txt')
  await crew.ok('task', 'cancel', 'TASK-1')
  expect([crew.exists('one'), crew.read('two/mine.txt')]).toEqual([false, 'mine\n'])
})

test('a report crosses a cancel: it is refused, also after the retry', async () => {
  const crew = await shop()
  await crew.add()
  crew.write('src/cart.js', 'cart\n')
  expect(await crew.ok('task', 'cancel', 'TASK-1')).toContain('Left in the checkout: src/cart.js')
  await crew.ok('task', 'retry', 'TASK-1')
  await crew.opened('TASK-1.build.2')
  const stale = await crew.run('report', 'TASK-1.build.1', '--verdict', 'pass', '--file', 'src')
  expect(stale).toMatchObject({ code: 2, stderr: expect.stringContaining('is over') })
  expect(crew.events('run.complete')).toEqual([])
})

test('two reports on one run at once: one counts', async () => {
  const crew = await shop()
  await crew.add()
  crew.write('src/cart.js', 'cart\n')
  const both = await Promise.all([1, 2].map(() => crew.run('report', 'TASK-1.build.1', '--verdict=pass', '--file=src')))
  expect(both.map(({ code }) => code).sort()).toEqual([0, 2])
})

test('a cancel while the hooks run lands nothing', async () => {
  const crew = await shop()
  crew.hook('pre-commit', PAUSE)
  await crew.built()
  await crew.approve()
  await crew.whilePaused(() => crew.ok('task', 'cancel', 'TASK-1'))
  expect([crew.landed(), crew.dirty()]).toEqual([[], []])
  await crew.ok('task', 'retry', 'TASK-1')
  await crew.ended()
  expect(crew.committed()).toEqual(['src/cart.js'])
})
