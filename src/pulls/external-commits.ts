// Somebody else has pushed to the request's branch. Their commits stay, and what they change joins the task.

import type { RequestSnapshot } from '../engine/requests/next-action.ts'
import { completeRun, type RunResult } from '../engine/runs/runs.ts'
import { mergeChanges, pathsWhere } from '../engine/state/changes.ts'
import { listPaths } from '../engine/state/paths.ts'
import type { Change, Changes, Task, Version } from '../engine/state/state.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { LEDGER_FILE } from '../engine/state/writes.ts'
import { git } from '../git/git.ts'
import { mergeBase, shortName } from '../git/history.ts'
import { fetchBranch } from '../git/remote.ts'
import { changedPaths, versionsIn } from '../git/trees.ts'
import { type Merged, mergeVersions } from '../git/worktree.ts'
import { commitToBranch, treeOf } from '../lanes/branch.ts'
import { rebase } from '../pipeline/branch/rebase.ts'
import { JobFailed } from '../system/errors.ts'
import type { RequestJob } from './snapshot.ts'

export async function adoptExternalCommits(
  { context, run, root, remote }: RequestJob,
  snapshot: RequestSnapshot,
): Promise<RunResult | undefined> {
  const { branch, base } = worktreeOf(context.task)
  const { tip, shown } = snapshot
  // They may have merged the target in, and that is no change of theirs.
  if (tip !== base) return rebase(context, run, tip)
  const head = await fetchBranch(root, remote, branch, snapshot.head)
  const { task } = context
  const theirs = await changesAt(root, task, head, tip)
  const paths = Object.keys(theirs)
  const grant = `head:${head}`
  if (paths.length && !task.grants.includes(grant)) {
    const others = [head, `^${tip}`, ...(task.request?.head ? [`^${task.request.head}`] : [])]
    const commits = await git(root, ['log', '--no-show-signature', '-n', '5', '--format=- %h by %an', ...others, '--'])
    const body = [
      `${shortName(branch)} on ${remote} has changes that no check or judge here has seen.`,
      `A yes takes them into the task, which is then checked on this machine and judged again.`,
      ...(shown ? [`Or merge it yourself: ${shown.url}`] : []),
      commits,
      listPaths(paths),
    ]
    return { verdict: 'blocked', body: body.filter(Boolean).join('\n'), wants: [grant] }
  }
  const changes = mergeChanges(task.changes, theirs)
  const conflicts = pathsWhere(theirs, ({ conflict }) => conflict)
  context.commit((d) => {
    d.emit({ type: 'request.shared', task: task.id, head })
    if (paths.length) d.emit({ type: 'worktree.rebased', task: task.id, base, changes })
    const body = `A person has pushed to ${shortName(branch)}. Resolve these conflicts, keeping the intent of both sides:`
    if (conflicts.length) completeRun(d, run, { verdict: 'fail', body: `${body}\n${listPaths(conflicts)}` })
  })
  await commitToBranch(root, context.task)
  return undefined
}

/** Returns what `head` would change in the task's tree, ignoring what the branch had when it was last seen. */
async function changesAt(root: string, task: Task, head: string, tip: string): Promise<Changes> {
  const name = shortName(worktreeOf(task).branch)
  const { head: known, offer: requestCommit } = task.request ?? {}
  const fork = await mergeBase(root, head, tip)
  if (!fork) throw new JobFailed(`${name} on the remote shares no history with its target.`, 'Rename that branch.')
  const had = known ? await changedPaths(root, (await mergeBase(root, known, tip)) ?? tip, known) : []
  const paths = [...new Set([...had, ...(await changedPaths(root, fork, head))])].filter((one) => one !== LEDGER_FILE)
  const [own, theirs, atFork, lastSeen] = await Promise.all([
    versionsIn(root, await treeOf(root, task), paths),
    versionsIn(root, head, paths),
    versionsIn(root, fork, paths),
    versionsIn(root, known ?? null, had),
  ])
  const changes = new Map<string, Change>()
  for (const path of paths) {
    const [before = null, after = null] = [own.get(path), theirs.get(path)]
    const common = (lastSeen.has(path) ? lastSeen : atFork).get(path) ?? null
    if (after === common || after === before) continue
    const mergeFrom = async (from: Version): Promise<Merged | undefined> =>
      after && before === from
        ? { version: after, isClean: true }
        : mergeVersions(root, before, from, after, [task.id, name])
    let merged = await mergeFrom(common)
    // Only the request commit has the generated statuses, so a nearby edit seems to conflict. Retry, including them.
    if (merged?.isClean === false && requestCommit?.books.includes(path)) {
      const whole = await mergeFrom(atFork.get(path) ?? null)
      if (whole?.isClean) merged = whole
    }
    // If two versions cannot be merged, the person's version wins.
    if (merged?.version !== before)
      changes.set(path, {
        before,
        after: merged?.version ?? after,
        output: undefined,
        ...(merged?.isClean === false && { conflict: true }),
      })
  }
  return Object.fromEntries(changes)
}
