// Steps that add tasks, and flows that start by themselves, through the commands.
import { expect, test } from 'vitest'
import { ticketCrew } from '../lanes/crew.ts'
import { manualCrew } from '../support/project.ts'
import { flows, NOTE, SCAN } from './files.ts'

const EPIC = `steps:
  - { name: split, role: dev, spawns: { flow: default } }
  - { name: join, role: teamlead }
`

async function reportTasks(crew, run, text) {
  await crew.opened(run)
  return crew.exec('agentcrew', ['report', run, '--verdict=pass', '--tasks-file=-'], { input: text })
}

test("a parent's own changes stay out of the lane while its child lands, and it goes on with the child's result", async () => {
  const crew = await manualCrew({ files: flows({ epic: EPIC }) })
  await crew.add('Add a shop', '--flow=epic')
  const first = await crew.workspace('TASK-1.split.1')
  first.write('src/plan.txt', 'plan\n')
  crew.write('../tasks.yaml', '\uFEFF- title: Add a cart\r\n  tags: small\r\n')
  await crew.report('TASK-1.split.1', 'pass', '--tasks-file=../tasks.yaml')
  const child = await crew.workspace('TASK-2.build.1')
  expect([child.dir, child.exists('src/plan.txt')]).toEqual([first.dir, false])
  expect(await crew.ok('status')).toContain('waiting for TASK-2')
  child.write('src/cart.js', 'cart\n')
  crew.write('../result.md', 'The cart is built.')
  await crew.report('TASK-2.build.1', 'pass', '--body-file=../result.md')
  await crew.approve(1, 'TASK-2')
  const last = await crew.workspace('TASK-1.join.1')
  expect([crew.committed(), last.read('src/plan.txt'), last.read('src/cart.js')]).toEqual([
    ['src/cart.js'],
    'plan\n',
    'cart\n',
  ])
  const path = '.agent-crew/.inbox/TASK-1/runs/TASK-1.join.1.md'
  await crew.until('the assignment', () => crew.exists(path))
  expect(crew.read(path)).toMatch(/Its part TASK-2 \(done\): Add a cart\n.*result-v1\.md.*> The cart is built\./s)
})

test('a parent in a worktree frees its lane, and goes on from what its child has landed', async () => {
  const epic = `workspace: worktree\n${EPIC.replace('dev', 'builder').replace('teamlead', 'reviewer')}`
  const crew = await ticketCrew({ A: { flow: 'epic' } }, { files: flows({ epic }) })
  await crew.start('--lanes=1')
  expect(await reportTasks(crew, 'A.split.1', '[{ "title": "Add a cart" }]')).toMatchObject({ code: 0 })
  await crew.deliver('TASK-1')
  await crew.opened('A.join.1')
  expect(crew.get('A', 'src/TASK-1.js')).toBe('TASK-1\n')
})

test.each([
  ['- titel: A', '-:1: [0].titel is an unknown key. Did you mean "title"?'],
  ['title: A', 'must be a list of tasks'],
  ['- { title: A, check: rm -r . }', 'check is an unknown key'],
])('the tasks %j are refused, and the run stays open', async (text, message) => {
  const crew = await manualCrew({ files: flows({ epic: EPIC }) })
  await crew.add('Add a shop', '--flow=epic')
  expect(await reportTasks(crew, 'TASK-1.split.1', text)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
  expect(await crew.json('task', 'list')).toMatchObject([{ runs: [{ id: 'TASK-1.split.1' }] }])
})

test('the timer takes the next turn, and status shows the trigger', async () => {
  const crew = await manualCrew({ files: flows({ scan: SCAN, note: NOTE }) })
  expect(await crew.ok('status')).toContain('The trigger of scan is off.')
  expect(await crew.ok('trigger', 'on')).toContain('Started TURN-1: scan, by qa.')
  expect(await crew.run('trigger', 'now')).toMatchObject({ code: 2, stderr: expect.stringContaining('TURN-1 to end') })
  await crew.report('TURN-1.scan.1')
  expect((await crew.status()).triggers).toMatchObject([{ on: true, every_seconds: 7200, next_role: 'dev' }])
  await crew.until('the timer to keep watch', () => crew.holder('timer'))
  await crew.tickAhead(7_200_000)
  await crew.report('TURN-2.scan.1')
  await crew.ok('trigger', 'off')
  await crew.until('the timer to end', () => !crew.holder('timer'))
  expect(await crew.json('trigger', 'now')).toMatchObject({ started: ['TURN-3'], triggers: [{ on: false }] })
})
