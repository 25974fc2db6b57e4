import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { project } from '../support/project.ts'
import { sandbox } from '../support/sandbox.ts'

test('the demo narrates a bounce and shows the commit, with no terminal, account or repository', async () => {
  const box = sandbox({ git: false })
  const output = await box.ok('demo')
  expect(output).toMatch(/model is scripted[\s\S]*review: fail[\s\S]*back to build[\s\S]*answers 900 for TEN/)
  expect(output).toMatch(/feat: add the discount code TEN\s+Crew-Task: TASK-1[\s\S]*\+const PERCENT_OFF/)
  expect(existsSync(`${box.home}/.claude`)).toBe(false)
  expect((await box.exec('tmux', ['list-sessions'])).code).toBe(1)
})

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
