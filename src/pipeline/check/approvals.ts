// Changes that need the user's approval to land. An approval covers only the file version that was shown.

import type { RunResult } from '../../engine/runs/runs.ts'
import { authoredVersion, fingerprintOf, pathsWhere, versionsOf } from '../../engine/state/changes.ts'
import { listPaths } from '../../engine/state/paths.ts'
import type { Change, Task } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { shortName } from '../../git/history.ts'
import { type LineCounts, linesBetween, treesOf, type Versions } from '../../git/trees.ts'
import { listChanges } from './list-changes.ts'

const MASS_DELETION = { lines: 200, timesAdded: 5 }

interface ApprovalRequest {
  grants: string[]
  reason: string
}

/** Detects, for example, a stale copy of the files being committed over newer work. */
export function isMassDeletion({ added, deleted }: LineCounts): boolean {
  return deleted >= MASS_DELETION.lines && deleted >= MASS_DELETION.timesAdded * added
}

function toResult(wants: ApprovalRequest[]): RunResult | undefined {
  const body = wants.map(({ reason }) => reason).join('\n\n')
  return wants.length ? { verdict: 'blocked', body, wants: wants.flatMap(({ grants }) => grants) } : undefined
}

function outsideScope(task: Task): ApprovalRequest[] {
  const { changes, grants } = task
  const what = `${shortName(worktreeOf(task).branch)} is quarantined: nothing checks or lands it until you decide. It`
  const wasInPlace = task.pinned?.workspace === 'in-place'
  const doubt = wasInPlace ? 'were edited in your checkout and may hold work of your own, or that ' : ''
  const reason = `${what} has files that ${doubt}its author was not allowed to change:`
  const grantFor = (path: string): string => `outside:${path}:${authoredVersion(changes[path] as Change)}`
  const found = pathsWhere(changes, ({ outside }) => outside).filter((path) => !grants.includes(grantFor(path)))
  return found.length ? [{ grants: found.map(grantFor), reason: `${reason}\n${listPaths(found)}` }] : []
}

/** A branch that has left its scope may have changed the checks themselves, so they do not run on it. */
export function quarantine(task: Task): RunResult | undefined {
  return toResult(outsideScope(task))
}

/**
 * `committed` holds the base's versions of the task's paths. If the landing itself needs approval, `describeLanding`
 * says what it would commit.
 */
export async function missingApprovals(
  root: string,
  task: Task,
  committed: Versions,
  describeLanding?: () => Promise<string>,
): Promise<RunResult | undefined> {
  const { changes, grants } = task
  const after = versionsOf(changes, 'after')
  const lines = await linesBetween(root, ...(await treesOf(root, committed, after)))
  const [deletion, landing] = [`deletion:${fingerprintOf(changes)}`, `landing:${fingerprintOf(changes)}`]
  const wants = outsideScope(task)
  const summary = grants.includes(landing) ? undefined : await describeLanding?.()
  if (isMassDeletion(lines) && !grants.includes(deletion)) {
    const reason = `The commit would delete ${lines.deleted} lines and add ${lines.added}.`
    wants.push({ grants: [deletion], reason: summary ? reason : `${reason}\n${listChanges(committed, after)}` })
  }
  if (summary) wants.push({ grants: [landing], reason: summary })
  return toResult(wants)
}
