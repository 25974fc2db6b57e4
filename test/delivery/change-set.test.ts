// What belongs to a task, and what needs the user's yes.
import { expect, test } from 'vitest'
import { CART, lines, shop } from './crew.ts'

test('report asks once about files that nobody claimed, which then stay uncommitted and are named', async () => {
  const crew = await shop()
  await crew.add()
  crew.sh('echo cart > src/cart.js; echo mine > mine.txt; echo note > .agent-crew/knowledge/note.md')
  const first = await crew.run('report', 'TASK-1.build.1', '--verdict', 'pass')
  expect(first).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('them:\n- mine.txt\n- src/cart.js\nReport again'),
  })
  const second = await crew.exec('agentcrew', ['report', 'TASK-1.build.1', '--verdict=pass', '--file=cart.js'], {
    cwd: `${crew.dir}/src`,
  })
  expect(second.code).toBe(0)
  await crew.lands()
  expect(crew.committed()).toEqual(['src/cart.js'])
  expect(crew.artifact('land-v1.md')).toContain('left uncommitted:\n- mine.txt\n')
})

test('a task whose files were never claimed does not end as done in silence', async () => {
  const crew = await shop()
  await crew.add()
  crew.write('src/cart.js', 'cart\n')
  await crew.run('report', 'TASK-1.build.1', '--verdict', 'pass')
  await crew.report('TASK-1.build.1')
  await crew.approve()
  expect(await crew.answer('approval', 'Claim it')).toMatch(/no commit[\s\S]*- src\/cart\.js/)

  await crew.report('TASK-1.build.2', 'pass', '--file=src/cart.js')
  await crew.approve(2)
  // Nothing shows that it was not the user who wrote it.
  await crew.answer('approval', 'yes')
  await crew.ended()
  expect(crew.committed()).toEqual(['src/cart.js'])
})

test('the test command or QA leaves files that git does not ignore', async () => {
  const crew = await shop({ config: { commands: { test: 'echo $$ >> coverage.txt' } } })
  await crew.built()
  crew.write('screenshot.png', 'png')
  await crew.report('TASK-1.review.1', 'fail')
  await crew.build('TASK-1.build.2', { 'src/cart.js': 'better\n' })
  await crew.lands(2)
  expect([crew.committed(), crew.dirty()]).toEqual([['src/cart.js'], ['?? coverage.txt', '?? screenshot.png']])
  expect(crew.events('ask.raised')).toEqual([])
})

test('a claimed file that every check rewrites goes back to the builder', async () => {
  const crew = await shop({ config: { commands: { test: 'echo $$ >> coverage.txt' } } })
  await crew.add()
  await crew.build('TASK-1.build.1', { ...CART, 'coverage.txt': '' })
  await crew.opened('TASK-1.build.2')
  expect(crew.artifact('check-v1.md')).toMatch(/change each time the checks run.*\n- coverage\.txt/)
})

test('a denied file is renamed into the scope', async () => {
  const crew = await shop({ files: { 'secrets/key.txt': lines(9) } })
  await crew.builtBy('mv secrets/key.txt src/key.txt', ['src/key.txt'], '--scope', 'src/**')
  await crew.approve()
  expect(await crew.answer('approval', 'no')).toMatch(/not allowed to change:\n- secrets\/key\.txt$/)
  await crew.shelved()
  expect([crew.landed(), crew.dirty()]).toEqual([[], []])
})

test('a denied file is renamed into the scope by a run that is then cancelled and retried', async () => {
  const crew = await shop({ files: { 'secrets/key.txt': lines(9), 'src/old.txt': 'old\n' } })
  await crew.builtBy('rm src/old.txt', ['src'], '--scope', 'src/**')
  await crew.report('TASK-1.review.1', 'fail')
  crew.sh('mv secrets/key.txt src/old.txt')
  await crew.ok('task', 'cancel', 'TASK-1')
  await crew.ok('task', 'retry', 'TASK-1')
  await crew.report('TASK-1.build.3')
  await crew.approve(2)
  expect((await crew.asked('approval')).text).toContain('- secrets/key.txt')
})

test('a yes for a file outside the scope is for that version alone', async () => {
  const crew = await shop()
  crew.hook('pre-commit', '! grep first package.json')
  await crew.built({ 'package.json': 'first\n' }, '--scope', 'src/**')
  await crew.approve()
  await crew.answer('approval', 'yes')
  await crew.build('TASK-1.build.2', { 'package.json': 'second\n' })
  await crew.approve(2)
  await crew.answer('approval', 'yes')
  await crew.ended()
  expect(crew.git('show', 'HEAD:package.json')).toBe('second')
})

test.each([
  [200, 40, true],
  [199, 0, false],
  [200, 41, false],
])('mass deletion: %i lines go and %i come, and it needs a yes: %s', async (deleted, added, isAsked) => {
  const crew = await shop({ files: { 'src/big.js': lines(deleted) } })
  await crew.built({ 'src/big.js': lines(added, 'new') })
  await crew.approve()
  if (isAsked) expect(await crew.answer('approval', 'yes')).toContain('delete 200 lines and add 40')
  await crew.ended()
  expect(crew.committed()).toEqual(['src/big.js'])
})

test('odd names, links, modes, deletions and a folder that becomes a file survive a cancel, and land', async () => {
  const names = ['a b', '-rf', '*', ':(top)x', '"q\'', 'two\nlines', 'tab\t\\', 'żółć 日本', '$(touch x)', '__proto__']
  const crew = await shop({ files: { 'gone.txt': 'gone\n', 'was/folder.txt': 'x\n', file: 'y\n' } })
  const tree = () => crew.sh('export GIT_INDEX_FILE=../index; git add -A; git write-tree').trim()
  await crew.add()
  for (const name of names) crew.write(name, name)
  crew.write('image.bin', Buffer.from([0, 255, 13, 10]))
  crew.sh('chmod +x test.sh; ln -s nowhere link; ln -s src folder-link; rm -r gone.txt was file')
  crew.sh('echo now a file > was; mkdir file; echo now a folder > file/inner')
  const built = tree()
  const claimed = [...names, 'image.bin', 'test.sh', 'link', 'folder-link', 'gone.txt', 'was', 'file/inner']
  await crew.report('TASK-1.build.1', 'pass', ...claimed.map((name) => `--file=${name}`))
  await crew.opened('TASK-1.review.1')
  await crew.ok('task', 'cancel', 'TASK-1')
  expect([crew.dirty(), crew.git('rev-parse', 'refs/agentcrew/TASK-1^{tree}')]).toEqual([[], built])
  await crew.ok('task', 'retry', 'TASK-1')
  await crew.lands(2)
  expect([crew.dirty(), crew.git('rev-parse', 'HEAD^{tree}')]).toEqual([[], built])
})

test("a claim of the whole checkout leaves out the crew's notes", async () => {
  const crew = await shop()
  await crew.builtBy('echo cart > src/cart.js; echo note > .agent-crew/knowledge/memory.md', ['.'])
  await crew.lands()
  expect(crew.committed()).toEqual(['src/cart.js'])
})
