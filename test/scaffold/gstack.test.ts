import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { sandbox } from '../support/sandbox.ts'
import { CONFIG, writeInHome } from './project.ts'
import { enterUpTo, inTerminal, QUESTIONS } from './terminal.ts'

const SOURCE = 'https://github.com/garrytan/gstack.git'
const qaCommand = (box) => parse(box.read(CONFIG)).qa_command
const isCloned = (box) => existsSync(join(box.home, '.claude/skills/gstack'))

/** A repository whose git finds gstack's URL in a local folder, with `setup` as its set-up script. */
function withLocalGstack(setup) {
  const source = sandbox({ commit: false })
  source.write('setup', `#!/bin/sh\n${setup}\n`, { mode: 0o755 })
  source.git('add', '-A')
  source.git('commit', '-qm', 'Add the set-up')
  const box = sandbox()
  box.git('config', '--global', `url.file://${source.dir}.insteadOf`, SOURCE)
  box.env.GIT_ALLOW_PROTOCOL = 'file'
  return box
}

async function interviewWith(box, atGstack, atPlan) {
  const terminal = inTerminal(box, 'init')
  await enterUpTo(terminal, QUESTIONS.gstack)
  await terminal.at(QUESTIONS.gstack, ...atGstack)
  await terminal.at(QUESTIONS.plan, ...atPlan)
  return { code: await terminal.exitCode(), screen: terminal.screen() }
}

test.each([
  [['gstack'], '/qa-only'],
  [['gstack', 'gstack-qa-only'], '/gstack-qa-only'],
])('with the skills %j installed, QA starts from %s and nothing is offered', async (skills, expected) => {
  const box = sandbox()
  for (const skill of skills) writeInHome(box, `.claude/skills/${skill}/SKILL.md`, '')
  const terminal = inTerminal(box, 'init')
  for (const name of ['commands', 'roles', 'language', 'plan']) await terminal.at(QUESTIONS[name], 'Enter')
  expect(await terminal.exitCode()).toBe(0)
  expect(qaCommand(box)).toBe(expected)
})

test('--yes never installs it, even in a terminal', async () => {
  const box = withLocalGstack('true')
  expect(await inTerminal(box, 'init', '--yes').exitCode()).toBe(0)
  expect([isCloned(box), qaCommand(box)]).toEqual([false, null])
})

test('the offer shows the exact command, and the default is no', async () => {
  const box = withLocalGstack('true')
  const { screen } = await interviewWith(box, ['Enter'], ['Enter'])
  expect(screen).toContain(
    `git clone --single-branch --depth 1 ${SOURCE} ~/.claude/skills/gstack && cd ~/.claude/skills/gstack && ./setup`,
  )
  expect([isCloned(box), qaCommand(box)]).toEqual([false, null])
})

test('a yes installs it, and QA then starts from it', async () => {
  const box = withLocalGstack('echo "gstack is ready"')
  const { code, screen } = await interviewWith(box, ['y', 'Enter'], ['Enter'])
  expect(screen).toContain('gstack is ready')
  expect([code, qaCommand(box)]).toEqual([0, '/qa-only'])
  expect(await box.ok('sync', '--check')).toBe('Everything is up to date.\n')
})

test('a yes installs nothing if the plan is then declined', async () => {
  const box = withLocalGstack('true')
  const { code } = await interviewWith(box, ['y', 'Enter'], ['n', 'Enter'])
  expect([code, isCloned(box)]).toEqual([1, false])
})

test('if its set-up fails, the crew is set up without it', async () => {
  const box = withLocalGstack('exit 1')
  const { code, screen } = await interviewWith(box, ['y', 'Enter'], ['Enter'])
  expect(screen).toContain('gstack could not be installed')
  expect([code, qaCommand(box)]).toEqual([0, null])
})
