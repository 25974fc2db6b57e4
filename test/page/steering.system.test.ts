import { expect, test } from 'vitest'
import { writeHistory } from '../bench/history.ts'
import { dial, plainServer } from '../sandbox/walls.ts'
import { CONFIG, manualCrew } from '../support/project.ts'
import { useBrowser } from './browser.ts'

const open = useBrowser()

const FLOW = `workspace: none
steps:
  - { name: draft, role: qa }
  - { name: sign-off, role: human, prompt: Is it right?, on_fail: { goto: draft, max: 2 } }
`
const signingCrew = () => manualCrew({ files: { '.agent-crew/flows/default.yaml': FLOW } })
const answers = (crew) => crew.events('ask.settled').map(({ answer }) => answer)

test('an ask comes first with its context, and is answered in words and then with a button', async () => {
  const crew = await signingCrew()
  const { page, sees, section, column, press, visit } = await open(crew, { hash: '#/board' })
  await crew.add('Name the shop')
  await crew.report('TASK-1.draft.1')
  await page.getByRole('link', { name: '1 needs you', exact: true }).click()
  await sees('Is it right?', section('Needs you'))
  await sees('draft passed', section('Needs you'))
  expect(await page.getByRole('heading', { level: 2 }).first().innerText()).toBe('Needs you')
  expect(await page.title()).toMatch(/^\(1\) /)

  const words = section('Needs you').getByRole('textbox')
  await words.fill('ok, but shorter')
  await press('Send back')
  await sees(/^That begins like a yes.* Press “Pass”, or give only what should change\.$/, page.getByRole('alert'))
  expect([await words.inputValue(), answers(crew)]).toEqual(['ok, but shorter', []])
  await words.fill('Make it shorter')
  await press('Fail')
  await sees('Name the shop', column('draft'))

  await crew.report('TASK-1.draft.2')
  await words.fill('Nice work')
  await press('Pass…')
  await sees('Nobody will read what you typed', page.getByRole('dialog'))
  await press('Pass')
  await sees('ASK-2 is answered with yes.', page.getByRole('status'))
  await sees('Nothing needs you.')
  await crew.ended()
  expect(answers(crew)).toEqual(['Make it shorter', 'yes'])
  await visit('#/tasks/TASK-9', 'There is no task TASK-9')
})

const TESTS = `const { test } = require('node:test')
for (let n = 0; n < 12; n++) test('lists item ' + n, () => {})
test('the total includes tax', () => require('assert').ok(!require('fs').existsSync('src/untaxed.js')))
`
const LANDS =
  'steps:\n  - { name: build, role: dev }\n  - { name: check, action: check }\n  - { name: land, action: land }\n'

test('a failed check shows its failing test, buttons send what was typed, and giving up is confirmed', async () => {
  const crew = await manualCrew({
    config: { commands: { test: 'node --test --test-reporter=tap' }, delivery: { mode: 'supervised' } },
    files: { 'shop.test.js': TESTS, '.agent-crew/flows/default.yaml': LANDS },
  })
  writeHistory(crew.dir, (commit) => commit((d) => d.raise({ kind: 'question', role: 'teamlead', text: 'In euros?' })))
  const { page, sees, section, press } = await open(crew)
  const words = section('Needs you').getByRole('textbox')
  await words.fill('And in pounds')
  await press('Yes')
  await sees('Nothing needs you.')

  await crew.add()
  await crew.build('TASK-1.build.1', { 'src/untaxed.js': 'a\n' })
  await sees(/not ok \d+ - the total includes tax/, section('Needs you').locator('.log'))
  expect(await section('Needs you').innerText()).not.toMatch(/lists item|###|~~~~/)
  await words.fill('no')
  await press('Try with guidance')
  await sees('A plain no would give TASK-1 up.', page.getByRole('alert'))
  await words.fill('Add the tax')
  await press('Try again')
  const lane = await crew.workspace('TASK-1.build.2')
  expect(crew.artifact('runs/TASK-1.build.2.md')).toContain('Add the tax')

  lane.git('mv', 'src/untaxed.js', 'src/taxed.js')
  await crew.report('TASK-1.build.2')
  await sees('land asked for approval', section('Needs you'))
  expect((await crew.run('task', 'show', 'TASK-1')).stdout).toContain('TASK-1.land.1: asked for approval')
  await press('Give up…')
  await press('Go back')
  await press('Give up…')
  expect(answers(crew)).toEqual(['Yes. And in pounds', 'Add the tax'])
  await press('Give up')
  await crew.ended('TASK-1', 'failed')
})

test('a double click answers one ask, and not the next one too', async () => {
  const crew = await signingCrew()
  const { page, sees } = await open(crew)
  for (const title of ['One', 'Two']) await crew.report(`${await crew.add(title)}.draft.1`)
  await sees('Two things need you.')
  await page.getByRole('button', { name: 'Pass' }).first().click()
  await sees('One thing needs you.')
  await page.getByRole('button', { name: 'Pass' }).dispatchEvent('click', { detail: 2 })
  await page.getByRole('button', { name: 'Fail' }).click()
  await sees('Nothing needs you.')
  expect(answers(crew)).toEqual(['yes', 'no'])
})

test('by keyboard alone a task is added, cancelled, retried with guidance and signed off', async () => {
  const crew = await signingCrew()
  const { page, sees, column, tabTo } = await open(crew)
  const { keyboard } = page
  const use = async (role, name) => {
    await tabTo(page.getByRole(role, { name, exact: true }))
    await keyboard.press('Enter')
  }
  await use('button', 'Skip to the content')
  await tabTo(page.getByRole('textbox', { name: 'A new task' }))
  await keyboard.type('Name the shop')
  await use('button', 'Add as task')
  await tabTo(column('draft').getByRole('link'))
  await keyboard.press('Enter')

  await use('button', 'Cancel task…')
  await keyboard.press('Escape')
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Cancel task…')
  await keyboard.press('Enter')
  await use('button', 'Cancel task')
  await crew.ended('TASK-1', 'cancelled')
  await use('button', 'Retry…')
  await keyboard.type('Keep it short')
  await use('button', 'Retry')
  await crew.report('TASK-1.draft.2')
  expect(crew.state().tasks['TASK-1'].guidance).toEqual(['Keep it short'])
  await use('button', 'Pass')
  await sees('done', page.locator('.byline'))
})

test('a trigger is switched on and off', async () => {
  const patrol = 'workspace: none\ntrigger: { every: 2h }\nsteps:\n  - { name: look, role: qa }\n'
  const crew = await manualCrew({ files: { '.agent-crew/flows/patrol.yaml': patrol } })
  const { sees, press } = await open(crew)
  await press('Switch on')
  await sees('Every 2h, next at')
  await press('Switch off')
  await sees('Every 2h, switched off')
  expect(crew.state().triggers.patrol.isOn).toBe(false)
})

test('what the sandbox has refused is allowed for good with a button, and listed with the task', async () => {
  const { port } = await plainServer('rows')
  const crew = await manualCrew({ config: { sandbox: {}, commands: { test: dial(port) } } })
  const { sees, section, press, visit } = await open(crew)
  await crew.add()
  await press(`Always allow ${port}`)
  await crew.opened('TASK-1.build.2')
  expect(crew.read(CONFIG)).toContain(`sandbox: {services: [${port}]}\n`)
  await visit('#/tasks/TASK-1', 'Refused')
  await sees(`a connection to localhost:${port}`, section('Refused'))
})
