// With a forge, the target is the remote's branch. The user's own branch only ever follows it by fast-forward.

import type { Setup } from '../engine/setup/setup.ts'
import { forgeOf } from '../engine/state/request.ts'
import type { Task } from '../engine/state/state.ts'
import { git, tryGit } from '../git/git.ts'
import { containsCommit, operationInProgress, shortName } from '../git/history.ts'
import { checkedOutAt } from '../git/linked-worktrees.ts'
import { fetchBranch } from '../git/remote.ts'
import { isServiceFailure } from '../git/service-failure.ts'
import { commitOf } from '../git/trees.ts'
import { upstreamOf } from '../pipeline/target.ts'
import type { Crew } from '../runtime/crew.ts'
import { pluralize } from '../system/format.ts'
import { howToCatchUp, requirePulled, requirePushed, ticketsAheadOf } from '../tickets/remote-ledger.ts'

const MAX_ERROR_CHARACTERS = 600

/** Fetches the remote's tip. An outage does not block the task, because the landing fetches again. */
export async function prepareBase({ root, setup }: Crew, task: Task, target: string): Promise<void> {
  if (!forgeOf(setup, task)) return requirePulled(root, setup, target, [task])
  await fetchBranch(root, setup.delivery.remote, target).catch(async (error: unknown) => {
    if (!isServiceFailure(error, 'outage', 'login') || !(await commitOf(root, upstreamOf(setup, target)))) throw error
  })
  await requirePushed(root, setup, target, [task])
}

/** Prepares a task that began on the remote's branch to land on the local one. Returns the obstacle, if any. */
export async function prepareLocalLanding(root: string, setup: Setup, task: Task): Promise<string | undefined> {
  const { worktree, request, commits } = task
  if (!worktree || !(request || setup.delivery.forge)) return undefined
  const { base, target } = worktree
  const isLocal = (): Promise<boolean> => containsCommit(root, target, base)
  if (!request && (await isLocal())) return undefined
  const remark = await fastForwardToRemote(root, setup, target)
  if (!remark || (await isLocal()) || !(await containsCommit(root, upstreamOf(setup, target), base))) return undefined
  // A flow may land twice, and only a ticket's first landing is in the ledger.
  const lacking = new Set([...(await ticketsAheadOf(root, target, base)), ...(commits.length ? [task.id] : [])])
  if (!lacking.size) return undefined
  const reason = `It builds on ${[...lacking].join(', ')}, which ${setup.delivery.remote} has and your ${shortName(target)} lacks.`
  return [reason, remark, howToCatchUp(setup, target)].join('\n')
}

/** Fast-forwards the user's branch to what was last fetched. Returns the reason if they still differ. */
export async function fastForwardToRemote(root: string, setup: Setup, target: string): Promise<string | undefined> {
  const [own, theirs] = await Promise.all([commitOf(root, target), commitOf(root, upstreamOf(setup, target))])
  if (!own || !theirs || own === theirs) return undefined
  const [{ remote }, name] = [setup.delivery, shortName(target)]
  if (!(await containsCommit(root, theirs, own))) {
    const count = await git(root, ['rev-list', '--count', `${theirs}..${own}`])
    const commits = pluralize(Number(count), 'commit')
    const advice = (await containsCommit(root, own, theirs))
      ? ''
      : ' `git pull --rebase` brings it in line, also after a squash.'
    return `Your ${name} has ${commits} that ${remote} lacks. Requests build on ${remote}/${name}, without that work.${advice}`
  }
  const holder = await checkedOutAt(root, target)
  // A rebase of the branch detaches HEAD, and fails at its end if the branch has moved.
  const operation = operationInProgress(holder ?? root)
  const behind = `Your ${name} stays behind ${remote}/${name}`
  if (operation) return `${behind}, since a ${operation} is in progress.`
  const { ok, stderr } = holder
    ? await tryGit(holder, ['merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', theirs])
    : await tryGit(root, ['update-ref', '-m', 'agentcrew: fast-forward', target, theirs, own])
  return ok
    ? undefined
    : `${behind}, since git would not fast-forward it:\n${stderr.trim().slice(0, MAX_ERROR_CHARACTERS)}`
}
