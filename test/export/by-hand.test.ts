import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { identityEnv } from '../../src/system/identity.ts'
import { ticket, ticketCrew } from '../lanes/crew.ts'
import { INBOX, manualCrew } from '../support/project.ts'

const ROWS = '## Acceptance\n- [ ] It holds items\n'
const ends = (code, text) => ({ code, stdout: '', stderr: expect.stringMatching(text) })

/** What an assistant has: the CLI, and the workspace that an assignment names. */
function assistant(crew) {
  return {
    async take(id, step) {
      if (step) await crew.ok('start', '--detach', '--until', step, '--', id)
      return crew.json('assignment', '--wait', id)
    },
    report: ({ run, workspace }, body, ...flags) =>
      crew.exec('agentcrew', ['report', run, '--verdict', 'pass', '--body-file', '-', ...flags], {
        cwd: workspace,
        input: body,
      }),
    async stands(id, step) {
      if (step) await crew.ok('start', '--detach', '--until', step, '--', id)
      const { code, stderr } = await crew.run('assignment', '--wait', id)
      expect(code).toBe(1)
      return stderr
    },
  }
}

test("a ticket's single steps are done by hand in a lane, from start to landing, past the same gates", async () => {
  const crew = await ticketCrew({ A: { body: ROWS, scope: ['src/**'] } }, { flow: null })
  const { take, report, stands } = assistant(crew)

  const plan = await take('A', 'plan')
  expect(plan).toMatchObject({ run: 'A.plan.1', role: 'architect', workspace: crew.tree('A') })
  expect(plan.prompt).toContain('# You are the architect')
  await report(plan, 'Add src/cart.js.')
  expect(await stands('A')).toMatch(/A +waiting for `agentcrew start`, after plan/)

  const build = await take('A', 'build')
  expect(build.assignment).toContain('Add src/cart.js.')
  crew.put('A', { 'src/cart.js': 'broken\n', 'notes.md': 'Built.\n' })
  const fromNotes = ['-C', build.workspace, 'report', build.run, '--verdict', 'pass', '--body-file']
  expect(await crew.run(...fromNotes, 'notes.md')).toMatchObject(ends(2, /notes\.md lies in the lane of A/))
  crew.sh(`mv notes.md '${build.body_file}'`, 'A')
  await crew.ok(...fromNotes, build.body_file)
  expect(await stands('A')).toContain('after build')

  const again = await take('A', 'check')
  expect(again.run).toBe('A.build.2')
  expect(again.assignment).toContain('FAIL: something is broken')
  crew.put('A', { 'src/cart.js': 'cart\n' })
  await report(again, 'Mended.')
  expect(await stands('A')).toContain('after check')

  const review = await take('A', 'review')
  expect(review.assignment).toContain('+cart')
  expect(await report(review, 'Good.')).toMatchObject(ends(2, /It holds items/))
  expect(await crew.run('report', review.run, '--verdict=fail')).toMatchObject(ends(2, /needs a reason/))
  await report(review, 'Good.', '--met', 'src/cart.js:1')
  expect(await stands('A')).toContain('after review')

  const [, ask] = /agentcrew answer (ASK-\d+)/.exec(await stands('A', 'land'))
  expect(crew.landed()).toEqual([])
  await crew.ok('answer', ask, 'yes')
  expect(await stands('A')).toMatch(/A +done \(\w{7}\)/)
  expect(crew.committed()).toEqual(['docs/delivered.json', 'docs/plans/A.md', 'src/cart.js'])
})

test("the default crew's steps are done by hand in a lane too, and the user's own change stays out of it", async () => {
  const crew = await manualCrew({ files: ticket('A', { body: ROWS }), config: { documents: { folder: 'docs/prd' } } })
  const { take, report, stands } = assistant(crew)
  const build = await take('A', 'build')
  expect(build.workspace).toBe(`${crew.dir}-lane-1`)
  expect(build.assignment).toContain(`What you change in ${crew.dir} is no part of the task`)
  crew.folder(build.workspace).write('src/cart.js', 'cart\n')
  crew.write('todo.txt', 'Mine.\n')
  await report(build, 'Built.')
  expect(await stands('A', 'check')).toContain('after check')
  await report(await take('A', 'review'), 'Good.', '--met', 'src/cart.js:1')
  await report(await take('A', 'qa'), 'It works.', '--met', 'I added one')
  await crew.ok('answer', /ASK-\d+/.exec(await stands('A', 'land'))[0], 'yes')
  await stands('A')
  expect(crew.committed()).toEqual(['docs/delivered.json', 'src/cart.js'])
  expect(crew.git('status', '--porcelain')).toBe('?? todo.txt')
})

