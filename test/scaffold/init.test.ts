import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { sandbox } from '../support/sandbox.ts'
import {
  append,
  CONFIG,
  DEFAULT_FLOW,
  initialized,
  limitPath,
  PROJECT_MD,
  promptOf,
  refusal,
  snapshot,
  webShop,
} from './project.ts'

const untracked = (box) => box.git('ls-files', '--others', '--exclude-standard').split('\n')

test('init --yes writes the crew of @acme/shop.web into a path with a space', async () => {
  const box = sandbox({ files: webShop })
  const output = await box.ok('init', '--yes', '-C', 'src')
  expect(output).toMatch(/^test +npm test +\("test" in package\.json\)$/m)
  expect(untracked(box).map((path) => path.replace('.agent-crew/', ''))).toEqual([
    '.gitattributes',
    '_bin/doctor.sh',
    '_bin/ensure-role.sh',
    '_bin/launch.sh',
    '_schema/config.jsonschema',
    '_schema/flow.jsonschema',
    'agents/_shared/project.md',
    'agents/_shared/protocol.md',
    'agents/dev/CLAUDE.md',
    'agents/qa/CLAUDE.md',
    'agents/teamlead/CLAUDE.md',
    'flows/default.yaml',
    'flows/onboarding.yaml',
    'knowledge/principles.md',
    'rendered.sha256',
    'team.config.yaml',
    '.gitignore',
  ])
  expect(parse(box.read(CONFIG))).toMatchObject({
    project: { name: '@acme/shop.web' },
    runtime: { package_manager: 'npm' },
    commands: { dev: 'npm run dev', build: 'npm run build', lint: 'npm run lint', test: 'npm test', e2e: null },
    qa_command: null,
    devserver: { port: 5173 },
    sources_of_truth: [{ path: 'README.md' }],
  })
  expect(box.read(CONFIG)).toMatch(/^# .*\ncommands:/m)
  expect(JSON.parse(box.read('.agent-crew/.inbox/status.md'))).toMatchObject({ phase: 'idle', task: null })
  expect(untracked(box).filter((path) => box.read(path).includes(box.base))).toEqual([])
  expect(readdirSync(box.home)).toEqual(['.gitconfig'])
})

test('project.md is short, and the same after further commits', async () => {
  const box = await initialized()
  expect(box.read(PROJECT_MD)).toContain('- About: A shop for tea.\n')
  expect(Buffer.byteLength(box.read(PROJECT_MD))).toBeLessThan(1024)
  for (const folder of ['api', 'docs', 'infra']) {
    box.write(`${folder}/index.md`, folder)
    box.git('add', '-A')
    box.git('commit', '-qm', `feat: add ${folder}`)
  }
  expect(await box.ok('sync', '--check')).toBe('Everything is up to date.\n')
})

test.each(['null', '1.10', 'a: b #c', 'крамниця "чай"'])(
  'an empty repository in a folder called %s',
  async (folder) => {
    const box = sandbox({ folder, commit: false })
    const { code, stderr } = await box.run('init', '--yes')
    expect(code).toBe(0)
    expect(stderr).toContain('There is no test command')
    expect(box.read(PROJECT_MD)).toContain(`# The project: ${folder}\n`)
    expect(await box.ok('sync', '--check')).toBe('Everything is up to date.\n')
  },
)

test('--dry-run writes nothing, and prints the plan that init then follows', async () => {
  const box = sandbox({ files: webShop })
  const planIn = (output) => output.match(/^ {2}(create|append) .*/gm)
  const before = snapshot(box.dir)
  const plan = planIn(await box.ok('init', '--dry-run', '--roles', 'ux'))
  expect(snapshot(box.dir)).toEqual(before)
  expect(plan).toContain(`  create  ${promptOf('ux')}`)
  expect(planIn(await box.ok('init', '--yes', '--roles', 'ux'))).toEqual(plan)
})

test('--roles enables optional roles', async () => {
  const box = await initialized('--roles', 'Architect, techwriter')
  const enabled = (await box.json('roles')).filter((role) => role.enabled)
  expect(enabled.map(({ name }) => name)).toEqual(['teamlead', 'dev', 'qa', 'architect', 'techwriter'])
  expect(enabled.filter(({ prompt }) => !box.exists(prompt))).toEqual([])
})

test.each([
  ['--yes --roles architekt', 'Did you mean "architect"?'],
  ['--yes --preset crow', 'Did you mean "crew"?'],
  ['--roles ux', 'Run `agentcrew init --yes`'],
])('init %s is refused where there is no terminal', async (flags, advice) => {
  expect((await refusal(sandbox(), 'init', ...flags.split(' '))).join('\n')).toContain(advice)
})

test('a second init destroys nothing, and brings back what is missing', async () => {
  const box = await initialized()
  for (const path of [CONFIG, DEFAULT_FLOW, promptOf('dev')]) append(box, path, '# Mine\n')
  for (const path of ['knowledge/onboarding.md', 'knowledge/principles.md', '.inbox/tasks/TASK-1.md']) {
    box.write(`.agent-crew/${path}`, 'Mine\n')
  }
  const before = snapshot(box.dir)
  await box.ok('init', '--yes')
  expect(snapshot(box.dir)).toEqual(before)
  rmSync(join(box.dir, promptOf('qa')))
  await box.ok('init', '--yes')
  expect(snapshot(box.dir)).toEqual({ ...before, [promptOf('qa')]: expect.any(String) })
})

test('a second init does not pretend to enable a role', async () => {
  const lines = await refusal(await initialized(), 'init', '--yes', '--roles', 'ux')
  expect(lines.at(-1)).toContain('Set "ux: true" under roles')
})

test.each([
  ['dist', 'dist\n.agent-crew/.inbox/\n'],
  ['dist\r\n', 'dist\r\n.agent-crew/.inbox/\r\n'],
  ['# .agent-crew/.inbox/\n', '# .agent-crew/.inbox/\n.agent-crew/.inbox/\n'],
  ['/.agent-crew/.inbox\r\n', '/.agent-crew/.inbox\r\n'],
  ['.agent-crew/\n', '.agent-crew/\n'],
])('with %j in .gitignore the inbox is ignored, once', async (before, after) => {
  const box = sandbox({ files: { '.gitignore': before } })
  await box.ok('init', '--yes')
  await box.ok('init', '--yes')
  expect(box.read('.gitignore')).toBe(after)
  expect(box.git('check-ignore', '.agent-crew/.inbox/status.md')).toBe('.agent-crew/.inbox/status.md')
})

test('removing .agent-crew leaves only the line in .gitignore', async () => {
  const box = await initialized()
  rmSync(join(box.dir, '.agent-crew'), { recursive: true })
  expect(box.git('status', '--porcelain', '--ignored')).toBe('?? .gitignore')
})

test('a file where the crew needs a folder is named', async () => {
  const [line] = await refusal(sandbox({ files: { '.agent-crew': '' } }), 'init', '--yes')
  expect(line).toContain('a file has the name of a folder above it')
})

test('without tmux and claude, init and sync only warn', async () => {
  const box = sandbox({ files: webShop })
  limitPath(box, ['agentcrew', 'node', 'git', 'bash'])
  for (const args of [['init', '--yes'], ['sync']]) {
    const { code, stderr } = await box.run(...args)
    expect(code).toBe(0)
    expect(stderr).toMatch(/^warning: tmux was not found.*\nwarning: claude was not found/)
  }
})
