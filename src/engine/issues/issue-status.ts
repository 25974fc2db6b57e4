// What the tracker's issues should show, and whether an update or a poll is due.

import { digest } from '../../system/digest.ts'
import { isStoppedByAgent } from '../runs/headless.ts'
import type { CrewContext } from '../state/decision.ts'
import type { IssueState, IssueStatus, TrackedIssue } from '../state/intake.ts'
import { asksOf, isOpen, openTasks, taskState } from '../state/select.ts'
import type { State, Task } from '../state/state.ts'
import { remainingCapacity } from '../tasks/spawn.ts'
import { activeTriggerFlows } from '../tasks/trigger.ts'

export const QUEUED = 'queued'
export const TRIAGE = 'triage'
/** How many tickets may be open at once in a flow that no step caps. */
const MAX_OPEN = 10
/** How long after a trigger fires a missed poll is still made. */
const POLL_AFTER_TRIGGER_MS = 600_000

/** Whether a step's `fail` cancelled the task, rather than a person. */
export function isRejected({ status, pinned, reports }: Task): boolean {
  const [name, report] = Object.entries(reports).at(-1) ?? []
  const rejects = pinned?.steps.some((step) => step.name === name && step.rejects)
  return status === 'cancelled' && Boolean(rejects) && report?.verdict === 'fail' && !report.unreported
}

/** Whether the task itself was rejected, before any work on it was checked or judged. */
export function isDeclined(task: Task): boolean {
  return (
    isRejected(task) && !task.pinned?.steps.some(({ name, action, judge }) => (action || judge) && task.attempts[name])
  )
}

function stageOf(state: State, task: Task): string {
  if (!isOpen(task)) return isRejected(task) ? 'rejected' : task.status
  // At a human step, the step's name is more informative than `needs-you`.
  const isAtStep = asksOf(state, task.id).every(({ kind }) => kind === 'step')
  return taskState(state, task) === 'needs-you' && !isAtStep ? 'needs-you' : (task.stage ?? QUEUED)
}

function issueStateOf(task: Task, { origin }: TrackedIssue): IssueState {
  if (isOpen(task)) return task.stage && task.stage !== TRIAGE ? 'started' : 'open'
  if (origin === 'found') return task.status === 'done' ? 'done' : task.status === 'cancelled' ? 'dropped' : 'open'
  // A sweep's own checkout may be thrown away, and its commits with it.
  const isDelivered = task.status === 'done' && task.commits.length > 0 && (origin === 'taken' || task.merged)
  return isDelivered ? 'done' : 'open'
}

export function issueStatusOf(state: State, task: Task, kept: TrackedIssue): IssueStatus {
  // A label would keep the sweeps of other clones from an issue that only an error of the agent has held up.
  const isHeldUp = !task.request && taskState(state, task) === 'needs-you' && isStoppedByAgent(state, task)
  if ((kept.released && !isOpen(task)) || (kept.origin === 'swept' && isHeldUp))
    return { stage: null, standing: 'open', text: null, endedAt: null }
  const endedAt = isOpen(task) ? null : task.since
  const text = kept.origin === 'found' && task.body ? digest(task.body) : (kept.shown?.text ?? null)
  return { stage: stageOf(state, task), standing: issueStateOf(task, kept), text, endedAt }
}

export function isIssueUpToDate(state: State, task: Task, kept: TrackedIssue): boolean {
  return kept.forgotten || JSON.stringify(issueStatusOf(state, task, kept)) === JSON.stringify(kept.shown)
}

/** The tasks whose issue is yet to be filed, or shows something else. */
export function tasksWithStaleIssue(context: CrewContext): Task[] {
  return Object.entries(context.state.intake.kept).flatMap(([id, kept]) => {
    const task = context.state.tasks[id] as Task
    return isIssueUpToDate(context.state, task, kept) ? [] : task
  })
}

/** The tasks of a flow that collects findings, except those that had ended before there was a tracker. */
export function untrackedFindings({ state, setup }: CrewContext): Task[] {
  if (!setup.tracker?.findings) return []
  const steps = Object.values(setup.flows).flatMap((flow) => flow.steps)
  const flows = steps.flatMap(({ spawns }) => (spawns?.unique && !spawns.wait ? spawns.flow : []))
  const { kept, firstAt } = state.intake
  return Object.values(state.tasks).filter(
    (task) =>
      flows.includes(task.flow) &&
      !(kept[task.id] || task.source || task.document || task.untrusted || task.draft) &&
      (isOpen(task) || task.since >= (firstAt ?? Infinity)),
  )
}

/** Tickets cost model calls, so the tracker is polled only while a trigger is on, and each time one fires. */
export function isTrackerPollDue(context: CrewContext, now: number): boolean {
  const { state, setup } = context
  if (!setup.tracker || state.intake.sweep) return false
  const lookedAt = state.intake.lookedAt ?? 0
  const hasFired = Object.values(state.triggers).some(
    ({ firedAt }) => (firedAt ?? 0) > Math.max(lookedAt, now - POLL_AFTER_TRIGGER_MS),
  )
  return hasFired || (activeTriggerFlows(context).length > 0 && now >= lookedAt + setup.tracker.everySeconds * 1000)
}

export function taskIdsToSync(context: CrewContext): string[] {
  return [...tasksWithStaleIssue(context), ...untrackedFindings(context)].map(({ id }) => id)
}

/** How many more tickets the flow may take. */
export function ticketCapacity({ state, setup }: CrewContext, flow: string): number {
  const steps = Object.values(setup.flows).flatMap((other) => other.steps)
  const capped = steps.flatMap(({ spawns }) => (spawns?.flow === flow && spawns.maxOpen ? spawns : []))
  if (capped.length) return Math.min(...capped.map((spawns) => remainingCapacity(state, spawns)))
  return Math.max(0, MAX_OPEN - openTasks(state).filter((task) => task.flow === flow).length)
}
