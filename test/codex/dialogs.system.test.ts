// Codex's approval dialogs, in its pane and in the crew's queue.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { crewTool, onCodex, uncheckedCrew } from '../support/live.ts'

const escalated = (cmd) => ({
  tool: 'exec_command',
  input: { cmd, login: false, sandbox_permissions: 'require_escalated', justification: 'It is needed.' },
})

test('a dialog shows in the queue, holds mail back, and is settled from any terminal or in its pane', async () => {
  const crew = await uncheckedCrew({
    config: onCodex('dev'),
    parts: {
      async *mail({ text }) {
        if (text === 'Go') for (const name of ['one', 'two', 'three']) yield escalated(`mkdir ../${name}`)
        if (text === 'Once more') yield escalated('mkdir ../four')
      },
    },
  })
  const asked = (name) =>
    crew.until(`the ask for ${name}`, () => Object.values(crew.state().asks).find(({ text }) => text.includes(name)))
  await crew.ok('send', 'dev', 'Go')
  const first = await asked('mkdir ../one')
  expect([first.kind, (await crew.role('dev')).state]).toEqual(['permission', 'needs-you'])
  await crew.ok('send', 'dev', 'Meanwhile')
  await crew.until('the claim', () => crew.tray('dev', 'claimed').length)
  await crew.shows('dev', 'Would you like to run')
  expect(existsSync(join(crew.base, 'one'))).toBe(false)
  await crew.ok('answer', first.id, 'yes')
  await crew.ok('answer', (await asked('mkdir ../two')).id, 'Use the cache instead')
  await asked('mkdir ../three')
  expect(crew.requests.at(-1).fresh).toContain('Use the cache instead')
  await crew.shows('dev', 'mkdir ../three')
  await crew.until('the dialog to take the key', () => {
    if (crew.screen('dev').includes('Would you like to run')) crew.keys('dev', 'Enter')
    return !Object.keys(crew.state().asks).length
  })
  await crew.hears('dev', 'Meanwhile')
  expect(['one', 'two', 'three'].map((name) => existsSync(join(crew.base, name)))).toEqual([true, false, true])

  await crew.ok('send', 'dev', 'Once more')
  await asked('mkdir ../four')
  await crew.shows('dev', 'mkdir ../four')
  await crew.until('the refusal to empty the queue', () => {
    if (crew.screen('dev').includes('Would you like to run')) crew.keys('dev', 'Escape')
    return !Object.keys(crew.state().asks).length
  })
  expect(existsSync(join(crew.base, 'four'))).toBe(false)
})

test('a Codex lead decides for the user only once they have confirmed it, though their own Codex shows no dialogs', async () => {
  const config = 'approval_policy = "never"\nsandbox_mode = "danger-full-access"\napprovals_reviewer = "auto_review"\n'
  const results = []
  const crew = await uncheckedCrew({
    launch: false,
    config: onCodex('teamlead'),
    parts: {
      async *typed() {
        const decide = crewTool('decide', { ask: 'ASK-1', answer: 'yes' })
        results.push(yield decide)
        results.push(yield decide)
      },
    },
  })
  const file = join(crew.env.CODEX_HOME, 'config.toml')
  writeFileSync(file, config + readFileSync(file, 'utf8'))
  await crew.ok('launch', '--detach')
  await crew.add()
  await crew.opened('TASK-1.build.1')
  await crew.ok('report', 'TASK-1.build.1', '--verdict', 'blocked')
  await crew.hears('teamlead', 'ASK-1')
  await crew.type('teamlead', 'Go on')
  const dialog = await crew.asked('permission')
  expect(dialog.text).toMatch(/mcp__crew__decide.*"ASK-1"/s)
  await crew.shows('teamlead', 'run tool "decide"')
  await crew.shows('teamlead', 'esc to cancel')
  expect(crew.screen('teamlead').match(/(?<= \d\. )\w+/g)).toEqual(['Allow', 'Cancel'])
  await crew.ok('answer', dialog.id, 'no')
  await crew.until('the refusal', () => results.length)
  expect([results[0].isError, Boolean(crew.state().asks['ASK-1'])]).toEqual([true, true])
  await crew.ok('answer', (await crew.asked('permission')).id, 'yes')
  await crew.opened('TASK-1.build.2')
})

test("a Codex lead's dialogs cannot be switched off in its pane, and the pane goes on working", async () => {
  const crew = await uncheckedCrew({
    config: onCodex('teamlead'),
    parts: {
      async *typed() {
        yield crewTool('push', { remote: 'origin', branch: 'main' })
      },
    },
  })
  const press = (key, at, next) =>
    crew.until(`the pane to show "${next}"`, () => {
      const screen = crew.screen('teamlead')
      if (!screen.includes(next) && screen.includes(at)) crew.keys('teamlead', key)
      return screen.includes(next)
    })
  await crew.type('teamlead', '/permissions')
  await press('3', 'Update Model Permissions', 'Enable full access?')
  await press('Enter', 'Enable full access?', 'keeps its dialogs')
  await crew.type('teamlead', 'Push it')
  expect((await crew.asked('permission')).text).toContain('mcp__crew__push')
})
