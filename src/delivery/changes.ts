// Telling a task's changes from everyone else's, in a checkout that they share.
import { KNOWLEDGE_DIR } from '../config/paths.ts'
import { mergeChanges, pathsWhere } from '../engine/changes.ts'
import type { Change, Changes, Task } from '../engine/state.ts'
import { mayWrite } from '../engine/writes.ts'
import { compareTrees, snapshot, versionsIn } from '../git/trees.ts'
import { loggedWrites } from '../inbox/write-log.ts'

export interface Audit {
  changes: Changes
  /** Changed while the run was open, and nobody has said by whom. */
  unclaimed: string[]
}

/** `changes` as the snapshot `tree` has them. Whatever has become of a path meanwhile is the doing of `by`. */
export async function changesIn(root: string, changes: Changes, tree: string, by: 'user' | 'crew'): Promise<Changes> {
  const now = await versionsIn(root, tree, Object.keys(changes))
  const later = pathsWhere(changes, ({ after }, path) => now.get(path) !== after).map((path): [string, Change] => [
    path,
    { before: null, after: now.get(path) ?? null, ...(by === 'user' && { shared: true }) },
  ])
  return mergeChanges(changes, Object.fromEntries(later))
}

/** The task's changes with those since its base snapshot. `listed` are the files and folders that a report claims. */
export async function audit(root: string, task: Task, writes: string[][], listed: string[] = []): Promise<Audit> {
  if (!task.base) return { changes: task.changes, unclaimed: [] }
  const { changes, renames } = await compareTrees(root, task.base, await snapshot(root))
  const claims = new Set([...loggedWrites(root, task), ...Object.keys(task.changes)])
  const isListed = (path: string): boolean => listed.some((claim) => !claim || `${path}/`.startsWith(`${claim}/`))
  const own = new Set(Object.keys(changes).filter((path) => claims.has(path) || isListed(path)))
  // Otherwise a file could be moved into the scope from where the role may not write.
  for (const pair of renames) if (pair.some((path) => own.has(path))) for (const path of pair) own.add(path)
  const later = [...own].map((path) => [path, { ...changes[path], ...(!mayWrite(writes, path) && { outside: true }) }])
  return {
    changes: mergeChanges(task.changes, Object.fromEntries(later)),
    unclaimed: Object.keys(changes).filter((path) => !own.has(path) && !isNote(path)),
  }
}

/** What has changed in the checkout since the task began, and is not the task's. */
export async function othersChanges(root: string, { origin, changes }: Task, head: string | null): Promise<string[]> {
  if (!origin) return []
  const since = (await compareTrees(root, origin, await snapshot(root))).changes
  const committed = await versionsIn(root, head, Object.keys(since))
  return pathsWhere(
    since,
    ({ after }, path) => !Object.hasOwn(changes, path) && !isNote(path) && committed.get(path) !== after,
  )
}

/** Roles keep notes at any time, and those are the user's to commit. */
function isNote(path: string): boolean {
  return path.startsWith(`${KNOWLEDGE_DIR}/`)
}

export function listPaths(paths: string[]): string {
  const shown = paths.slice(0, 30).map((path) => `- ${path}`)
  return [...shown, ...(paths.length > shown.length ? [`- and ${paths.length - shown.length} more`] : [])].join('\n')
}
