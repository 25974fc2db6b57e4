// `task undo` reverts a landed task through the checks, with no role.
import { expect, test } from 'vitest'
import { ticketCrew } from '../lanes/crew.ts'
import { CART, lines, shop } from './crew.ts'

const DIRECT = `steps:
  - { name: build, role: dev }
  - { name: check, action: check }
  - { name: land, action: land }
`

async function withLanded(changes, options = {}) {
  const crew = await shop({ flow: DIRECT, ...options })
  for (const files of changes) {
    const id = await crew.add()
    await crew.build(`${id}.build.1`, files)
    await crew.ended(id)
  }
  return crew
}

test('a task is undone under later work, once, and an undo of the undo brings it back', async () => {
  const list = lines(12)
  const crew = await withLanded([{ 'src/list.txt': `first\n${list}`, 'src/big.js': lines(300) }], {
    files: { 'src/list.txt': list },
  })
  crew.sh('git mv src/list.txt src/moved.txt; echo last >> src/moved.txt; git commit -qam Mine')
  // Neither approvals nor a crew that cannot run hold it up.
  crew.configure({ delivery: { mode: 'supervised' } })
  crew.git('commit', '-qam', 'Hand the roles to agents')

  expect(await crew.ok('task', 'undo', 'task-1')).toMatch(/TASK-1 is undone by \w{7}\./)
  expect([crew.read('src/moved.txt'), crew.exists('src/big.js'), crew.dirty()]).toEqual([`${list}last\n`, false, []])
  expect(crew.git('log', '-1', '--format=%B')).toMatch(
    new RegExp(
      `^Revert "Add a cart"\n\nUndoes TASK-1.\n\nThis reverts commit ${crew.task().commits[0]}.\n\nProof:\n- Checks run: test`,
    ),
  )
  expect([crew.state().launched, crew.events('ask.raised')]).toEqual([false, []])
  expect(await crew.ok('verify')).toContain('The delivery is verified')
  const again = await crew.run('task', 'undo', 'TASK-1')
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('TASK-2 has undone TASK-1 already') })
  await crew.add('Build on it', '--needs', 'TASK-1')
  expect(crew.task('TASK-3').status).toBe('skipped')

  expect(await crew.ok('task', 'undo', 'TASK-2')).toContain('TASK-1 is back.')
  expect([crew.read('src/moved.txt'), crew.read('src/big.js')]).toEqual([`first\n${list}last\n`, lines(300)])
  const tasks = await crew.json('task', 'list')
  expect(tasks.map(({ state, undone_by }) => [state, undone_by])).toEqual([
    ['done', null],
    ['done', 'TASK-4'],
    ['waiting', null],
    ['done', null],
  ])
})

test('a conflict and a red check each commit nothing, and say why', async () => {
  const crew = await withLanded([{ 'src/shop.js': 'one\n' }, { 'src/shop.js': 'two\n' }, CART])
  crew.sh('echo "test -e src/cart.js || { echo FAIL: no cart; exit 1; }" >> test.sh; git commit -qam "Need the cart"')
  const head = crew.git('rev-parse', 'HEAD')
  const conflict = await crew.run('task', 'undo', 'TASK-1')
  expect(conflict).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/- src\/shop.js\n.*\n- \w+ Add a cart \(TASK-2\)/),
  })
  const red = await crew.run('task', 'undo', 'TASK-3')
  expect(red).toMatchObject({ code: 1, stdout: expect.stringMatching(/TASK-3 is not undone.*FAIL: no cart/s) })
  expect([crew.git('rev-parse', 'HEAD'), crew.dirty(), crew.state().asks]).toEqual([head, [], {}])
  expect((await crew.run('task', 'undo', 'TASK-4')).stderr).toContain('has landed no commit')

  // The user reverts the later task by hand, and rewrites the commits of the earlier one.
  crew.sh(`git revert --no-edit ${crew.task('TASK-2').commits[0]}`)
  crew.sh('GIT_COMMITTER_DATE=2001-01-01T00:00:00Z git rebase -q --force-rebase HEAD~5')
  expect(await crew.ok('task', 'undo', 'TASK-2')).toContain('reverted already')
  await crew.ok('task', 'undo', 'TASK-1')
  expect(crew.read('src/shop.js')).toBe('export const open = true\n')
  await crew.ok('task', 'retry', 'TASK-4')
  await crew.ended('TASK-4')
  expect([crew.task('TASK-4').commits, crew.task().undoneBy]).toEqual([[], 'TASK-7'])
})

test('a ticket leaves the ledger with its own check, and returns with the same entry', async () => {
  const flow = DIRECT.replace('dev', 'builder')
  const crew = await ticketCrew(
    { A: { check: 'test -e src/A.js' }, B: { needs: ['A'], check: 'true' } },
    { flow, config: { commands: {} } },
  )
  await crew.start()
  for (const id of ['A', 'B']) await crew.build(id)
  await crew.ended('B')
  const [a, b] = crew.ledger()

  expect(await crew.run('task', 'undo', 'A')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('not undone yet'),
  })
  await crew.answer('unverified', 'yes')
  await crew.ended('TASK-1')
  expect([crew.ledger(), crew.committed(), crew.dirty()]).toEqual([[b], ['docs/delivered.json', 'src/A.js'], []])
  expect(await crew.ok('start', '--dry-run')).toContain('Build A')

  await crew.run('task', 'undo', 'TASK-1')
  await crew.answer('unverified', 'yes')
  await crew.ended('TASK-2')
  expect(crew.ledger()).toEqual([b, a])
  await crew.ok('verify')
})
