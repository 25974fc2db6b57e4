// `pr`: the user's own commits as a request. It is no task, so nothing watches it and nothing is recorded.
import { setTimeout as delay } from 'node:timers/promises'
import { graceMs, hasUnreportedCi } from '../engine/requests/ci.ts'
import type { ForgeCheck, ForgeRequest } from '../engine/requests/next-action.ts'
import type { Setup } from '../engine/setup/setup.ts'
import { requireSameRepository } from '../forges/fork.ts'
import type { Requests } from '../forges/requests.ts'
import type { TitleAndBody } from '../forges/tracker.ts'
import { containsCommit, messageOf, shortName } from '../git/history.ts'
import { pushWithLease, remoteTips, trackingRef } from '../git/remote.ts'
import { ServiceFailed } from '../git/service-failure.ts'
import { type LineCounts, linesBetween } from '../git/trees.ts'
import { BadInput, JobFailed } from '../system/errors.ts'
import { chooseRoute, type RouteOptions } from './route.ts'
import { type ForgeContext, findCiSystems, trustedAmong } from './snapshot.ts'

export type SendOptions = RouteOptions & Partial<TitleAndBody>

/** What `pr` is about to send. `--dry-run` prints just this. */
export interface SendPlan extends TitleAndBody, LineCounts {
  branch: string
  base: string
  commit: string
  commits: string[]
}

export interface SendResult {
  number: number
  url: string
  /** `auto-merge` means that the forge merges it once its conditions are met. */
  state: 'open' | 'auto-merge' | 'merged'
  /** Why the request will not merge automatically. */
  reason: string | null
}

export interface MergeOptions {
  setup: Setup
  log: (text: string) => void
}

const LIMITS = { title: 250, body: 60_000 }
/** A forge needs a moment before it accepts auto-merge for a new request. */
const READY_DELAYS_MS = [1000, 2000, 4000]

export async function planSend(forgeContext: ForgeContext, setup: Setup, options: SendOptions): Promise<SendPlan> {
  const { root } = forgeContext
  if (options.title?.trim() === '' || (options.title?.length ?? 0) > LIMITS.title)
    throw new BadInput(`A title has 1 to ${LIMITS.title} characters.`)
  if ((options.body?.length ?? 0) > LIMITS.body) throw new BadInput(`A body has at most ${LIMITS.body} characters.`)
  await requireSameRepository(root, forgeContext.remote, forgeContext.forge.client)
  const { branch, base, commit, fork, newCommits } = await chooseRoute(forgeContext, setup, options)
  const commits = newCommits.map((one) => one.subject)
  const [subject = '', ...rest] = (await messageOf(root, newCommits[0]?.hash ?? commit)).split('\n')
  const defaultBody = commits.length > 1 ? commits.map((one) => `- ${one}`).join('\n') : rest.join('\n').trim()
  const title = options.title?.trim() ?? subject.slice(0, LIMITS.title)
  const body = options.body ?? defaultBody.slice(0, LIMITS.body)
  return { branch, base, commit, title, body, commits, ...(await linesBetween(root, fork, commit)) }
}

/** It is safe to run again, also after a failure halfway. */
export async function send(
  forgeContext: ForgeContext,
  plan: SendPlan,
  options: SendOptions,
  mergeOptions?: MergeOptions,
): Promise<SendResult> {
  const { requests } = forgeContext
  const { branch, base, commit, title, body } = plan
  const earlier = (await requests.listFromBranch(branch)).filter(({ target }) => target === base)
  const merged = earlier.find(({ state, head }) => state === 'merged' && head === commit)
  if (merged) return { number: merged.number, url: merged.url, state: 'merged', reason: null }
  await pushFastForward(forgeContext, `refs/heads/${branch}`, commit)
  const open = earlier.find(({ state }) => state === 'open')
  const { number, url } = open ?? (await requests.create(branch, base, { title, body }))
  if (open && (options.title ?? options.body) !== undefined)
    await requests.updateText(number, { title: options.title && title, body: options.body })
  if (!mergeOptions) return { number, url, state: 'open', reason: null }
  const outcome = await mergeOrAutoMerge(forgeContext, number, plan, mergeOptions).catch((error: unknown) => {
    if (!(error instanceof ServiceFailed)) throw error
    if (error.kind === 'refused') return { state: 'open', reason: error.message } as const
    throw new JobFailed(`${url} was sent, but its merge could not be arranged.\n${error.message}`, error.next)
  })
  return { number, url, ...outcome }
}

