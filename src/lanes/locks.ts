// Locks on lanes. The journal assigns lanes to tasks; these locks keep processes from using one at the same time.

import { CHECK_LANE } from '../engine/state/lanes.ts'
import { currentBranch } from '../git/history.ts'
import { detachHead, isCrewWorktree, listWorktrees } from '../git/linked-worktrees.ts'
import { type LockOptions, withLock } from '../inbox/lock.ts'
import type { Crew } from '../runtime/crew.ts'
import { killProcesses } from '../system/crew-processes.ts'
import { CREW } from '../system/senders.ts'
import { type Lane, laneAt, laneNamed } from './paths.ts'
import { readRecord } from './record.ts'

/** The lock on the checks' lane. A dev server that shares a port or a service with the checks also holds it. */
export const CHECKS_LOCK = 'checks'

/** Ends any commands that a killed lock holder left running in the lane. */
export function lockOptions(root: string, signal?: AbortSignal): LockOptions {
  return { signal, onAbandoned: (owner) => killProcesses({ root, role: CREW, owner }) }
}

/** Holds the short-lived lock for reading or replacing a lane's files. */
export function withLaneFilesLock<T>(root: string, { name }: Lane, work: () => Promise<T>): Promise<T> {
  return withLock(root, `files-${name}`, work, lockOptions(root))
}

export function withCheckLane<T>(crew: Crew, signal: AbortSignal, work: (lane: Lane) => Promise<T>): Promise<T> {
  return withLock(crew.root, CHECKS_LOCK, () => work(laneNamed(crew, CHECK_LANE)), lockOptions(crew.root, signal))
}

/** A worker that was killed during a commit hook leaves the checks' lane on one of the user's branches. */
export async function detachCheckLane(root: string): Promise<void> {
  for (const top of await listWorktrees(root)) {
    if (!top.endsWith(`-lane-${CHECK_LANE}`) || !isCrewWorktree(root, top)) continue
    const { commit } = readRecord(laneAt(root, CHECK_LANE, top))
    if (commit && (await currentBranch(top))) await detachHead(top, commit)
  }
}
