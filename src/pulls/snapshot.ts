// Reads the state of a task's request from the remote and the forge, without changing them or the journal.

import { hasUnreportedCi } from '../engine/requests/ci.ts'
import { type ForgeRequest, grantToReopen, type RequestSnapshot, type Review } from '../engine/requests/next-action.ts'
import { CI_PATHS, CI_SYSTEMS, type CiSystem } from '../engine/setup/ci-systems.ts'
import type { ForgeName } from '../engine/setup/setup.ts'
import { newRequest, requestCommitOf } from '../engine/state/request.ts'
import type { Run, Task } from '../engine/state/state.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { matchesGlobs } from '../engine/state/writes.ts'
import { type Forge, openForge } from '../forges/forge.ts'
import type { Requests } from '../forges/requests.ts'
import { git } from '../git/git.ts'
import { shortName } from '../git/history.ts'
import { fetchBranch, remoteTips } from '../git/remote.ts'
import { topOf } from '../git/root.ts'
import { changedPaths } from '../git/trees.ts'
import type { JobContext } from '../pipeline/job.ts'
import type { Crew } from '../runtime/crew.ts'
import { findMergedCommit } from './landed.ts'

/** The checkout, remote and forge through which a task lands. */
export interface ForgeContext {
  root: string
  remote: string
  forge: Forge
  requests: Requests
}

/** A job that lands its task through a request. */
export interface RequestJob extends ForgeContext {
  context: JobContext
  run: Run
}

/** Praise, or a command for a bot. Neither is worth a run. */
const TRIVIAL_COMMENT =
  /^(\s*(lgtm|looks good( to me)?|thanks?( you)?|nice|ship it|\+1|👍|🎉)[.,!]*)+$|^\/[\w-]+( \S+)?$/iu
const UNTRUSTED_CACHE_MS = 3600_000
/** By login: the time until which the user is cached as untrusted. */
const untrustedUntil = new Map<string, number>()

export async function openForgeContext({ root, setup }: Crew, name: ForgeName): Promise<ForgeContext> {
  const forge = await openForge(root, name, setup.delivery)
  return { root, remote: setup.delivery.remote, forge, requests: forge.requests }
}

export async function readRequestSnapshot(forgeContext: ForgeContext, task: Task): Promise<RequestSnapshot> {
  const { root, remote } = forgeContext
  const { branch, target } = worktreeOf(task)
  const { offer: requestCommit } = task.request ?? newRequest(0)
  // Read before the forge is queried, so that this request's own merge is never mistaken for new work on the target.
  const [seen, head = null] = await remoteTips(root, remote, [target, branch])
  const tip = await fetchBranch(root, remote, target, seen)
  const { shown, earlier } = await findRequest(forgeContext, task)
  const isLeftOver = earlier.some((one) => one.state === 'merged' && one.head === head)
  if (!requestCommit || tip === requestCommit.parent)
    return { tip, head, isLeftOver, landed: null, overlaps: false, shown }
  const [theirs, ours] = await Promise.all([
    changedPaths(root, requestCommit.parent, tip),
    changedPaths(root, requestCommit.parent, requestCommit.commit),
  ])
  const changed = new Set(theirs)
  const overlaps = ours.some((path) => changed.has(path))
  return { tip, head, isLeftOver, landed: await findMergedCommit(root, requestCommit, tip), overlaps, shown }
}

async function findRequest(
  { requests }: ForgeContext,
  task: Task,
): Promise<{ shown: ForgeRequest | null; earlier: ForgeRequest[] }> {
  const { number, offer: requestCommit, head } = task.request ?? newRequest(0)
  const isGivenUp = (one: ForgeRequest): boolean => one.state === 'closed' && task.grants.includes(grantToReopen(one))
  const known = number ? await requests.get(number) : undefined
  if (known && !isGivenUp(known)) return { shown: known, earlier: [] }
  // The response to the create call may have been lost, and the request may even have been merged since.
  const earlier = await requests.listFromBranch(shortName(worktreeOf(task).branch))
  const own =
    earlier.find(({ state }) => state === 'open') ??
    earlier.find((one) => !isGivenUp(one) && [requestCommit?.commit, head].includes(one.head))
  return { shown: own ?? null, earlier }
}

export async function readReview(
  forgeContext: ForgeContext,
  task: Task,
  seen: ForgeRequest,
  tip: string,
): Promise<Review> {
  const { requests, forge } = forgeContext
  const checks = await requests.checks(seen)
  const discussion = await requests.discussion(seen.number)
  const remarks = discussion.remarks.filter(
    ({ id, body }) => !task.request?.heard.includes(id) && !TRIVIAL_COMMENT.test(body.trim()),
  )
  const trusted = await trustedAmong(forge, [...remarks.map(({ author }) => author), ...discussion.objectors])
  // A required check may have passed since the request was read.
  const isOutdated = seen.mergeability !== 'mergeable' && checks.every(({ state }) => state === 'green')
  const again = isOutdated ? await requests.get(seen.number) : seen
  const { parent, commit } = requestCommitOf(task)
  const ci = await findCiSystems(forgeContext, [parent, commit])
  return {
    shown: again.head === seen.head ? again : seen,
    checks,
    expectsChecks: !checks.length && (ci.length > 0 || (await requests.hasChecksOn(tip))),
    isCiSilent: hasUnreportedCi(ci, checks),
    remarks: remarks.filter(({ author }) => trusted.has(author)),
    objectors: discussion.objectors.filter((login) => trusted.has(login)),
  }
}

/**
 * The people among `logins` who may push. A bot may have that access too, and repeats what anybody has said. Negative
 * answers are cached, or the timer would query each untrusted user on every poll.
 */
export async function trustedAmong({ issues, requests }: Forge, logins: string[]): Promise<Set<string>> {
  const trusted = new Set<string>()
  for (const login of new Set(logins)) {
    if (Date.now() < (untrustedUntil.get(login) ?? 0)) continue
    if (!(await requests.isBot(login)) && (await issues.canWrite(login))) trusted.add(login)
    else untrustedUntil.set(login, Date.now() + UNTRUSTED_CACHE_MS)
  }
  return trusted
}

/** `commits` include the target's, so that a change cannot skip the wait for CI by deleting the CI files. */
export async function findCiSystems({ root, forge }: ForgeContext, commits: string[]): Promise<CiSystem[]> {
  const lists = commits.map((commit) =>
    git(topOf(root), ['ls-tree', '-r', '-z', '--name-only', commit, '--', ...CI_PATHS]),
  )
  const paths = (await Promise.all(lists)).flatMap((list) => list.split('\0'))
  return CI_SYSTEMS.filter((ci) => ci.forge === forge.name && paths.some((path) => matchesGlobs(ci.files, path)))
}
