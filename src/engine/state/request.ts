// A task's pull or merge request, as the journal knows it. Its `land` run stays open until the request is merged.

import type { Flow } from '../setup/flow.ts'
import type { ForgeName, Setup } from '../setup/setup.ts'
import { fingerprintOf } from './changes.ts'
import type { TaskFact } from './events.ts'
import type { State, Task } from './state.ts'

/** The grant that makes a task land in the user's repository instead of through the forge. */
export const LOCAL = 'local'

/** A commit for the request's branch that has passed the checks and judges. It is journalled before it is pushed. */
export interface RequestCommit {
  commit: string
  /** The tip of the target that it builds on. */
  parent: string
  /** What the checks and the judges have passed. */
  tree: string
  fingerprint: string
  /** The run in its trailer, and that run's stage. */
  run: string
  stage: string
  /** The paths of the generated files that agentcrew added to the commit. */
  books: string[]
}

export interface RequestWait {
  /** What it waits for: the forge's own work, its merge queue, a person's decision, or recovery from an error. */
  on: 'forge' | 'queue' | 'person' | 'fault'
  /** Completes "it waits for". */
  what: string
  /** When to retry after an error. If absent, the retry waits for the user. */
  retryAt?: number
}

export interface Request {
  since: number
  number: number | null
  url: string | null
  /** The issue that its merge is to close. */
  issue: number | null
  /** The commit that was built for the request. It may not be pushed yet. */
  offer: RequestCommit | null
  /** `offer` must be rebuilt: it has failed on the forge, or the remote branch has moved past it. */
  isSpent: boolean
  /** How often the same change was rebuilt on a newer target. */
  updates: number
  /** The commit of the remote branch that was last pushed or adopted. */
  head: string | null
  /** When `head` was set, or when the request was opened, whichever is later. */
  headSince: number
  /** The fingerprint of the change as it was last pushed. */
  pushed: string | null
  /** The branch must not be force-pushed: it has other people's commits, or the remote forbids that. */
  isShared: boolean
  /** The run and the commit whose evidence the description has. */
  described: string | null
  /** The ids of the review comments that have been passed to a role. */
  heard: string[]
  /** While this is set, the task has no lane, no place in the merge queue and no worker. */
  wait: (RequestWait & { since: number }) | null
  /** The run that has asked the forge to merge it, until that is known to have failed. */
  mergingRun?: string
  /** The change that was last in the forge's merge queue, and when it was found there. */
  queued?: { fingerprint: string | null; at: number }
  /** Its merge has already cancelled an open ask. That happens only once. */
  isNoticed?: true
  /** Consecutive failed attempts. */
  faults: number
}

export type RequestFact = { task: string } & (
  | { type: 'request.offered'; offer: RequestCommit }
  | { type: 'request.pushed'; head: string }
  | { type: 'request.shared'; head: string | null }
  | ({ type: 'request.opened' | 'request.described' } & Pick<Request, 'number' | 'url' | 'issue' | 'described'>)
  | { type: 'request.waiting'; wait: RequestWait }
  | { type: 'request.heard'; comments: string[] }
  | { type: 'request.merging'; head: string }
  | { type: 'request.merged'; url: string }
  | { type: 'request.woken' | 'request.failed' | 'request.noticed' }
)

export function applyToRequest(state: State, fact: RequestFact, at: number): void {
  const task = state.tasks[fact.task] as Task
  const request = task.request ?? newRequest(at)
  task.request = { ...request, ...changeOf(request, fact, at) }
  if (fact.type === 'request.merging') task.request.mergingRun = task.runs[0]?.id
  if (fact.type === 'request.waiting') delete task.request.mergingRun
  if (fact.type === 'request.merged') task.merged = [...(task.merged ?? []), fact.url]
  if (!['request.pushed', 'request.opened', 'request.waiting'].includes(fact.type)) return
  // These limits apply to one attempt, and a request may be open for weeks.
  task.workerDeaths = 0
  if (task.worktree) task.worktree.rebases = 0
}

