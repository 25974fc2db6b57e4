// The journal tells of an end a moment before its files are written, and the process that was to write them may die.
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { apiProgram } from '../api/program.ts'
import { headlessCrew } from '../headless/crew.ts'

const WAIT_FOR_RUN = `
  const { id } = await project.dispatch({ role: 'qa', prompt: 'Look around.' })
  return project.waitForRun(id)
`

test.each([
  ['`run`', async (crew) => JSON.parse((await crew.run('run', 'qa', '--prompt', 'Look around.', '--json')).stdout)],
  ['`waitForRun`', (crew) => apiProgram(crew).evaluate(WAIT_FOR_RUN)],
])('the artifact that %s names is there when it returns', async (_, waitFor) => {
  const crew = await headlessCrew({ launch: false })
  crew.standIn('exit 3')
  const preload = fileURLToPath(new URL('die-before-artifact.mjs', import.meta.url))
  crew.env.NODE_OPTIONS = `--import ${JSON.stringify(preload)}`
  const { artifact, body } = await waitFor(crew)
  expect(body).toContain('exited with 3')
  expect(crew.read(artifact)).toBe(`${body}\n`)
})
