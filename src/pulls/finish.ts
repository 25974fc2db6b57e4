// After a merge: finds the commit on the target, and only then records the delivery and tidies up.

import type { RequestSnapshot } from '../engine/requests/next-action.ts'
import { dropFixedFailures } from '../engine/runs/findings.ts'
import { describeChecked } from '../engine/runs/landing.ts'
import { completeRun } from '../engine/runs/runs.ts'
import { fingerprintOf } from '../engine/state/changes.ts'
import type { Run, Task } from '../engine/state/state.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { git, tryGit } from '../git/git.ts'
import { containsCommit, shortName } from '../git/history.ts'
import { fetchBranch, pushWithLease, trackingRef } from '../git/remote.ts'
import { isServiceFailure, ServiceFailed } from '../git/service-failure.ts'
import { changedPaths, commitOf } from '../git/trees.ts'
import { commitToBranch } from '../lanes/branch.ts'
import { saveToBackupRef } from '../lanes/stray-files.ts'
import type { JobContext } from '../pipeline/job.ts'
import { toForgeError } from './forge-error.ts'
import { issueToClose } from './issue.ts'
import type { ForgeContext, RequestJob } from './snapshot.ts'
import { fastForwardToRemote } from './upstream.ts'

export async function finishDelivery(job: RequestJob, snapshot: RequestSnapshot): Promise<undefined> {
  const { context, run, root, remote } = job
  const { task } = context
  const { target } = worktreeOf(task)
  const commit = await commitOnTarget(job, target, snapshot)
  const url = snapshot.shown?.url ?? null
  const lines = [
    url && (snapshot.shown?.state === 'open' ? `The forge still showed its request as open: ${url}` : url),
    await describeTree(root, task, snapshot.shown?.commit === commit ? commit : snapshot.tip),
    await closeIssue(job, task).catch(refusalToNote('Its issue is still open.')),
    await deleteBranch(job, task, snapshot).catch(refusalToNote(`Its branch is still on ${remote}.`)),
  ]
  await recordDelivery(context, run, commit, url, lines)
}

/** For a task that was to land locally, but whose request was merged. Later steps must build on that merge. */
export async function finishDeliveryOffline(context: JobContext, run: Run, commit: string): Promise<undefined> {
  const { task, crew } = context
  const url = task.request?.url ?? null
  const left = 'The forge was not called again, so see that its issue is closed and its branch is gone.'
  await recordDelivery(context, run, commit, url, [url, await describeTree(crew.root, task, commit), left])
}

async function recordDelivery(
  context: JobContext,
  run: Run,
  commit: string,
  url: string | null,
  notes: (string | null | undefined)[],
): Promise<void> {
  const { task, crew } = context
  const { root, setup } = crew
  const { target } = worktreeOf(task)
  const headline = await git(root, ['log', '--no-show-signature', '-n', '1', '--format=%h %s', commit, '--'])
  const lines = [
    `Merged into ${setup.delivery.remote}/${shortName(target)}: ${headline}`,
    ...notes,
    await backUpUnmergedWork(root, task),
    await fastForwardToRemote(root, setup, target),
  ]
  context.commit((d) => {
    if (url) d.emit({ type: 'request.merged', task: task.id, url })
    dropFixedFailures(d, task)
    d.emit({ type: 'land.complete', task: task.id, commit })
    completeRun(d, run, { verdict: 'pass', body: lines.filter(Boolean).join('\n') })
  })
}

/** Returns the commit that the forge names, or the one with the run's trailer if a person merged with git. */
async function commitOnTarget(
  { root, remote }: ForgeContext,
  target: string,
  { landed, shown }: RequestSnapshot,
): Promise<string> {
  const commit = shown?.state === 'merged' && shown.commit
  if (commit && (await containsCommit(root, await fetchBranch(root, remote, target), commit))) return commit
  if (landed) return landed
  const name = `${remote}/${shortName(target)}`
  // A replica may lag. Status 409 causes a few retries.
  throw new ServiceFailed('refused', `${shown?.url} counts as merged, but ${name} does not have it.`, { status: 409 })
}

async function describeTree(root: string, task: Task, commit: string): Promise<string> {
  const { request } = task
  const isSame = request?.offer && !(await changedPaths(root, request.offer.commit, commit)).length
  if (!isSame)
    return 'It was merged with other work, so its tree is not the checked one. `agentcrew verify` checks that.'
  return describeChecked(task)
}

/** Turns a permanent refusal into a note, since merged work is delivered even if the forge refuses the cleanup. */
function refusalToNote(note: string): (error: unknown) => string {
  return (error) => {
    if (!isServiceFailure(error, 'refused') || toForgeError(error).recovery !== 'stays') throw error
    return `${note} ${error.message.split('\n')[0]}`
  }
}

/** A closing reference works only on the default branch, and can be switched off. */
async function closeIssue({ forge }: ForgeContext, task: Task): Promise<string | undefined> {
  const number = await issueToClose(forge, task)
  const issue = number && (await forge.issues.get(number))
  if (!issue) return undefined
  if (issue.isOpen) await forge.issues.close(issue.number)
  return `Its issue #${issue.number} is closed.`
}

async function deleteBranch(
  { root, remote }: ForgeContext,
  task: Task,
  { head, shown }: RequestSnapshot,
): Promise<string | undefined> {
  const { branch } = worktreeOf(task)
  const { offer: requestCommit, head: known, isShared } = task.request ?? {}
  const isSafeToDelete =
    (shown?.state === 'merged' && head === shown.head) || (!isShared && [requestCommit?.commit, known].includes(head))
  if (head && !isSafeToDelete)
    return `${shortName(branch)} stays on ${remote}, since it has commits that were not merged.`
  if (head) await pushWithLease(root, remote, branch, null, head)
  await tryGit(root, ['update-ref', '-d', trackingRef(remote, branch)])
  return undefined
}

/** A person may merge while a role still answers a comment. */
async function backUpUnmergedWork(root: string, task: Task): Promise<string | undefined> {
  if (task.request?.pushed === fingerprintOf(task.changes)) return undefined
  await commitToBranch(root, task)
  const ref = await saveToBackupRef(root, task.id, new Map(), await commitOf(root, worktreeOf(task).branch))
  return `The task was changed after what was merged. That work has not landed, and is in the history of ${ref}.`
}
