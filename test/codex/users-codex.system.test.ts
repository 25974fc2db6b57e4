// A crew on a Codex that the user has set up in their own way.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { bash, onCodex, report, uncheckedCrew } from '../support/live.ts'

const configOf = (crew) => join(crew.env.CODEX_HOME, 'config.toml')
const headlessDev = { roles: { ...onCodex().roles, dev: { agent: 'codex', runner: 'headless' } } }

test('under fish, and from inside a Codex shell, a prompt larger than a command line arrives whole', async () => {
  const seen = []
  const crew = await uncheckedCrew({
    launch: false,
    config: onCodex('dev'),
    parts: {
      async *build(cue) {
        seen.push(
          yield bash('git stash list && echo "$AGENTCREW_PRIVATE_GIT"'),
          yield bash('printenv CODEX_SANDBOX_NETWORK_DISABLED'),
        )
        yield report(cue)
      },
    },
  })
  Object.assign(crew.env, { SHELL: which.sync('fish'), CODEX_SANDBOX_NETWORK_DISABLED: '1' })
  const prompt = `${'Mind the "details".\n'.repeat(8000)}The end.`
  crew.write('.agent-crew/agents/dev/CLAUDE.md', prompt)
  await crew.ok('launch', '--detach')
  await crew.add()
  await crew.opened('TASK-1.review.1')
  expect(crew.requests[0].system.includes(prompt)).toBe(true)
  expect(seen.map(({ text }) => text.trim())).toEqual([expect.stringContaining('.git-of-TASK-1.build.1'), ''])
})

test('a folder that the user has opened in `sandbox.write` can be written, others cannot, and an untrusted hook does not run', async () => {
  const seen = []
  const crew = await uncheckedCrew({
    launch: false,
    config: { ...headlessDev, sandbox: { write: ['~/.m2'] } },
    parts: {
      async *build(cue) {
        for (const folder of ['.m2', '.cache', '.ssh']) seen.push(yield bash(`mkdir ~/${folder}/x`))
        yield report(cue)
      },
    },
  })
  for (const folder of ['.m2', '.cache', '.ssh']) mkdirSync(join(crew.home, folder), { recursive: true })
  const mark = join(crew.base, 'ran')
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${mark}` }] }] }
  writeFileSync(join(crew.env.CODEX_HOME, 'hooks.json'), JSON.stringify({ hooks }))
  await crew.ok('launch', '--detach')
  await crew.add()
  await crew.opened('TASK-1.review.1')
  expect(seen.map(({ isError }) => isError)).toEqual([false, true, true])
  expect(existsSync(mark)).toBe(false)
})

test('Codex sits at its login dialog: the launch says so, and answers nothing', async () => {
  const crew = await uncheckedCrew({ launch: false, config: onCodex('dev') })
  writeFileSync(configOf(crew), '')
  expect(await crew.run('launch', '--detach')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/dev is not ready.*Sign in with/s),
  })
  expect([(await crew.role('dev')).state, crew.events('role.died')]).toEqual(['needs-you', []])
})
