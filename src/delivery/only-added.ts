// The proof, against git, that a task which writes documents has changed none that it found.

import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { pathsWhere, versionsOf } from '../engine/changes.ts'
import { isWithin } from '../engine/paths.ts'
import type { Result } from '../engine/runs.ts'
import type { Change, Changes } from '../engine/state.ts'
import { commitOf, compareTrees, objectOf, snapshot, versionsIn } from '../git/trees.ts'
import { checkOut, isFile, obstructed } from '../git/worktree.ts'
import { artifactFile } from '../inbox/paths.ts'
import { listPaths, undoneWork } from './changes.ts'
import type { JobAtHand } from './job.ts'

/** Where the versions that were undone are kept. A role's claim to a change does not prove that all of it is the role's. */
export function undoneFolder(task: string): string {
  return artifactFile(task, 'undone')
}

export interface Proof {
  /** The files that the task did not find. */
  added: string[]
  /** What the task's role had changed without the right to, and is now as it was before. */
  undone: string[]
  /** Found documents have changed, and only the user can say by whom. */
  doubt?: Result
}

export async function proveOnlyAdded(hand: JobAtHand): Promise<Proof> {
  const { folder, picture, checklists } = hand.crew.setup.documents
  // Checklists grow inside their files, so there `validate` holds a plan to the tasks that it found.
  const mayEdit = checklists && !hand.task.pinned?.steps.some(({ addOnly }) => addOnly)
  const isDocument = (path: string): boolean => !mayEdit && isWithin(path, folder) && path !== picture
  const undone = await undo(hand, ({ before, outside }, path) => outside || (before !== null && isDocument(path)))
  const { origin, changes, grants } = hand.task
  const workspace = hand.dir
  const now = await snapshot(workspace)
  // A task that was cancelled and taken up again has a later origin, with its own files in it.
  const own = pathsWhere(changes, ({ before, shared }) => before === null && !shared)
  const since = (await compareTrees(workspace, origin ?? now, now)).changes
  const added = [...new Set([...own, ...pathsWhere(since, ({ before }) => before === null)])]

  const grantFor = (path: string): string => `changed:${path}:${since[path]?.after}`
  const suspect = pathsWhere(
    since,
    (_, path) =>
      (isDocument(path) || changes[path]?.outside) && !added.includes(path) && !grants.includes(grantFor(path)),
  )
  const changed = await uncommitted(workspace, since, suspect)
  if (!changed.length) return { added, undone }
  const rows = changed.map((path) => {
    const { before, after } = since[path] as Change
    return `${path} (${after ? 'changed' : 'gone'}; \`git show ${objectOf(before ?? '').slice(0, 12)}\` prints it as it was)`
  })
  const question =
    'The task may only add, and these files have changed since it began. If that was you, answer yes. If not, put them back first.'
  return {
    added,
    undone,
    doubt: { verdict: 'blocked', body: `${question}\n${listPaths(rows)}`, wants: changed.map(grantFor) },
  }
}

/** No role can commit, so a change that came with a commit is the user's. */
async function uncommitted(workspace: string, since: Changes, paths: string[]): Promise<string[]> {
  const committed = await versionsIn(workspace, await commitOf(workspace), paths)
  const wipedOut = await undoneWork(workspace, since, committed)
  return paths.filter((path) => committed.get(path) !== since[path]?.after || wipedOut.includes(path))
}

/** Takes back those of the task's changes that are forbidden, unless someone else has had a hand in them too. */
async function undo(hand: JobAtHand, isForbidden: (change: Change, path: string) => unknown): Promise<string[]> {
  const { root } = hand.crew
  const workspace = hand.dir
  const changes = await hand.refreshChanges('user')
  const paths = pathsWhere(
    changes,
    (change, path) => isForbidden(change, path) && !change.shared && isFile(change.after),
  )
  const versions = versionsOf(changes, 'before', paths)
  for (const path of obstructed(workspace, versions, versionsOf(changes, 'after'))) versions.delete(path)
  if (!versions.size) return []
  for (const path of versions.keys()) {
    if (!changes[path]?.after) continue
    cpSync(join(workspace, path), join(root, undoneFolder(hand.task.id), path), { verbatimSymlinks: true })
  }
  await checkOut(workspace, versions)
  await hand.refreshChanges('crew')
  return [...versions.keys()]
}
