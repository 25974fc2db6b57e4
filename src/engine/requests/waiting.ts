// Pauses and resumes a task that has a request, and says which requests the timer polls.

import { waitsForLaunch } from '../runs/jobs.ts'
import type { Setup } from '../setup/setup.ts'
import type { Ask } from '../state/ask.ts'
import type { Decision } from '../state/decision.ts'
import { forgeOf, isRequestWaiting, LOCAL, type Request } from '../state/request.ts'
import { asksOf, reworkStage, stepOf } from '../state/select.ts'
import type { State, Task } from '../state/state.ts'
import { recentTasks } from '../state/task-archive.ts'
import { resumeTask } from '../tasks/steering.ts'
import type { WaitAction } from './next-action.ts'

const RETRY_MS = { first: 2000, longest: 300_000 }
const ERRORS_BEFORE_ASK = 5
/** The limit on updates of a request, plus one for each task that has landed meanwhile. */
const MAX_UPDATES = 10
/** The subject of an ask about an error that occurred after the merge. */
export const MERGED = 'merged'

export interface ForgeError {
  text: string
  /** An outage ends by itself (`passes`), a refusal may (`may pass`), and anything else needs the user (`stays`). */
  recovery: 'passes' | 'may pass' | 'stays'
  /** The retry delay that the service asked for. */
  waitMs?: number
  /** The target has the task's commit, so only the cleanup is blocked. */
  isMerged?: boolean
}

function raiseRequestAsk(d: Decision, task: Task, ask: Pick<Ask, 'kind' | 'text' | 'grants' | 'subject'>): void {
  const [run] = task.runs
  if (!run) return
  const step = stepOf(task, run.step)
  const resume = { again: step.stage, rework: reworkStage(d.setup, task, step) }
  d.raise({ ...ask, task: task.id, run: run.id, resume })
}

export function pauseRequest(d: Decision, task: Task, { wait, ask }: WaitAction): void {
  const known = task.request?.wait
  if (known?.on !== wait.on || known.what !== wait.what) d.emit({ type: 'request.waiting', task: task.id, wait })
  // The merge ask stays open while the request is updated, so that the user is notified only once.
  const isOutdated = ({ kind, text }: Ask): boolean =>
    kind === 'forge' || (kind === 'merge' && (ask ? text !== ask.text : wait.on === 'queue'))
  d.drop((open) => open.task === task.id && isOutdated(open))
  if (ask && !asksOf(d.state, task.id, 'merge').length) raiseRequestAsk(d, task, { kind: 'merge', ...ask })
}

/** Pauses only this task. An outage is still retried after the user has been asked, and recovery closes the ask. */
export function pauseAfterError(d: Decision, task: Task, { text, recovery, waitMs = 0, isMerged }: ForgeError): void {
  const faults = task.request?.faults ?? 0
  const isAsked = recovery === 'stays' || faults + 1 >= ERRORS_BEFORE_ASK
  const delay = Math.max(waitMs, Math.min(RETRY_MS.first * 2 ** faults, RETRY_MS.longest))
  const retryAt = recovery === 'passes' || !isAsked ? d.clock.now + delay : undefined
  const what = `${retryAt ? 'another try' : 'you'}, after this: ${text.split('\n')[0]}`
  d.emit({ type: 'request.waiting', task: task.id, wait: { on: 'fault', what, retryAt } })
  const subject = isMerged ? MERGED : undefined
  if (!isAsked || (retryAt && asksOf(d.state, task.id, 'forge').some((ask) => ask.subject === subject))) return
  d.drop((ask) => ask.task === task.id && ask.kind === 'forge')
  const then = retryAt ? 'It keeps trying.' : 'Try again?'
  const problem = isMerged ? 'is merged, but cannot be finished on the forge' : 'cannot land through the forge'
  raiseRequestAsk(d, task, { kind: 'forge', subject, text: `${task.id} ${problem}. ${then}\n${text}` })
}

/** Lets the task's worker poll the forge now. */
export function wakeRequest(d: Decision, task: Task): void {
  if (isRequestWaiting(task)) d.emit({ type: 'request.woken', task: task.id })
}

export function isLocalAnswer({ kind }: Ask, answer: string): boolean {
  return kind === 'forge' && /^(finish )?local(ly)?[.!]?$/i.test(answer)
}

export function finishLocally(d: Decision, task: Task, { resume }: Ask): void {
  d.emit({ type: 'task.steered', task: task.id, grants: [LOCAL] })
  if (resume) resumeTask(d, task, resume.again)
}

/** Somebody has merged the request while its task waited for an answer about something else. */
export function resumeAfterMerge(d: Decision, task: Task): void {
  const stage = task.request?.offer?.stage
  if (!stage || !waitsOnOtherAsk(d.state, task)) return
  d.emit({ type: 'request.noticed', task: task.id })
  d.drop((ask) => ask.task === task.id)
  resumeTask(d, task, stage)
}

function waitsOnOtherAsk(state: State, task: Task): boolean {
  if (!task.request?.number || task.request.isNoticed) return false
  const isIdle = task.runs.every(({ status }) => status === 'complete')
  return isIdle && asksOf(state, task.id).length > 0
}

/** The tasks for which the timer polls the forge. */
export function polledTasks(state: State, setup: Setup): Task[] {
  return recentTasks(state).filter((task) => {
    if (task.status !== 'running' || !task.request || waitsForLaunch(state, setup, task)) return false
    const { wait } = task.request
    if (wait) return wait.on !== 'fault' || wait.retryAt !== undefined
    return waitsOnOtherAsk(state, task) && Boolean(forgeOf(setup, task))
  })
}

/** Whether the task's request is waiting, and can continue without any person's action. */
export function waitsForForge(state: State, setup: Setup, task: Task): boolean {
  const { on = 'person' } = task.request?.wait ?? {}
  return on !== 'person' && !asksOf(state, task.id, 'forge').length && polledTasks(state, setup).includes(task)
}

/** On a busy branch, slow checks may never finish on its tip. */
export function hasTooManyUpdates(state: State, { updates, since }: Request): boolean {
  return updates >= MAX_UPDATES + landedTasks(state).filter((task) => task.since >= since).length
}

export function landedTasks({ tasks }: State): Task[] {
  return Object.values(tasks).filter(({ status, commits }) => status === 'done' && commits.length)
}
