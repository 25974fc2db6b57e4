// Whatever a worktree holds is put safely into git before anything there is overwritten or removed.
import { pathsWhere, versionsOf } from '../../engine/changes.ts'
import type { Change, Changes, Task } from '../../engine/state.ts'
import type { Worktree } from '../../engine/worktree.ts'
import { mayWrite } from '../../engine/writes.ts'
import { git } from '../../git/git.ts'
import { makeKeepsake, mergeBase, SHELVES } from '../../git/history.ts'
import { settleOn } from '../../git/linked.ts'
import { commitOf, compareTrees, snapshot, treeWith, type Versions, versionsIn } from '../../git/trees.ts'
import { checkOut, isFile } from '../../git/worktree.ts'
import type { JobAtHand } from '../job.ts'

export function worktreeOf({ id, worktree }: Task): Worktree {
  if (!worktree) throw new Error(`${id} has no worktree`)
  return worktree
}

/** The tree that the task would land if its target had not moved. */
export function treeOf(root: string, task: Task): Promise<string> {
  return treeWith(root, worktreeOf(task).base, versionsOf(task.changes, 'after'))
}

/** Brings the task's branch up to its change set. The branch only grows, so a commit that the user made there stays. */
export async function putOnBranch(root: string, task: Task): Promise<void> {
  const { branch, base } = worktreeOf(task)
  const [tree, tip] = await Promise.all([treeOf(root, task), commitOf(root, branch)])
  const both = [...new Set([tip ?? base, base])]
  const independent = both.length > 1 ? await git(root, ['merge-base', '--independent', ...both]) : base
  const parents = both.filter((commit) => independent.includes(commit))
  const [first = base] = parents
  const isThere = parents.length === 1 && (await git(root, ['rev-parse', `${first}^{tree}`])) === tree
  const commit = isThere ? first : await makeKeepsake(root, tree, parents, `Work on ${task.id}: ${task.title}`)
  if (commit !== tip) await git(root, ['update-ref', branch, commit, tip ?? ''])
}

/** How the snapshot `found` differs from what the task has, leaving aside what was copied or set up. */
export async function straysIn(root: string, task: Task, found: string): Promise<Changes> {
  const { copied, extras } = worktreeOf(task)
  const { changes } = await compareTrees(root, await treeOf(root, task), found)
  const isStray = ([path, { after }]: [string, Change]): boolean =>
    isFile(after) && !copied.includes(path) && !extras.includes(path)
  return Object.fromEntries(Object.entries(changes).filter(isStray))
}

/** Saves those of `strays` that the task's branch lacks, under a ref of their own. */
export async function saveStrays(hand: JobAtHand, strays: Changes): Promise<void> {
  const { root } = hand.crew
  const { id } = hand.task
  if (!Object.keys(strays).length) return
  // After a kill, the files may still be those of the commit before.
  const recent = await Promise.all(['', '^'].map((back) => commitOf(root, worktreeOf(hand.task).branch + back)))
  const kept = await Promise.all(recent.map((commit) => versionsIn(root, commit, Object.keys(strays))))
  const paths = pathsWhere(strays, ({ after }, path) => after && kept.every((versions) => versions.get(path) !== after))
  if (!paths.length) return
  const ref = await keepAside(root, id, versionsOf(strays, 'after', paths))
  hand.commit((d) => d.emit({ type: 'worktree.swept', task: id, ref, paths }))
}

/** Adds `files`, and the history of `commit`, to what is kept of a task beside its work. Gives the ref. */
export async function keepAside(
  root: string,
  id: string,
  files: Versions,
  commit: string | null = null,
): Promise<string> {
  const ref = `${SHELVES}left/${id}`
  const earlier = await commitOf(root, ref)
  const tree = await treeWith(root, earlier, files)
  await git(root, [
    'update-ref',
    ref,
    await makeKeepsake(root, tree, [earlier, commit], `Left in the worktree of ${id}`),
  ])
  return ref
}

/**
 * Leaves the worktree with the task's tree and nothing else, so that a check sees what would land. What the crew's own
 * commands have just left is `litter`, and not worth saving.
 */
export async function sweep(hand: JobAtHand, what: 'strays' | 'litter'): Promise<void> {
  const { crew, task, dir } = hand
  if (!task.worktree) return
  const strays = await straysIn(crew.root, task, await snapshot(dir))
  if (what === 'strays') await saveStrays(hand, strays)
  if (Object.keys(strays).length) await checkOut(dir, versionsOf(strays, 'before'))
}

export async function checkpoint(hand: JobAtHand): Promise<void> {
  await putOnBranch(hand.crew.root, hand.task)
  await settleOn(hand.dir, worktreeOf(hand.task).branch)
}

export interface Work {
  base: string
  changes: Changes
}

/** The work in `tree`, a snapshot or the branch's tip, as a change set. New paths are held to `writes`. */
export async function workIn(
  root: string,
  task: Task,
  where: Pick<Worktree, 'branch' | 'target'>,
  tree: string,
  writes: string[][],
): Promise<Work | undefined> {
  const { base: known, copied = [], extras = [] } = task.worktree ?? {}
  const shared = await mergeBase(root, where.target, where.branch)
  // The user may have merged the target in by hand. If instead they have rewritten it, the known base still holds.
  const isBehind = async (other?: string): Promise<boolean> =>
    Boolean(known && other && (await mergeBase(root, known, other)) === known)
  const base = (await isBehind(where.branch)) && !(await isBehind(shared)) ? known : shared
  if (!base) return undefined
  const found = (await compareTrees(root, base, tree)).changes
  const paths = pathsWhere(found, (_, path) => task.changes[path] || ![...copied, ...extras].includes(path))
  const changeAt = (path: string): Change => {
    const [earlier, change] = [task.changes[path], found[path] as Change]
    if (earlier?.after === change.after) return { ...earlier, ...change }
    const isOutside = earlier ? earlier.outside : !mayWrite(writes, path)
    return { ...change, ...(isOutside && { outside: true }), ...(earlier?.conflict && { conflict: true }) }
  }
  // A change that the base has by now has still been judged.
  const absorbed = Object.entries(task.changes).filter(([, { before, after }]) => before === after)
  return { base, changes: Object.fromEntries([...absorbed, ...paths.map((path) => [path, changeAt(path)])]) }
}
