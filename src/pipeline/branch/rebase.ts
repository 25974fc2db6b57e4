// Rebases a change set onto a newer commit of its target, with git's own merge in the checks' lane.

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { completeRun, type RunResult } from '../../engine/runs/runs.ts'
import { authoredVersion, pathsWhere, versionsOf } from '../../engine/state/changes.ts'
import { listPaths } from '../../engine/state/paths.ts'
import type { Change, Changes, Run, Task } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { mayWrite, scopesOf } from '../../engine/state/writes.ts'
import { git } from '../../git/git.ts'
import { makeBackupCommit, shortName } from '../../git/history.ts'
import { untrackedFiles } from '../../git/linked-worktrees.ts'
import { cherryPick, withConflictMarkers } from '../../git/merge.ts'
import { compareTrees, treeWith, versionsIn } from '../../git/trees.ts'
import { commitToBranch, type Work } from '../../lanes/branch.ts'
import { withCheckLane } from '../../lanes/locks.ts'
import { populateLane } from '../../lanes/populate.ts'
import type { JobContext } from '../job.ts'

const MAX_REBASES = 8

interface RebaseResult {
  changes: Changes
  tree?: string
  /** By path: whether the file has conflict markers. */
  conflicts: Map<string, boolean>
}

/** Returns a result only if the task cannot be rebased. Otherwise aborts the job; the next one uses the new base. */
export async function rebase(context: JobContext, run: Run, onto: string): Promise<RunResult | undefined> {
  const { crew, task } = context
  const { branch, target, rebases, base } = worktreeOf(task)
  const name = shortName(target)
  if (rebases >= MAX_REBASES) return { verdict: 'blocked', body: `${name} kept moving while the change was checked.` }
  const { changes, conflicts, tree } = await cherryPickWork(context, { base, changes: task.changes }, onto, branch)
  const landed = conflicts.size
    ? await git(crew.root, ['log', '--no-show-signature', '-n', '20', '--format=- %h %s', `${base}..${onto}`])
    : ''
  const lines = [...conflicts].map(([path, hasMarkers]) => `${path}: ${describeConflict(hasMarkers, changes[path])}`)
  const body = [
    `${name} has moved on, and the workspace now builds on it. These files conflict:\n${listPaths(lines)}`,
    `The markers are committed, so \`git status\` shows nothing. Resolve each, keeping the intent of both sides. New on ${name}:\n${landed}`,
  ].join('\n\n')
  context.commit((d) => {
    const conflicted = conflicts.size ? tree : undefined
    d.emit({ type: 'worktree.rebased', task: task.id, base: onto, changes, conflicted })
    if (conflicts.size) completeRun(d, run, { verdict: 'fail', body, raced: true })
  })
  await commitToBranch(crew.root, context.task)
  context.abort()
  return undefined
}

/** Rebases resumed work, which may depend on newer commits. On a conflict, leaves the rebase to the landing. */
export async function rebaseIfClean(context: JobContext, work: Work, tip: string, branch: string): Promise<Work> {
  if (tip === work.base) return work
  const { changes, conflicts } = await cherryPickWork(context, work, tip, branch)
  return conflicts.size ? work : { base: tip, changes }
}

export async function cherryPickWork(
  { crew, task, signal }: JobContext,
  work: Work,
  onto: string,
  branch: string,
): Promise<RebaseResult> {
  const { root } = crew
  if (!Object.keys(work.changes).length) return { changes: {}, conflicts: new Map() }
  const own = await treeWith(root, work.base, versionsOf(work.changes, 'after'))
  // The commit's subject appears in the conflict markers.
  const commit = await makeBackupCommit(root, own, [work.base], shortName(branch))
  const { tree, conflicts } = await withCheckLane(crew, signal, async (lane) => {
    await populateLane(crew, lane, onto, { signal, skipsSetUp: true })
    // git would not overwrite a file that set-up has left where the task adds one.
    const added = pathsWhere(work.changes, ({ before }) => !before)
    for (const path of await untrackedFiles(lane.dir, added.length ? ['.'] : [], '--exclude-standard'))
      if (added.includes(path)) rmSync(join(lane.dir, path))
    return cherryPick(lane.dir, commit)
  })
  const [theirs, ours] = await Promise.all([compareTrees(root, work.base, onto), compareTrees(root, onto, tree)])
  const renamed = new Map(theirs.renames)
  const movedTo = (path: string): string => (!ours.changes[path] && renamed.get(path)) || path
  const atTip = await versionsIn(root, onto, Object.keys(work.changes).map(movedTo))
  const changes = new Map<string, Change>()
  for (const [path, change] of Object.entries(ours.changes))
    changes.set(path, mayWrite(scopesOf(task), path) ? change : { ...change, outside: true })
  for (const [from, known] of Object.entries(work.changes)) {
    const path = movedTo(from)
    // A change that the target already contains stays in the set, because it has been judged.
    const { before = atTip.get(path) ?? null, after = before } = ours.changes[path] ?? {}
    const authoredAt = known.authoredAt ?? (path === from ? undefined : from)
    changes.set(path, { ...known, before, after, authored: authoredVersion(known), authoredAt })
  }
  for (const [path, hasMarkers] of conflicts) {
    const change = changes.get(path)
    // A conflicted file without markers needs judging again: no judge has seen the version that it now replaces.
    const authored = hasMarkers ? undefined : `${change?.after} over ${change?.before}`
    if (change) changes.set(path, { ...change, authored, ...(hasMarkers && { conflict: true }) })
  }
  return { changes: Object.fromEntries(changes), tree, conflicts }
}

function describeConflict(hasMarkers: boolean, change: Change | undefined): string {
  if (hasMarkers) return 'it has conflict markers'
  if (!change?.after) return 'it was changed there, and this change deletes it or has something in its way'
  return change.before
    ? 'it cannot be merged, and is still as you left it'
    : 'it was deleted, moved or made a folder there, and is still as you left it'
}

/** The files in which a rebase has left markers that are still there. */
export async function findUnresolvedConflicts(root: string, task: Task, commit: string): Promise<string[]> {
  const paths = pathsWhere(task.changes, ({ conflict, after }) => conflict && after)
  const [marked, before] = await Promise.all(
    [commit, worktreeOf(task).base].map((tree) => withConflictMarkers(root, paths, tree)),
  )
  return marked?.filter((path) => !before?.includes(path)) ?? []
}