test('the only open run is printed with its prompt as it is now, by any of its names', async () => {
  const crew = await manualCrew({ config: { delivery: { lanes: 1 } } })
  expect(await crew.run('assignment', '--wait')).toMatchObject(ends(1, /No task is open/))
  crew.write('.agent-crew/agents/dev/CLAUDE.md', 'My own dev.\n')
  await crew.add('Add a cart')
  await crew.add('Add a till')
  const text = await crew.ok('assignment', '--wait')
  expect(text).toMatch(/My own dev\..*outside the crew.*\nRun: TASK-1\.build\.1\nRole: dev\n# TASK-1: Add a cart/s)
  expect(text).toContain('`agentcrew report TASK-1.build.1 --verdict pass')
  rmSync(join(crew.dir, INBOX, 'TASK-1/runs/TASK-1.build.1.md'))
  for (const id of ['task-1', 'task-1.build.1']) expect(await crew.ok('assignment', id)).toBe(text)
  expect(await crew.ok('assignment', '--no-prompt')).toBe(text.slice(text.indexOf('Run: TASK-1')))
  // Only the one who waits could free the lane.
  expect(await crew.run('assignment', '--wait', 'TASK-2')).toMatchObject(ends(1, /waiting for a .*lane/))
  expect(await crew.run('assignment', '1')).toMatchObject(ends(2, /Did you mean TASK-1\?/))
  expect(await crew.run('assignment', 'TASK-1.qa.1')).toMatchObject(ends(2, /There is no run TASK-1\.qa\.1/))
  const asRole = await crew.exec('agentcrew', ['assignment'], { env: identityEnv(crew.dir, 'qa') })
  expect(asRole).toMatchObject(ends(2, /Only the user/))
  await crew.build('TASK-1.build.1', { 'src/cart.js': 'cart\n' })
  expect(await crew.run('assignment', 'TASK-1.build.1')).toMatchObject(ends(2, /is over/))
})

test('of several open runs none is guessed at', async () => {
  const crew = await ticketCrew({ A: {}, B: {} })
  await crew.start()
  for (const id of ['A', 'B']) await crew.opened(`${id}.build.1`)
  expect(await crew.run('assignment')).toMatchObject(ends(2, /A\.build\.1 +builder +Build A\n +B\.build\.1/))
  expect(await crew.json('assignment', 'B')).toMatchObject({ run: 'B.build.1', workspace: crew.tree('B') })
})

test('while a check runs, only --wait waits for the run after it', async () => {
  const test = 'until [ ! -e src/cart.js ] || [ -e "$HOME/go" ]; do sleep 0.1; done'
  const crew = await manualCrew({ config: { commands: { test } } })
  await crew.add()
  await crew.build('TASK-1.build.1', { 'src/cart.js': 'cart\n' })
  const waiting = crew.json('assignment', '--wait')
  expect(await crew.run('assignment')).toMatchObject(ends(1, /running at check.*--wait waits for it/s))
  crew.write('../home/go', '')
  expect(await waiting).toMatchObject({ run: 'TASK-1.review.1', role: 'teamlead' })
})

test('a change by hand that leaves its scope does not land unasked, even in autonomous mode', async () => {
  const crew = await ticketCrew({ A: { scope: ['src/**'] } })
  const { take, stands } = assistant(crew)
  await crew.start()
  const build = await take('A')
  crew.put('A', { 'src/cart.js': 'cart\n', 'notes.md': 'Meant to land.\n' })
  await crew.ok('-C', build.workspace, 'report', build.run, '--verdict=pass', '--body-file=notes.md', '--file=notes.md')
  expect(await stands('A')).toMatch(/held for you.*not allowed to change:\s+- notes\.md/s)
  expect(crew.landed()).toEqual([])
})

test('a task that waits for its parts gives their runs, and then its own', async () => {
  const flows = {
    '.agent-crew/flows/split.yaml': `workspace: none
steps:
  - { name: cut, role: teamlead, spawns: { flow: part } }
  - { name: merge, role: teamlead }
`,
    '.agent-crew/flows/part.yaml': 'workspace: none\nsteps: [{ name: look, role: qa }]\n',
  }
  const crew = await manualCrew({ files: flows })
  const { take, report } = assistant(crew)
  const id = await crew.add('Survey the shop', '--flow', 'split')
  crew.write('../parts.yaml', '- { key: till, title: Look at the till, body: All of it. }\n')
  await report(await take(id), 'One part.', '--tasks-file', '../parts.yaml')
  const part = await take(id)
  expect(part).toMatchObject({ step: 'look', role: 'qa' })
  await report(part, 'It is fine.')
  expect(await take(id)).toMatchObject({ run: `${id}.merge.1` })
})

test('a PRD is planned by hand, and a plan with mistakes comes back', async () => {
  const crew = await ticketCrew({}, { files: { 'PRD.md': '# A shop\nIt has a cart.\n' } })
  const { take, report, stands } = assistant(crew)
  const { id } = await crew.json('plan', '--detach')
  const first = await take(id)
  const module = 'docs/prd/01-shop'
  const lane = crew.folder(first.workspace)
  const write = (fields) =>
    lane.write(`${module}/tickets/CART-1-add.md`, Object.values(ticket('CART-1', { scope: ['src'], ...fields }))[0])
  lane.write(`${module}/README.md`, '# Shop\n')
  write({})
  await report(first, 'One ticket.')
  const second = await take(id)
  expect(second).toMatchObject({ run: `${id}.breakdown.2`, assignment: expect.stringContaining('Address this first') })
  write({ body: ROWS })
  await report(second, 'One ticket.')
  expect(await stands(id)).toMatch(/PLAN-1 +done/)
  expect(crew.read(`${module}/tickets/CART-1-add.md`)).toContain(ROWS)
})

test("a report may be read from its step's own output, also where that is named after the title", async () => {
  const flow = 'workspace: worktree\nsteps:\n  - { name: build, role: builder, output: "docs/{task}-{title}.md" }\n'
  const crew = await ticketCrew({ A: {} }, { flow })
  const { run, workspace } = await assistant(crew).take('A', 'build')
  crew.put('A', { 'docs/A-build-a.md': 'The plan.\n' })
  await crew.ok('-C', workspace, 'report', run, '--verdict', 'pass', '--body-file', 'docs/A-build-a.md')
  expect(crew.artifact('build-v1.md', 'A')).toBe('The plan.\n')
})