async function pushFastForward({ root, remote }: ForgeContext, branch: string, commit: string): Promise<void> {
  const [head = null] = await remoteTips(root, remote, [branch])
  if (head === commit) return
  if (
    (!head || (await containsCommit(root, commit, head))) &&
    (await pushWithLease(root, remote, branch, commit, head))
  )
    return
  throw new JobFailed(
    `${shortName(branch)} on ${remote} has commits that HEAD lacks, and nothing is pushed by force.`,
    'Merge them in, or give another --branch.',
  )
}

async function waitForMergeStatus(requests: Requests, number: number, commit: string): Promise<ForgeRequest> {
  let shown = await requests.get(number)
  for (const ms of READY_DELAYS_MS) {
    if (shown.head === commit && !['unknown', 'unchecked', 'checking', 'preparing'].includes(shown.status)) break
    await delay(ms)
    shown = await requests.get(number)
  }
  return shown
}

/** Gives CI time to report, then returns the request. Always waits, since an earlier run may have just pushed. */
async function waitForChecks(
  forgeContext: ForgeContext,
  number: number,
  { base, commit }: SendPlan,
  { setup, log }: MergeOptions,
): Promise<{ shown: ForgeRequest; checks: ForgeCheck[] }> {
  const since = Date.now()
  const ci = await findCiSystems(forgeContext, [trackingRef(forgeContext.remote, base), commit])
  for (;;) {
    const age = Date.now() - since
    const shown = await waitForMergeStatus(forgeContext.requests, number, commit)
    const checks = await forgeContext.requests.checks(shown)
    // With no check, or a red one, nothing is merged from here.
    const grace = graceMs(setup, checks.length > 0 && hasUnreportedCi(ci, checks))
    if (age >= grace || checks.some(({ state }) => state === 'red')) return { shown, checks }
    const ms = Math.min(since + grace - Date.now(), graceMs(setup, false))
    if (ms > 0) log(`Giving the checks of ${shown.url} ${Math.ceil(ms / 1000)} s to report.`)
    await delay(Math.max(ms, 0))
  }
}

async function mergeOrAutoMerge(
  forgeContext: ForgeContext,
  number: number,
  plan: SendPlan,
  mergeOptions: MergeOptions,
): Promise<Pick<SendResult, 'state' | 'reason'>> {
  const { requests } = forgeContext
  const { shown, checks } = await waitForChecks(forgeContext, number, plan, mergeOptions)
  if (shown.head !== plan.commit) return { state: 'open', reason: 'the forge shows another commit as its head' }
  if (checks.some(({ state }) => state === 'red')) return { state: 'open', reason: 'its checks have failed' }
  const objectors = await trustedAmong(forgeContext.forge, (await requests.discussion(number)).objectors)
  if (objectors.size) return { state: 'open', reason: `changes were requested by ${[...objectors].join(', ')}` }
  // A forge rejects auto-merge for a request that it could merge now.
  if (shown.mergeability === 'mergeable' && checks.length && checks.every(({ state }) => state === 'green')) {
    const outcome = await requests.merge(shown, `${plan.title}\n\n${plan.body}`)
    return { state: outcome === 'queued' ? 'auto-merge' : 'merged', reason: null }
  }
  const reason = await requests.mergeWhenReady(shown)
  return reason ? { state: 'open', reason } : { state: 'auto-merge', reason: null }
}
