// A bot's green check is there before the repository's CI has begun.
import { expect, test } from 'vitest'
import { forgeCrew, SHORT } from './crew.ts'

async function withOnlyABot() {
  const files = { '.github/workflows/ci.yml': 'on: pull_request\n' }
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT, files, delivery: { ci_wait_seconds: 3600 } })
  Object.assign(crew.requests, { ci: 'none', statuses: [{ context: 'license/cla', state: 'success' }] })
  return crew
}

test("a bot's green check merges nothing before CI has reported", async () => {
  const crew = await withOnlyABot()
  await crew.start()
  await crew.build('A')
  await crew.waits('A', 'further checks to report')
  expect(crew.requests.merges()).toEqual([])
})

test("pr does not merge on a bot's green check, and so sees CI fail", async () => {
  const crew = await withOnlyABot()
  const { forge, requests } = crew
  let looks = 0
  // The second look comes after the shortest wait.
  requests.ci = () => (looks > 2 ? 'red' : 'none')
  forge.fail(/check-runs/, () => void looks++, { times: 3 })
  crew.commit({ 'docs/notes.md': 'Notes\n' })
  const env = { NODE_OPTIONS: `--import ${new URL('skip-waits.mjs', import.meta.url)}` }
  expect(await crew.exec('agentcrew', ['pr'], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('its checks have failed'),
  })
  expect(requests.merges()).toEqual([])
})
