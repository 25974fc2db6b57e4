// Checks where lanes are created, and whether the project works in one.

import type { Setup } from '../../engine/setup/setup.ts'
import { lanePrefix, lanesFolder } from '../../lanes/paths.ts'
import { checkBase } from '../../pipeline/check/base.ts'
import { describeFailure } from '../../pipeline/check/run-checks.ts'
import { chooseTarget, tipOf } from '../../pipeline/target.ts'
import { type Finding, failure, ok, warning } from '../../roles/requirements/finding.ts'
import type { Crew } from '../../runtime/crew.ts'
import { JobFailed, UserError } from '../../system/errors.ts'
import { abortOnSignals } from '../../system/interrupt.ts'

export function checkLanes(root: string, setup: Setup): Finding[] {
  if (Object.values(setup.flows).every(({ workspace }) => workspace === 'none')) return []
  const { why } = lanesFolder({ root, setup })
  const where = `${lanePrefix({ root, setup })}*`
  const fix =
    'If the project reaches its neighbours by relative paths, set delivery.lanes_folder to a place where those work.'
  return [why ? warning('lanes', `${where}, since ${why}`, fix) : ok('lanes', where)]
}

/** Runs set-up and the checks as a task does before its first model call. Tasks on this commit reuse the result. */
export async function checkInLane(crew: Crew): Promise<Finding> {
  const { root, setup } = crew
  const name = 'checks in a lane'
  // The commands run in a process group of their own, which Ctrl-C does not reach.
  const signal = abortOnSignals('once', ['SIGINT'])
  try {
    const commit = await tipOf(root, await chooseTarget(root, setup))
    const { failures, fault } = await checkBase(crew, commit, { signal }, true)
    if (!failures.length) return ok(name, `set-up and the checks pass on ${commit.slice(0, 7)}`)
    const fix = fault?.advice ?? 'If they pass in your checkout, they depend on something there that is not committed.'
    return failure(name, failures.map(describeFailure).join('\n'), fix)
  } catch (error) {
    if (signal.aborted) throw new JobFailed('Interrupted.')
    if (!(error instanceof UserError)) throw error
    return failure(name, error.message, error.next ?? 'Mend that, and run this again.')
  }
}
