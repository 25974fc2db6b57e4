import { expect } from 'vitest'
import { report, uncheckedCrew } from '../support/live.ts'
import { FILES } from './everyday.ts'

/** Runs a task whose build is `build`, up to that run's report. */
export async function building(build, { prepare = async () => {}, ...options } = {}) {
  const parts = {
    async *build(cue, crew) {
      yield* build(cue, crew)
      yield report(cue)
    },
  }
  const crew = await uncheckedCrew({ launch: false, files: FILES, parts, ...options })
  await prepare(crew)
  await crew.ok('launch', '--detach')
  await crew.add()
  const isBuilt = () => crew.events('run.complete').some(({ step }) => step === 'build')
  const asks = () => crew.events('ask.raised').filter(({ kind }) => kind === 'permission')
  const refusals = async () => (await crew.json('task', 'show', 'TASK-1')).refusals
  return {
    ...crew,
    asks,
    next: (id) => crew.until(id, () => crew.state().asks[id]),
    built: () => crew.until('the build', isBuilt),
    async builtWithNoAsk() {
      await crew.until('the build', () => crew.state().askCount || isBuilt())
      expect(asks()).toEqual([])
    },
    refusals,
    refused: async () => (await refusals()).map(({ what }) => what),
    told: () => crew.requests.at(-1).history,
  }
}