export function newRequest(since: number): Request {
  const branch = {
    offer: null,
    isSpent: false,
    updates: 0,
    head: null,
    headSince: since,
    pushed: null,
    isShared: false,
  }
  return { since, number: null, url: null, issue: null, ...branch, described: null, heard: [], wait: null, faults: 0 }
}

function changeOf(request: Request, fact: RequestFact, at: number): Partial<Request> {
  switch (fact.type) {
    case 'request.offered': {
      const isUpdate = request.offer?.fingerprint === fact.offer.fingerprint
      return { offer: fact.offer, isSpent: false, updates: isUpdate ? request.updates + 1 : 0 }
    }
    case 'request.pushed':
      return { head: fact.head, headSince: at, pushed: request.offer?.fingerprint ?? null }
    case 'request.shared':
      return { head: fact.head, headSince: at, isShared: true, isSpent: true }
    case 'request.opened':
    case 'request.described': {
      const { type, number, url, issue, described } = fact
      // Many CI systems start only once there is a request.
      return { number, url, issue, described, ...(type === 'request.opened' && { headSince: at }) }
    }
    case 'request.waiting':
      return {
        wait: { ...fact.wait, since: at },
        faults: fact.wait.on === 'fault' ? request.faults + 1 : 0,
        ...(fact.wait.on === 'queue' && { queued: { fingerprint: request.pushed, at } }),
      }
    case 'request.woken':
      return { wait: null }
    case 'request.heard':
      return { heard: [...request.heard, ...fact.comments] }
    case 'request.failed':
      return { isSpent: true }
    case 'request.noticed':
      return { isNoticed: true }
    case 'request.merging':
    case 'request.merged':
      return {}
  }
}

/** Updates the task's request for an event of the task itself. */
export function applyTaskFactToRequest(task: Task, fact: TaskFact): void {
  const { request } = task
  if (!request) return
  if (fact.type === 'land.complete') delete task.request
  else if (fact.type === 'task.steered' && fact.resetBounds) Object.assign(request, { faults: 0, updates: 0 })
  else if (['task.moved', 'task.ended', 'task.ordered'].includes(fact.type)) request.wait = null
}

/** The forge on which the task lands through a request, or undefined if it lands locally. */
export function forgeOf(setup: Setup, { order, grants, pinned }: Task): ForgeName | undefined {
  if (grants.includes(LOCAL) || (pinned && pinned.workspace !== 'worktree')) return undefined
  return order ? order.forge : (setup.delivery.forge ?? undefined)
}

/** A ticket and its children land through the forge whatever their flow. An untrusted task waits for approval. */
export function flowFor(setup: Setup, task: Task, flow: Flow): Flow {
  const isTicket = (task.document ?? task.source ?? task.order) && flow.steps.some(({ action }) => action === 'land')
  const needsApprovalOrForge = task.untrusted || (isTicket && forgeOf(setup, task))
  return needsApprovalOrForge && flow.workspace === 'lane' ? { ...flow, workspace: 'worktree' } : flow
}

export function requestCommitOf({ id, request }: Task): RequestCommit {
  if (!request?.offer) throw new Error(`${id} has offered nothing`)
  return request.offer
}

export function isMerging(task: Task): boolean {
  return (
    isInForgeQueue(task) || task.runs.some(({ id, status }) => id === task.request?.mergingRun && status === 'open')
  )
}

export function isRequestWaiting({ request }: Task): boolean {
  return Boolean(request?.wait)
}

export function isInForgeQueue({ request }: Task): boolean {
  return request?.wait?.on === 'queue'
}

/** Whether the request's commit is still the task's change as it was checked and judged. */
export function isRequestCommitCurrent({ request, checked, changes }: Task): boolean {
  if (!request?.offer || request.isSpent) return false
  return request.offer.tree === checked?.tree && request.offer.fingerprint === fingerprintOf(changes)
}
