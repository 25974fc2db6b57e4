// Runs a role's command on its task's base, in a lane that is kept for that.

import { relative, resolve } from 'node:path'
import { BASE_LANE } from '../engine/state/lanes.ts'
import { leadsOutside } from '../engine/state/paths.ts'
import { heldRun, requireTask } from '../engine/state/select.ts'
import { versionsOnDisk } from '../git/trees.ts'
import { checkOut } from '../git/worktree.ts'
import { withLock } from '../inbox/lock.ts'
import { lockOptions } from '../lanes/locks.ts'
import { laneNamed } from '../lanes/paths.ts'
import { populateLane } from '../lanes/populate.ts'
import { readRecord } from '../lanes/record.ts'
import { runToEnd } from '../lanes/run.ts'
import { laneFor } from '../roles/sandbox/sandbox.ts'
import type { Crew } from '../runtime/crew.ts'
import { BadInput, JobFailed } from '../system/errors.ts'
import type { RoleIdentity } from '../system/identity.ts'
import { describeFailure } from './check/run-checks.ts'
import { excerpt } from './excerpt.ts'

/** `files` are copied from the role's workspace on top of the base. */
export async function tryBase(crew: Crew, who: RoleIdentity, command: string, files: string[]): Promise<string> {
  const run = heldRun(crew.state, who.role, who.run)
  const own = laneFor(crew, who)
  const base = run && requireTask(crew.state, run.task).worktree?.base
  if (!own || !base) throw new BadInput('You hold no run in a lane, so there is no base to try.')
  // The base has the copied files already, and one of them may be hidden from the role.
  const { copied = [] } = readRecord(own)
  const paths = files.map((file) => relative(own.dir, resolve(own.dir, file))).filter((path) => !copied.includes(path))
  const inside = paths.filter((path) => !leadsOutside(path))
  const versions = await versionsOnDisk(own.dir, inside, { store: true })
  const missing = paths.find((path) => !versions.get(path))
  if (missing) throw new BadInput(`${missing} is no file of your workspace.`)
  const lane = laneNamed(crew, BASE_LANE)
  const { signal } = new AbortController()
  const work = async (): Promise<string> => {
    const setUpFailure = await populateLane(crew, lane, base, { signal })
    if (setUpFailure) throw new JobFailed(`The base could not be set up: ${describeFailure(setUpFailure)}`)
    if (versions.size) await checkOut(lane.dir, versions)
    const { failure, output } = await runToEnd(crew, lane, { name: 'try_base', command }, { signal })
    return `On the base ${base.slice(0, 7)}, it ${failure ?? 'exited with 0'}.\n\n${excerpt(output)}`
  }
  return withLock(crew.root, 'try-base', work, lockOptions(crew.root))
}
