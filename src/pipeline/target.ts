// The branch that work lands on, and the user's checkout of it.

import type { Setup } from '../engine/setup/setup.ts'
import { listPaths } from '../engine/state/paths.ts'
import { lookUp } from '../engine/state/select.ts'
import type { Version } from '../engine/state/state.ts'
import type { Worktree } from '../engine/state/worktree.ts'
import { currentBranch, hasIdentity, operationInProgress, shortName } from '../git/history.ts'
import { checkedOutAt } from '../git/linked-worktrees.ts'
import { trackingRef } from '../git/remote.ts'
import { commitOf, stage, stagedVersions, type Versions, versionsIn, versionsOnDisk } from '../git/trees.ts'
import { checkOut, isFile, obstructedPaths } from '../git/worktree.ts'
import { BadInput, JobFailed } from '../system/errors.ts'

export async function chooseTarget(root: string, { delivery }: Setup): Promise<string> {
  const target = delivery.branch ? `refs/heads/${delivery.branch}` : await currentBranch(root)
  if (target) return target
  throw new BadInput(
    'HEAD is detached, so there is no branch to land on.',
    'Run `git switch -c NAME`, or set delivery.branch.',
  )
}

/** The tip of `target`, or null if that is checked out and has no commit yet. */
export async function parentOn(root: string, target: string): Promise<string | null> {
  // A name such as main~1 would be read as a commit.
  const tip = /[~^:]|@\{/.test(target) ? null : await commitOf(root, target)
  if (tip || target === (await currentBranch(root))) return tip
  throw new BadInput(`There is no branch ${shortName(target)} to land on.`, 'Make it with `git branch`.')
}

export async function tipOf(root: string, target: string): Promise<string> {
  const tip = await parentOn(root, target)
  if (tip) return tip
  throw new BadInput(`${shortName(target)} has no commit yet, and tickets start from one.`, 'Commit what you have.')
}

/** Throws if the user is in the middle of a merge, a rebase or the like on `target`. */
export async function requireNoOperation(root: string, target: string): Promise<void> {
  // A rebase of the target detaches HEAD, and would undo a commit that was made meanwhile.
  const dir = (await currentBranch(root)) ? await checkedOutAt(root, target) : root
  const operation = dir && operationInProgress(dir)
  if (operation) throw new JobFailed(`A ${operation} is in progress in the checkout.`, 'Finish or abort it first.')
}

export async function requireIdentity(root: string): Promise<void> {
  if (await hasIdentity(root)) return
  throw new JobFailed('git does not know who you are.', 'Set user.name and user.email with `git config` first.')
}

/**
 * Throws, as a fast-forward would, if `incoming` would overwrite uncommitted work where `branch` is checked out.
 * `taken` holds the versions that the user handed to the task, which may be overwritten.
 */
export async function requireNoOverwrite(
  root: string,
  branch: string,
  parent: string | null,
  incoming: Versions,
  taken: Worktree['taken'] = {},
): Promise<void> {
  const dir = incoming.size ? await checkedOutAt(root, branch) : undefined
  if (!dir) return
  const paths = [...incoming.keys()]
  const [committed, staged, now] = await Promise.all([
    versionsIn(root, parent, paths),
    stagedVersions(dir, paths),
    versionsOnDisk(dir, paths),
  ])
  const isTheirs = (path: string, version: Version | undefined): boolean =>
    ![committed.get(path), incoming.get(path), lookUp(taken, path)].includes(version)
  const changed = paths.filter(
    (path) => isTheirs(path, staged.get(path)) || (now.get(path) && isTheirs(path, now.get(path))),
  )
  const inTheWay = [...new Set([...changed, ...obstructedPaths(dir, filesAmong(incoming), now)])]
  if (!inTheWay.length) return
  throw new JobFailed(
    `The landing would overwrite what is not committed in ${dir}:\n${listPaths(inTheWay)}`,
    'Commit it, or move it away.',
  )
}

/** Updates the user's checkout to a commit made outside it. Skips files that the user has changed meanwhile. */
export async function updateCheckout(
  root: string,
  branch: string,
  parent: string | null,
  landed: string[],
  taken: Worktree['taken'] = {},
): Promise<void> {
  const dir = await checkedOutAt(root, branch)
  if (!dir) return
  const [before, after, now] = await Promise.all([
    versionsIn(root, parent, landed),
    versionsIn(root, branch, landed),
    versionsOnDisk(dir, landed),
  ])
  const changed = new Map([...after].filter(([path, version]) => before.get(path) !== version))
  const isOurs = (path: string): boolean => [null, before.get(path), lookUp(taken, path)].includes(now.get(path))
  const due = new Map([...filesAmong(changed)].filter(([path]) => isOurs(path)))
  for (const path of obstructedPaths(dir, due, now)) due.delete(path)
  await checkOut(dir, due)
  await stage(dir, changed)
}

/** As after a pull, the user's clone of a submodule stays where it is. */
function filesAmong(versions: Versions): Versions {
  return new Map([...versions].filter(([, version]) => isFile(version)))
}

export function upstreamOf({ delivery }: Setup, target: string): string {
  return trackingRef(delivery.remote, target)
}
