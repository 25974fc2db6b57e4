// After every command, advances each task as far as is possible without side effects.

import { resetDailyBudget, withinBudget } from '../budget/budget.ts'
import { handleDeadlines, startRoleOnDemand } from '../roles/roles.ts'
import { isQueuedOverBudget } from '../runs/jobs.ts'
import { failedNeed, type QueueState, queueStateOf, startBlocker, unmetNeed } from '../runs/queue.ts'
import { type Flow, HUMAN, type Step } from '../setup/flow.ts'
import type { Setup } from '../setup/setup.ts'
import type { Decision } from '../state/decision.ts'
import { chooseLane, homeLaneOf, isBuildStep, needsLane, ownLaneName, readsCheckout, usesLane } from '../state/lanes.ts'
import { MAX_MESSAGES_WITHOUT_PROGRESS } from '../state/mail-limits.ts'
import { refuseUnanswered } from '../state/refusals.ts'
import { flowFor } from '../state/request.ts'
import { activeRunsOf, asksOf, awaitedChildren, isPaused, roleFor, runId, stepApplies } from '../state/select.ts'
import type { Run, Task } from '../state/state.ts'
import { recentTasks } from '../state/task-archive.ts'
import { scopesOf, writesAnything } from '../state/writes.ts'
import { syncChildrenAsk } from '../tasks/children.ts'
import { flowOf } from '../tasks/domain.ts'
import { finishStage, moveToNextStage } from '../tasks/outcome.ts'
import { routeTask } from '../tasks/routing.ts'
import { endTask, withdrawRuns } from '../tasks/steering.ts'
import { fireDueTriggers } from '../tasks/trigger.ts'

export function advance(d: Decision): void {
  handleDeadlines(d)
  refuseUnanswered(d)
  resetDailyBudget(d)
  d.drop((ask) => ask.kind === 'chatter' && (d.state.chatter[ask.subject ?? ''] ?? 0) < MAX_MESSAGES_WITHOUT_PROGRESS)
  for (let seq = -1; seq !== d.state.seq; ) {
    seq = d.state.seq
    for (const task of recentTasks(d.state)) {
      if (task.status === 'skipped' && !failedNeed(d.state, task)) d.emit({ type: 'task.reopened', task: task.id })
    }
    fireDueTriggers(d)
    const queue = queueStateOf(d)
    // Start over after each change, so that a freed lane goes to the first task in the queue.
    for (const task of queue.open) {
      if (task.status === 'waiting') startIfReady(d, task, queue)
      else advanceRunning(d, task, queue)
      if (seq !== d.state.seq) break
    }
  }
}

function startIfReady(d: Decision, task: Task, queue: QueueState): void {
  const flow = flowOf(d.setup, task)
  if (task.spawned) syncChildrenAsk(d, task)
  if (unmetNeed(d.state, task)) skipIfNeedFailed(d, task)
  else if (flow && !startBlocker(d, task, queue))
    d.emit({ type: 'task.started', task: task.id, flow: flowFor(d.setup, task, flow) })
}

function skipIfNeedFailed(d: Decision, task: Task): void {
  const lost = failedNeed(d.state, task)
  if (lost) endTask(d, task, 'skipped', `It needs ${lost.id}, which is ${lost.undoneBy ? 'undone' : lost.status}.`)
}

function advanceRunning(d: Decision, task: Task, queue: QueueState): void {
  const isHeld = asksOf(d.state, task.id).some(({ resume, kind }) => resume || ['budget', 'workspace'].includes(kind))
  for (const run of task.runs)
    if (run.workspace && isQueuedOverBudget(d.state, run)) d.emit({ type: 'run.unplaced', task: task.id, run: run.id })
  if (task.isFinished || isHeld || isPaused(task)) return
  restartIfInPlace(d, task)
  routeTask(d, task)
  const steps = task.pinned?.steps.filter((step) => step.stage === task.stage && stepApplies(d.setup, task, step)) ?? []
  if (task.spawned) {
    if (awaitedChildren(d.state, task).length) d.emit({ type: 'task.suspended', task: task.id })
    else moveToNextStage(d, task)
  } else if (!task.runs.length) {
    if (!steps.length) moveToNextStage(d, task)
    // The user may have given it a need since it began.
    else if (usesLane(task) && unmetNeed(d.state, task)) skipIfNeedFailed(d, task)
    else startStage(d, task, steps, queue)
  } else if (task.runs.every((run) => run.status === 'complete')) {
    finishStage(d, task)
  } else {
    // Other tasks may have used up the budget while this run was queued.
    if (task.runs.some((run) => run.status === 'queued') && !withinBudget(d, task)) return
    const roles = activeRunsOf(task).flatMap(({ role }) => (role && role !== HUMAN ? role : []))
    const disabledRole = roles.find((role) => !d.setup.roles[role]?.enabled)
    if (!disabledRole) {
      for (const { role, headless } of activeRunsOf(task)) if (role && !headless) startRoleOnDemand(d, role)
    } else if (task.stage) {
      // A step that has begun is never skipped silently.
      const text = `${task.id} waits for ${disabledRole}, which has been disabled. Go on without it?`
      d.raise({ kind: 'blocked', text, task: task.id, resume: { again: task.stage, rework: task.stage } })
    }
  }
}

