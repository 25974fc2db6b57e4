// A task gives its lane up when it ends, and while it waits for the user. Its work stays on its branch.

import { recordChanges } from '../../engine/runs/runs.ts'
import { isRequestWaiting } from '../../engine/state/request.ts'
import { isWorkInJournal, laneFolderOf, worktreeOf } from '../../engine/state/worktree.ts'
import { git } from '../../git/git.ts'
import { usersCommits } from '../../git/history.ts'
import { checkedOutAt, isCrewWorktree, removeWorktree } from '../../git/linked-worktrees.ts'
import { commitOf } from '../../git/trees.ts'
import { saveWork } from '../../lanes/audit.ts'
import { commitToBranch } from '../../lanes/branch.ts'
import { shelfRef } from '../../lanes/in-place.ts'
import { withLaneFilesLock } from '../../lanes/locks.ts'
import { laneOf } from '../../lanes/paths.ts'
import { checkOutIn, type PopulateOptions } from '../../lanes/populate.ts'
import { invalidateSetUpIfChanged } from '../../lanes/set-up.ts'
import { saveToBackupRef } from '../../lanes/stray-files.ts'
import { startRef } from '../../lanes/uncommitted.ts'
import type { JobContext } from '../job.ts'

export async function release(context: JobContext): Promise<void> {
  await leaveLane(context)
  context.commit((d, task) => {
    if (task.lane) d.emit({ type: 'lane.released', task: task.id })
    if (isWorkInJournal(task) && !isRequestWaiting(task)) d.emit({ type: 'worktree.rested', task: task.id })
  })
}

/** Cleans up after a task has ended. Deletes its branch too, unless that has work which has not landed. */
export async function remove(context: JobContext): Promise<void> {
  const { root } = context.crew
  await leaveLane(context)
  const { id, worktree, changes, withChanges, status } = context.task
  const unusedTip = worktree && !Object.keys(changes).length && (await commitOf(root, worktree.branch))
  if (unusedTip && !(await checkedOutAt(root, worktree.branch))) {
    const [theirs] = await usersCommits(root, worktree.branch, worktree.base)
    if (theirs) await saveToBackupRef(root, id, new Map(), unusedTip)
    await git(root, ['update-ref', '-d', worktree.branch])
  }
  if (withChanges && status === 'done') await git(root, ['update-ref', '-d', startRef(id)])
  if (worktree?.taken && status === 'done') await git(root, ['update-ref', '-d', shelfRef(id)])
  context.commit((d) => d.emit({ type: worktree ? 'worktree.removed' : 'lane.released', task: id }))
}

/** Stray files in the task's lane are backed up under the task's id. */
export function strayFileOptions(context: JobContext): PopulateOptions['strays'] {
  const owner = context.task.id
  return { owner, onSaved: (saved) => context.commit((d) => d.emit({ type: 'worktree.swept', task: owner, ...saved })) }
}

export async function leaveLane(context: JobContext): Promise<void> {
  const { root } = context.crew
  const dir = laneFolderOf(context.task)
  if (dir && isCrewWorktree(root, dir))
    await withLaneFilesLock(root, laneOf(context.crew, context.task), () => emptyLane(context))
  if (isWorkInJournal(context.task) && Object.keys(context.task.changes).length)
    await commitToBranch(root, context.task)
}

async function emptyLane(context: JobContext): Promise<void> {
  const { crew, task } = context
  const lane = laneOf(crew, task)
  const { status, base } = worktreeOf(task)
  // In 0.3.0 a task that waited kept its worktree, and the user's edits there were the task's.
  const isUnsaved = status === 'resting' || (status === 'ready' && task.hasUnreported)
  const changes = isUnsaved ? await saveWork(crew.root, lane, task) : task.changes
  // Journal first, so that a half-emptied lane is never mistaken for the task's work.
  context.commit((d, now) => {
    recordChanges(d, now, changes)
    if (status !== 'due') d.emit({ type: 'worktree.left', task: task.id })
  })
  invalidateSetUpIfChanged(crew.root, lane, Object.keys(changes))
  await checkOutIn(crew, lane, base, strayFileOptions(context))
  if (lane.name === task.id) await removeWorktree(crew.root, lane.top)
}
