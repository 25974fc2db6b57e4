// Lands a task through a request. Each action is chosen from a fresh snapshot, so none repeats after a crash.

import {
  actionForReview,
  actionForSnapshot,
  type ForgeRequest,
  grantToReopen,
  waitInQueue,
} from '../engine/requests/next-action.ts'
import { pauseAfterError, pauseRequest } from '../engine/requests/waiting.ts'
import { recordMergeIntent } from '../engine/runs/landing.ts'
import { completeRun, type RunResult } from '../engine/runs/runs.ts'
import type { ForgeName } from '../engine/setup/setup.ts'
import { forgeOf, requestCommitOf } from '../engine/state/request.ts'
import type { Run } from '../engine/state/state.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { messageOf } from '../git/history.ts'
import { remoteTips } from '../git/remote.ts'
import { ServiceFailed } from '../git/service-failure.ts'
import type { JobContext } from '../pipeline/job.ts'
import { land } from '../pipeline/land/land.ts'
import { createOrUpdateRequest } from './description.ts'
import { adoptExternalCommits } from './external-commits.ts'
import { finishDelivery, finishDeliveryOffline } from './finish.ts'
import { forgeErrorForTask } from './forge-error.ts'
import { findFetchedMerge } from './landed.ts'
import { createRequestCommit, pushRequestCommit } from './request-commit.ts'
import { openForgeContext, type RequestJob, readRequestSnapshot, readReview } from './snapshot.ts'
import { describeComments, describeFailedJobs } from './untrusted.ts'
import { prepareLocalLanding } from './upstream.ts'

/** A normal landing takes five actions. */
const MAX_ACTIONS = 20

/** A task may also finish locally in a project with a forge, unless its request has been merged meanwhile. */
export async function landWithForge(context: JobContext, run: Run): Promise<RunResult | undefined> {
  const { root, setup } = context.crew
  const forge = forgeOf(setup, context.task)
  if (forge) return landByRequest(context, run, forge)
  const merged = await findFetchedMerge(root, setup, context.task)
  if (merged) return finishDeliveryOffline(context, run, merged)
  const obstacle = await prepareLocalLanding(root, setup, context.task)
  return obstacle ? { verdict: 'blocked', body: obstacle } : land(context, run)
}

async function landByRequest(context: JobContext, run: Run, forge: ForgeName): Promise<RunResult | undefined> {
  const job = { ...(await openForgeContext(context.crew, forge)), context, run }
  try {
    for (let actions = 0; actions < MAX_ACTIONS; actions++) {
      // An action that completes the run, rebases the task or pauses it has ended this job.
      context.abortIfSuperseded(context.crew.state, context.crew.setup)
      context.signal.throwIfAborted()
      const result = await runNextAction(job)
      if (result) return result
    }
  } catch (error) {
    if (!(error instanceof ServiceFailed)) throw error
    const fault = await forgeErrorForTask(context.crew, context.task, error)
    context.commit((d, task) => pauseAfterError(d, task, fault))
    return undefined
  }
  return { verdict: 'blocked', body: 'The files, the branch or the request kept changing while it was being offered.' }
}

async function runNextAction(job: RequestJob): Promise<RunResult | undefined> {
  const { context, requests } = job
  const snapshot = await readRequestSnapshot(job, context.task)
  const { head, tip, shown } = snapshot
  context.commit((d, { id, request }) => {
    if (head && head === request?.offer?.commit && head !== request.head)
      d.emit({ type: 'request.pushed', task: id, head })
  })
  const { kind } = actionForSnapshot(context.crew.setup, context.task, snapshot)
  if (kind === 'finish') return finishDelivery(job, snapshot)
  if (shown?.state === 'open' && (await requests.isQueued(shown))) return pauseInQueue(context)
  if (kind === 'adopt commits') return adoptExternalCommits(job, snapshot)
  if (kind === 'create commit') return createRequestCommit(job, tip)
  if (kind === 'push') return pushRequestCommit(job, head)
  if (kind === 'describe' || !shown) return createOrUpdateRequest(job, shown)
  if (kind === 'inspect') return handleReview(job, shown, tip)
  const body = `Its request was closed without a merge: ${shown.url}\nA yes goes on with it if you have reopened it, and otherwise opens a new one.`
  return { verdict: 'blocked', body, wants: [grantToReopen(shown)] }
}

function pauseInQueue(context: JobContext): undefined {
  context.commit((d, task) => pauseRequest(d, task, waitInQueue(task, d.clock.now)))
}

async function handleReview(job: RequestJob, shown: ForgeRequest, tip: string): Promise<RunResult | undefined> {
  const { context, run, requests } = job
  const review = await readReview(job, context.task, shown, tip)
  const next = actionForReview(context.crew, context.task, review, Date.now())
  if (next.kind === 'merge') return merge(job, shown)
  if (next.kind === 'wait') context.commit((d, task) => pauseRequest(d, task, next))
  else if (next.kind === 'feedback') {
    context.commit((d, { id }) => {
      d.emit({ type: 'request.heard', task: id, comments: next.remarks.map((remark) => remark.id) })
      completeRun(d, run, { verdict: 'fail', body: describeComments(shown, next.remarks), feedback: true })
    })
  } else {
    const body = describeFailedJobs(context, run, shown, await requests.failedJobs(shown))
    context.commit((d, { id }) => {
      d.emit({ type: 'request.failed', task: id })
      completeRun(d, run, { verdict: 'fail', body })
    })
  }
  return undefined
}

async function merge(job: RequestJob, shown: ForgeRequest): Promise<RunResult | undefined> {
  const { context, run, root, remote, requests } = job
  const requestCommit = requestCommitOf(context.task)
  const message = await messageOf(root, requestCommit.commit)
  // Reading the forge takes long enough for another merge to come first.
  const [tip] = await remoteTips(root, remote, [worktreeOf(context.task).target])
  if (tip !== requestCommit.parent) return undefined
  const refusal = context.commit((d) => recordMergeIntent(d, run, requestCommit))
  if (refusal) return refusal
  const outcome = await requests.merge({ ...shown, head: requestCommit.commit }, message)
  if (outcome === 'queued') return pauseInQueue(context)
  // The forge's confirmation is not enough: the commit must be found on the target.
  return finishDelivery(job, await readRequestSnapshot(job, context.task))
}
