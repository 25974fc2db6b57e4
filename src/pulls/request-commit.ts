// The commit for a request's branch: made as for a local landing, on the tip of the remote's target.

import { hasTooManyUpdates } from '../engine/requests/waiting.ts'
import { recordPushIntent } from '../engine/runs/landing.ts'
import type { RunResult } from '../engine/runs/runs.ts'
import { fingerprintOf } from '../engine/state/changes.ts'
import { type Request, requestCommitOf } from '../engine/state/request.ts'
import { stepOf } from '../engine/state/select.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { requireSameRepository } from '../forges/fork.ts'
import { containsCommit, makeCommit, shortName } from '../git/history.ts'
import { PushRefused, pushWithLease } from '../git/remote.ts'
import { treeWith } from '../git/trees.ts'
import { rebase } from '../pipeline/branch/rebase.ts'
import { checkPreconditions, verifyChange } from '../pipeline/land/gates.ts'
import { generatedFiles } from '../pipeline/land/generated-files.ts'
import { requireIdentity } from '../pipeline/target.ts'
import { runPrePushHook } from './push-hook.ts'
import type { RequestJob } from './snapshot.ts'

export async function createRequestCommit(
  { context, run, root }: RequestJob,
  tip: string,
): Promise<RunResult | undefined> {
  const { crew } = context
  const blocker = await checkPreconditions(context, run, tip)
  if (blocker) return blocker
  const { request } = context.task
  const { base, target } = worktreeOf(context.task)
  if (request && hasTooManyUpdates(crew.state, request)) {
    const body = `${shortName(target)} keeps moving before the request can be merged on its tip: ${request.url}`
    return { verdict: 'blocked', body }
  }
  if (tip !== base) return rebase(context, run, tip)
  await requireIdentity(root)
  const verified = await verifyChange(context, run)
  if (!verified || 'verdict' in verified) return verified

  const { tree, message } = verified
  const generated = await generatedFiles(crew, context.task, run, tip)
  const withGenerated = await treeWith(root, tree, generated)
  const commit = await makeCommit(root, withGenerated, await parentsFor(root, request, tip), message)
  const { stage } = stepOf(context.task, run.step)
  const fingerprint = fingerprintOf(context.task.changes)
  const requestCommit = { commit, parent: tip, tree, fingerprint, run: run.id, stage, books: [...generated.keys()] }
  return context.commit((d) => recordPushIntent(d, run, requestCommit))
}

/** A branch that only the crew pushes to stays one commit, so it lands as one with any merge method. */
async function parentsFor(root: string, request: Request | undefined, tip: string): Promise<string[]> {
  if (!request?.isShared || !request.head) return [tip]
  return (await containsCommit(root, request.head, tip)) ? [request.head] : [request.head, tip]
}

export async function pushRequestCommit(
  { context, remote, forge }: RequestJob,
  head: string | null,
): Promise<undefined> {
  const { crew, task } = context
  const { commit } = requestCommitOf(task)
  await requireSameRepository(crew.root, remote, forge.client)
  try {
    await runPrePushHook(context, remote, commit, head)
    await pushWithLease(crew.root, remote, worktreeOf(task).branch, commit, head)
  } catch (error) {
    if (!(error instanceof PushRefused && error.isByRemote && head && !context.task.request?.isShared)) throw error
    // The remote may forbid force pushes, so stop using them. If the cause is different, the next push fails too.
    context.commit((d, { id }) => d.emit({ type: 'request.shared', task: id, head }))
  }
}
