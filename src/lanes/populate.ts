// Resets a lane to one commit plus the copied files and set-up output. Of other files, only build caches are kept.

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { versionsOf } from '../engine/state/changes.ts'
import { addWorktree, resetTo } from '../git/linked-worktrees.ts'
import { locateInRepository, topOf } from '../git/root.ts'
import { editsInSubmodules, updateSubmodules } from '../git/submodules.ts'
import { compareTrees, snapshotTree } from '../git/trees.ts'
import { withLock } from '../inbox/lock.ts'
import type { Crew } from '../runtime/crew.ts'
import { JobFailed } from '../system/errors.ts'
import { hasSafeParents } from '../system/files.ts'
import { copiesFor, copyFiles } from './copies.ts'
import { lockOptions, withLaneFilesLock } from './locks.ts'
import type { Lane } from './paths.ts'
import { readRecord, updateRecord } from './record.ts'
import type { Failure, RunOptions } from './run.ts'
import { setUp } from './set-up.ts'
import { type SavedFiles, saveStrayFiles } from './stray-files.ts'
import { removeUntracked } from './untracked.ts'

export interface PopulateOptions extends RunOptions {
  /** If set, stray files are saved before they are removed, and `onSaved` is called with them. */
  strays?: { owner: string; onSaved?: (saved: SavedFiles) => void }
  skipsSetUp?: boolean
}

/** Returns the set-up failure, if any. For the checks' lane, the caller must hold `CHECKS_LOCK`. */
export function populateLane(
  crew: Crew,
  lane: Lane,
  commit: string,
  options: PopulateOptions,
): Promise<Failure | undefined> {
  const { root } = crew
  const populate = async (): Promise<Failure | undefined> => {
    await withLaneFilesLock(root, lane, () => checkOutIn(crew, lane, commit, options.strays))
    const failure = options.skipsSetUp ? undefined : await setUp(crew, lane, commit, options)
    if (options.strays) await recordSetUpOutput(lane, commit)
    return failure
  }
  return withLock(root, `lane-${lane.name}`, populate, lockOptions(root, options.signal))
}

/** Like `populateLane`, without set-up. The caller must hold the lane's files lock. */
export async function checkOutIn(
  crew: Crew,
  lane: Lane,
  commit: string,
  strays?: PopulateOptions['strays'],
): Promise<void> {
  const { root } = crew
  const saved = strays && (await saveStrayFiles(root, lane, strays.owner, commit))
  if (saved) strays.onSaved?.(saved)
  await addWorktree(root, lane.top, commit)
  await resetTo(lane.top, commit)
  const copied = await copiesFor(crew, lane)
  updateRecord(lane, { commit, copied })
  await updateSubmodules(topOf(root), lane.top)
  const products = readRecord(lane).setUp?.products ?? []
  await removeUntracked(lane, [...products, ...copied.map(locateInRepository(root).toTop)])
  if (!hasSafeParents(lane.top, join(lane.dir, '.git')))
    throw new JobFailed(`${lane.dir} is no folder in ${commit.slice(0, 7)}.`, 'Cancel the task that has replaced it.')
  mkdirSync(lane.dir, { recursive: true })
  copyFiles(root, lane, copied)
}

async function recordSetUpOutput(lane: Lane, commit: string): Promise<void> {
  const { changes } = await compareTrees(lane.dir, commit, await snapshotTree(lane.top))
  const { fromTop } = locateInRepository(lane.dir)
  const inSubmodules = (await editsInSubmodules(lane.top)).map((path) => [fromTop(path), null])
  updateRecord(lane, { made: Object.fromEntries([...versionsOf(changes, 'after'), ...inSubmodules]) })
}
