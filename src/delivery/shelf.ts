// The changes of a task that was given up leave the checkout, and come back when it is tried again.
import { untilGone } from '../crew/headless/ending.ts'
import { pathsWhere, versionsOf } from '../engine/changes.ts'
import { recordChanges } from '../engine/runs.ts'
import type { Change } from '../engine/state.ts'
import { JobFailed } from '../errors.ts'
import { git, tryGit } from '../git/git.ts'
import { makeKeepsake, SHELVES } from '../git/history.ts'
import { commitOf, snapshot, treeWith, versionsIn } from '../git/trees.ts'
import { checkOut, isFile, mergeVersions, obstructed } from '../git/worktree.ts'
import { audit, listPaths, undoneWork } from './changes.ts'
import type { JobAtHand } from './job.ts'

export async function shelve(hand: JobAtHand): Promise<void> {
  const { root, state } = hand.crew
  // A command of a run that was withdrawn may still be writing.
  for (const [run, { task }] of Object.entries(state.headless))
    if (task === hand.task.id) await untilGone(hand.crew, run)
  const { changes, unclaimed } = await audit(root, hand.task)
  // Journalled before any file is touched, so that a second try does not take its predecessor's work for the user's.
  hand.commit((d, task) => recordChanges(d, task, changes))
  const { id, title } = hand.task
  const paths = Object.keys(changes)
  const ref = paths.length ? `${SHELVES}${id}` : null
  let left: string[] = []
  if (ref) {
    const head = await commitOf(root)
    const keep = async (side: 'before' | 'after', parent: string | null, message: string): Promise<string> =>
      makeKeepsake(root, await treeWith(root, head, versionsOf(changes, side)), [parent], message)
    await git(root, [
      'update-ref',
      ref,
      await keep('after', await keep('before', head, `Before ${id}`), `${id}: ${title}`),
    ])
    const [now, committed] = await Promise.all([
      versionsIn(root, await snapshot(root), paths),
      versionsIn(root, head, paths),
    ])
    const undone = await undoneWork(root, changes, committed)
    const isOnlyOurs = ({ after, shared }: Change, path: string): boolean =>
      !shared && isFile(after) && now.get(path) === after && (committed.get(path) !== after || undone.includes(path))
    const reverted = versionsOf(changes, 'before', pathsWhere(changes, isOnlyOurs))
    for (const path of obstructed(root, reverted, now)) reverted.delete(path)
    await checkOut(root, reverted)
    left = pathsWhere(changes, ({ before }, path) => !reverted.has(path) && now.get(path) !== before)
  }
  hand.commit((d) => d.emit({ type: 'task.shelved', task: id, ref, left: [...left, ...unclaimed] }))
}

export async function restore(hand: JobAtHand): Promise<void> {
  const { root } = hand.crew
  const { id, changes, shelf } = hand.task
  const paths = Object.keys(changes)
  const [now, committed] = await Promise.all([
    versionsIn(root, await snapshot(root), paths),
    versionsIn(root, await commitOf(root), paths),
  ])
  const restored = new Map<string, Change>()
  for (const [path, change] of Object.entries(changes)) {
    const found = now.get(path) ?? null
    const isPlain = found === change.before || found === change.after
    const merged = isPlain ? undefined : await mergeVersions(root, found, change.before, change.after)
    const after = isPlain ? change.after : merged?.isClean ? merged.version : undefined
    // Where the file has the change already, the branch is all that is known of the time before.
    const before = isPlain ? change.before : after === found ? (committed.get(path) ?? null) : found
    if (after !== undefined)
      restored.set(path, { ...change, before, after, ...(!isPlain && after === found && { shared: true }) })
  }
  const back = Object.fromEntries([...restored].filter(([, { before, after }]) => before !== after))
  const absent = pathsWhere(back, ({ after }, path) => now.get(path) !== after)
  const versions = versionsOf(back, 'after', absent)
  const conflicts = [...paths.filter((path) => !restored.has(path)), ...obstructed(root, versions, now)]
  if (conflicts.length) {
    throw new JobFailed(
      `These files have changed since, in the same places:\n${listPaths(conflicts)}`,
      `\`git show ${shelf}\` shows the task's version. Make each file as the task found it or as it left it.`,
    )
  }
  await checkOut(root, versions)
  hand.commit((d) => d.emit({ type: 'task.restored', task: id, changes: back }))
  if (shelf) await tryGit(root, ['update-ref', '-d', shelf])
}
