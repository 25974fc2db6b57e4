// Telling a task's changes from everyone else's, in a checkout that they share.

import { KNOWLEDGE_DIR } from '../config/paths.ts'
import { mergeChanges, pathsWhere } from '../engine/changes.ts'
import { isWithin } from '../engine/paths.ts'
import { isWritingRun } from '../engine/runs.ts'
import type { Change, Changes, Task } from '../engine/state.ts'
import { type Worktree, workspaceOf } from '../engine/worktree.ts'
import { mayWrite, scopesOf } from '../engine/writes.ts'
import { wasCommitted } from '../git/history.ts'
import { commitOf, compareTrees, snapshot, type Versions, versionsIn } from '../git/trees.ts'
import { othersEdits } from '../inbox/quiet.ts'
import { loggedWrites } from '../inbox/write-log.ts'

export interface Audit {
  changes: Changes
  /** Changed while the run was open, and nobody has said by whom. */
  unclaimed: string[]
}

/** The task's changes as the snapshot `tree` has them. Whatever has become of a path meanwhile is the doing of `by`. */
export async function changesIn(root: string, task: Task, tree: string, by: 'user' | 'crew'): Promise<Changes> {
  const { changes, worktree } = task
  const now = await versionsIn(root, tree, Object.keys(changes))
  const later = pathsWhere(changes, ({ after }, path) => now.get(path) !== after).map((path): [string, Change] => [
    path,
    { before: null, after: now.get(path) ?? null, ...(by === 'user' && !worktree && { shared: true }) },
  ])
  return mergeChanges(changes, Object.fromEntries(later))
}

/** What a report says of its run: where it may write, and the files and folders that it lists. */
export interface Claim {
  writes: string[][]
  listed: string[]
  addOnly?: boolean
}

/** The task's changes with those since its base snapshot, up to now or to one just `taken`. A run that was withdrawn has made no claim. */
export async function audit(root: string, task: Task, claim?: Claim, taken?: string): Promise<Audit> {
  if (!task.base) return { changes: task.changes, unclaimed: [] }
  const tree = taken ?? (await snapshot(workspaceOf(root, task)))
  if (task.worktree) return { changes: await auditWorktree(task, task.worktree, tree, claim), unclaimed: [] }
  const { changes, renames } = await compareTrees(root, task.base, tree)
  const paths = Object.keys(changes)
  const listed = claim?.listed ?? []
  const known = new Set([...loggedWrites(root, task), ...Object.keys(task.changes)])
  const isListed = (path: string): boolean =>
    listed.some((entry) => isWithin(path, entry) && (!isNote(path) || isWithin(entry, KNOWLEDGE_DIR)))
  // The folder that a step adds to has the user's files too, and to list it says nothing of those.
  const isSpared = (path: string): boolean => Boolean(claim?.addOnly && changes[path]?.before) && !listed.includes(path)
  const own = new Set(paths.filter((path) => known.has(path) || (isListed(path) && !isSpared(path))))
  // Otherwise a file could be moved into the scope from where the role may not write.
  for (const pair of renames) if (pair.some((path) => own.has(path))) for (const path of pair) own.add(path)
  // A file that takes the place of a folder, or the reverse, cannot be committed without what it replaces.
  for (const path of paths) {
    const above = foldersOf(path).find((folder) => Object.hasOwn(changes, folder))
    if (above && (own.has(above) || own.has(path))) own.add(above).add(path)
  }
  const untouched = listed.filter((path) => path && !own.has(path) && !Object.hasOwn(task.changes, path))
  const later = [...[...own].map((path) => [path, changes[path]] as const), ...(await leftOver(root, tree, untouched))]
  // Without a claim, only what the guard has let through is known to be allowed.
  const isAllowed = (path: string, change?: Change): boolean =>
    claim ? allows(claim, task, path, change) : known.has(path)
  const shared = new Set(othersEdits(root, task))
  // Once a role has changed a step's output, it is work like any other and needs the judges.
  const marked = later.map(([path, change]) => [
    path,
    {
      ...change,
      output: undefined,
      ...(!isAllowed(path, change) && { outside: true }),
      ...(shared.has(path) && { shared: true }),
    },
  ])
  return {
    changes: mergeChanges(task.changes, Object.fromEntries(marked)),
    unclaimed: paths.filter((path) => !own.has(path) && !isNote(path)),
  }
}

function allows({ writes, addOnly }: Claim, task: Task, path: string, change?: Change): boolean {
  return mayWrite(writes, path) && !(addOnly && (task.changes[path] ?? change)?.before)
}

/** Nobody else works in a worktree, so all that has changed there is the run's, whatever its report lists. */
async function auditWorktree(
  task: Task,
  { path: dir, base, copied }: Worktree,
  tree: string,
  claim?: Claim,
): Promise<Changes> {
  const { changes } = await compareTrees(dir, task.base ?? base, tree)
  const paths = Object.keys(changes).filter((path) => !copied.includes(path))
  // The snapshot has what set-up left as well.
  const committed = await versionsIn(dir, base, paths)
  const writes = task.runs.find((run) => isWritingRun(task, run))?.writes ?? scopesOf(task)
  const later = paths.map((path): [string, Change] => {
    const change = { before: committed.get(path) ?? null, after: changes[path]?.after ?? null, output: undefined }
    return [path, allows(claim ?? { writes, listed: [] }, task, path, change) ? change : { ...change, outside: true }]
  })
  return mergeChanges(task.changes, Object.fromEntries(later))
}

/** Those of `paths` that were uncommitted before the run. An earlier run may have left them, or the user. */
async function leftOver(root: string, tree: string, paths: string[]): Promise<[string, Change][]> {
  if (!paths.length) return []
  const [committed, now] = await Promise.all([
    versionsIn(root, await commitOf(root), paths),
    versionsIn(root, tree, paths),
  ])
  return paths
    .filter((path) => committed.get(path) !== now.get(path))
    .map((path) => [path, { before: committed.get(path) ?? null, after: now.get(path) ?? null, shared: true }])
}

/** The paths that the task has put back as the branch has them, and so has wiped out work that is in no commit. */
export async function undoneWork(root: string, changes: Changes, committed: Versions): Promise<string[]> {
  const undone: string[] = []
  for (const [path, { before, after }] of Object.entries(changes)) {
    if (before && committed.get(path) === after && !(await wasCommitted(root, path, before))) undone.push(path)
  }
  return undone
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

/** What has changed in the checkout since the task began, and is not the task's. */
export async function othersChanges(
  root: string,
  { origin, changes, worktree }: Task,
  head: string | null,
): Promise<string[]> {
  if (!origin || worktree) return []
  const since = (await compareTrees(root, origin, await snapshot(root))).changes
  const committed = await versionsIn(root, head, Object.keys(since))
  return pathsWhere(
    since,
    ({ after }, path) => !Object.hasOwn(changes, path) && !isNote(path) && committed.get(path) !== after,
  )
}

/** Roles keep notes at any time, and those are the user's to commit. */
function isNote(path: string): boolean {
  return isWithin(path, KNOWLEDGE_DIR)
}

export function listPaths(paths: string[]): string {
  const shown = paths.slice(0, 30).map((path) => `- ${path}`)
  return [...shown, ...(paths.length > shown.length ? [`- and ${paths.length - shown.length} more`] : [])].join('\n')
}