/** A run that 0.3.0 began in the user's checkout begins again in a lane. */
function restartIfInPlace(d: Decision, task: Task): void {
  if (task.lane || !task.stage || !activeRunsOf(task).some((run) => needsLane(task, run))) return
  if (task.pinned?.workspace !== 'in-place') return
  withdrawRuns(d, task, 'the task goes on in a lane')
  d.emit({ type: 'task.moved', task: task.id, stage: task.stage })
}

function startStage(d: Decision, task: Task, steps: Step[], { freeLanes }: QueueState): void {
  const plans = steps.map((step) => ({ step, planned: planRun(d, task, step) }))
  const worksInLane = plans.some(({ planned }) => needsLane(task, planned))
  const lacksLane = worksInLane && !task.lane
  // An undo costs nothing.
  if ((lacksLane && !freeLanes) || !(task.undoes || withinBudget(d, task))) return
  if (lacksLane) d.emit({ type: 'lane.taken', task: task.id, lane: chooseLane(d, task) })
  const { status, isVisited } = task.worktree ?? {}
  if (status === 'ready' && isVisited && worksInLane) d.emit({ type: 'worktree.stale', task: task.id })
  for (const { step, planned } of plans) {
    const run = runId(task.id, step.name, planned.attempt)
    const headless = isHeadless(d.setup, task, step, planned) || step.headless
    d.emit({ type: 'run.started', task: task.id, run, ...planned, headless })
    if (step.action) d.emit({ type: 'run.dispatched', task: task.id, run })
  }
}

type PlannedRun = Pick<Run, 'step' | 'attempt' | 'role' | 'writes' | 'serve' | 'lane'>

function planRun(d: Decision, task: Task, step: Step): PlannedRun {
  const attempt = (task.attempts[step.name] ?? 0) + 1
  const role = roleFor(task, step)
  const serve = Boolean(role && step.serve && d.setup.devserver && d.setup.commands.dev)
  const writes = writesFor(d, task, step, role)
  const own = role && homeLaneOf(d.setup, role) === ownLaneName(role) ? ownLaneName(role) : undefined
  const isReadOnly = usesLane(task) && !task.untrusted && !step.headless && !step.output && !writesAnything(writes)
  return {
    step: step.name,
    attempt,
    role,
    writes,
    serve,
    lane: isReadOnly && !readsCheckout(task, step) ? own : undefined,
  }
}

/** A builder's pane lives in one lane. In any other, a fresh process that is started there does its work. */
function isHeadless(setup: Setup, task: Task, step: Step, { role: name = '', writes }: PlannedRun): boolean {
  const role = setup.roles[name]
  if (!role || role.runner === 'manual') return false
  if (role.context === 'fresh' || step.fresh || task.untrusted) return true
  if (!usesLane(task) || !writesAnything(writes)) return false
  const home = homeLaneOf(setup, name)
  return (home !== undefined || isBuildStep(setup, task.pinned as Flow, step)) && home !== task.lane
}

function writesFor(d: Decision, task: Task, step: Step, role: string | undefined): string[][] {
  if (!role || ((step.judge || role === HUMAN) && !step.writes)) return [[]]
  const limits = [d.setup.roles[role]?.writes, step.writes, ...scopesOf(task)]
  // Changes of a task without a workspace are not tracked, so it may not write the project's files.
  if (task.pinned?.workspace === 'none' && !step.writes) limits.push(['.agent-crew/knowledge/**'])
  return limits.filter((globs) => globs !== undefined)
}
