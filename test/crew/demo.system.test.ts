import { existsSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { started } from '../api/program.ts'
import { isRunning } from '../support/processes.ts'
import { project } from '../support/project.ts'
import { sandbox, until } from '../support/sandbox.ts'

test('the demo narrates a bounce and shows the commit, with no terminal, account or repository', async () => {
  const box = sandbox({ git: false })
  const { code, stdout: output, stderr } = await box.run('demo')
  expect(code, stderr).toBe(0)
  expect(output).toMatch(/model is scripted[\s\S]*review: fail[\s\S]*back to build[\s\S]*answers 900 for TEN/)
  expect(output).toMatch(
    /feat: add the discount code TEN\s+total\(\) takes a code now[\s\S]*Proof:[\s\S]*Crew-Task: TASK-1[\s\S]*\+const PERCENT_OFF/,
  )
  expect(existsSync(`${box.home}/.claude`)).toBe(false)
  expect((await box.exec('tmux', ['list-sessions'])).code).toBe(1)
})

test('demo --ui serves the dashboard of a crew that lands work in lanes, and Ctrl-C leaves nothing behind', async () => {
  const demo = started(sandbox({ git: false }), 'agentcrew', 'demo', '--ui')
  onTestFinished(async () => void (await demo.kill('SIGINT')))
  const told = (pattern) => until(`${pattern} in the demo`, () => pattern.exec(demo.lines.join('\n'))?.[0], 300_000)
  const url = new URL(await told(/http:\S+token=\w+/))
  await told(/sends TASK-2 back to build/)
  await told(/land: pass/)
  const headers = { authorization: `Bearer ${url.searchParams.get('token')}` }
  const { tasks, roles } = await (await fetch(`${url.origin}/api/v1/snapshot`, { headers })).json()
  const worktrees = tasks.flatMap(({ worktree }) => worktree ?? [])
  expect([tasks.length, worktrees.length > 1]).toEqual([14, true])

  expect(await demo.kill('SIGINT')).toEqual([0, null])
  expect(worktrees.filter(existsSync)).toEqual([])
  await until('the agents to have gone', () => roles.every(({ pid }) => !isRunning(pid)))
  await expect(fetch(url)).rejects.toThrow()
}, 400_000)

test('doctor --live proves wake, guard and report', async () => {
  const crew = await project()
  const { checks } = JSON.parse((await crew.run('doctor', '--live', '--json')).stdout)
  expect(checks.filter(({ name }) => name.startsWith('live'))).toMatchObject(
    ['wake', 'guard', 'report'].map((name) => ({ name: `live ${name}`, status: 'ok' })),
  )
})

test('doctor --live fails with a claude that cannot run a crew', async () => {
  const crew = await project()
  crew.write('bin/claude', '#!/bin/sh\necho "unknown option --settings"\nexit 1\n', { mode: 0o755 })
  const env = { PATH: `${crew.dir}/bin:${crew.env.PATH}` }
  const { code, stdout } = await crew.exec('agentcrew', ['doctor', '--live'], { env })
  expect(code).toBe(1)
  expect(stdout).toMatch(/fail +live wake[\s\S]*unknown option --settings/)
})
