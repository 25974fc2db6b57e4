// Ending, cancelling, resuming and retrying tasks.
import { BadInput } from '../../system/errors.ts'
import { CREW } from '../../system/senders.ts'
import type { Decision } from '../state/decision.ts'
import { normalizeText } from '../state/mail-limits.ts'
import { isInForgeQueue } from '../state/request.ts'
import {
  activeRunsOf,
  asksOf,
  awaitedChildren,
  describeTaskState,
  isOpen,
  requireTask,
  reworkStage,
  runId,
  taskState,
} from '../state/select.ts'
import type { Outcome, Task } from '../state/state.ts'

export function withdrawRuns(d: Decision, task: Task, why: string): void {
  for (const { id, role, status, headless, spend } of activeRunsOf(task)) {
    const paneRole = status === 'open' && !headless ? role : undefined
    d.emit({ type: 'run.withdrawn', task: task.id, run: id, role: paneRole, why, spend })
    d.drop((ask) => ask.run === id)
  }
}

export function endTask(d: Decision, task: Task, outcome: Outcome, reason: string, by?: string): void {
  const why = `${task.id} is ${outcome}`
  withdrawRuns(d, task, why)
  // Whoever has dispatched a run has its id from the start, and waits for its end.
  const only = task.kind === 'run' && task.pinned?.steps[0]
  if (only && !task.attempts[only.name])
    d.emit({ type: 'run.withdrawn', task: task.id, run: runId(task.id, only.name, 1), why })
  d.drop((ask) => ask.task === task.id && ask.kind !== 'permission')
  d.emit({ type: 'task.ended', task: task.id, outcome, reason, by })
  for (const child of awaitedChildren(d.state, task)) {
    if (isOpen(child) && !child.landing)
      endTask(d, child, 'cancelled', `It is part of ${task.id}, which is ${outcome}.`, CREW)
  }
}

export function cancelTask(d: Decision, id: string, by: string): Task {
  const task = requireTask(d.state, id)
  const next = `Run \`agentcrew task show ${task.id}\` to see how it went.`
  // A skipped task would start by itself once the one that it needs is retried.
  if (!isOpen(task) && task.status !== 'skipped') throw new BadInput(`${task.id} is already ${task.status}.`, next)
  if (task.landing) throw new BadInput(`${task.id} is being committed, and it is too late to cancel that.`, next)
  if (isInForgeQueue(task)) {
    const how = `Take it out at ${task.request?.url}, and cancel once the launched crew has noticed.`
    throw new BadInput(`${task.id} is in the forge's merge queue, which would still merge it.`, how)
  }
  endTask(d, task, 'cancelled', `Cancelled by the ${by}.`, by)
  return task
}

/** Sends a task to `stage`, with its bounds reset. */
export function resumeTask(
  d: Decision,
  task: Task,
  stage: string,
  guidance?: string,
  why = 'the user restarted the step',
): void {
  d.emit({ type: 'task.steered', task: task.id, guidance, resetBounds: true })
  withdrawRuns(d, task, why)
  d.emit({ type: 'task.moved', task: task.id, stage })
}

/** Retries the failed or cancelled children that the task waits for. Returns whether there were any. */
function retryChildren(d: Decision, task: Task, guidance?: string): boolean {
  const unsuccessful = awaitedChildren(d.state, task).filter(
    ({ status }) => status === 'failed' || status === 'cancelled',
  )
  for (const { id } of unsuccessful) retryTask(d, id, guidance)
  return unsuccessful.length > 0
}

export function retryTask(d: Decision, id: string, note = ''): Task {
  const task = requireTask(d.state, id)
  const guidance = normalizeText('note', note) || undefined
  const state = taskState(d.state, task)
  if (state === 'failed' || state === 'cancelled') {
    const step = task.pinned?.steps.find(({ stage }) => stage === task.stage)
    // The spawning step has passed, so it runs again only if its drafts were cancelled with the task.
    const hasLostDrafts = task.spawned?.children.every((child) => d.state.tasks[child]?.draft)
    if ((guidance || hasLostDrafts) && step) resumeTask(d, task, reworkStage(d.setup, task, step), guidance)
    else if (guidance) d.emit({ type: 'task.steered', task: task.id, guidance })
    // Retrying a draft approves it.
    if (task.draft) d.emit({ type: 'task.accepted', task: task.id })
    d.emit({ type: 'task.reopened', task: task.id })
    retryChildren(d, task)
    return task
  }
  if (state === 'draft') {
    d.emit({ type: 'task.accepted', task: task.id })
    return task
  }
  if (isOpen(task) && retryChildren(d, task, guidance)) return task
  const ask = asksOf(d.state, task.id).find(({ resume, kind }) => resume || kind === 'stall')
  if (!ask || !task.stage) {
    const next = {
      skipped: `Retry the task that it needs (${task.needs.join(', ')}), and it follows by itself.`,
      'needs-you': 'Run `agentcrew asks` to see what it waits for.',
    }[state as string]
    throw new BadInput(
      `${task.id} is ${describeTaskState(state)}, with nothing to retry.`,
      next ?? 'Run `agentcrew status` to see the crew.',
    )
  }
  d.emit({ type: 'ask.settled', ask: ask.id, task: task.id, answer: guidance ?? 'retry' })
  resumeTask(d, task, ask.resume?.[guidance ? 'rework' : 'again'] ?? task.stage, guidance)
  return task
}
