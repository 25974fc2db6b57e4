// What code, and not a role, has to do for a task. One worker process does a task's jobs, one after another.

import type { ProcessId } from '../../system/process-id.ts'
import { isStoppedByBudget } from '../budget/budget.ts'
import { type Action, HUMAN, type Step } from '../setup/flow.ts'
import type { Setup } from '../setup/setup.ts'
import type { Ask, AskDefinition } from '../state/ask.ts'
import { hasWork } from '../state/changes.ts'
import type { Decision } from '../state/decision.ts'
import type { ExitCause } from '../state/headless-process.ts'
import { hasWorkspace, LANE_ASK_SUBJECT, usesLane } from '../state/lanes.ts'
import { isRequestWaiting } from '../state/request.ts'
import {
  activeRuns,
  activeRunsOf,
  asksOf,
  asksWhere,
  isAgent,
  isPaused,
  isWritingRun,
  openTasks,
  requireTask,
  roleFor,
  stepOf,
  taskState,
} from '../state/select.ts'
import type { Run, State, Task } from '../state/state.ts'
import { recentTasks } from '../state/task-archive.ts'
import { isWorkInJournal } from '../state/worktree.ts'
import { withdrawRuns } from '../tasks/steering.ts'
import { completeRun } from './runs.ts'

/** Jobs on a task's workspace between runs. */
type WorkspaceJob = 'prepare' | 'resume' | 'release' | 'handOver' | 'remove'

export type Job = { kind: Action | 'place' | 'serve'; run: Run } | { kind: WorkspaceJob; run?: undefined }

/** How many workers may die on one job before the user is asked. A half-finished landing gets more attempts. */
const MAX_WORKER_DEATHS = { landing: 10, other: 3 }

const FAILURES: Partial<Record<Job['kind'], string>> = {
  prepare: 'The lane of % could not be set up',
  resume: 'The branch of % could not be read',
  release: 'The work of % could not be put on its branch',
  handOver: 'The files of % could not be put into your checkout',
  remove: 'The work of % could not be put on its branch',
}

export function dueJob(state: State, setup: Setup, task: Task): Job | undefined {
  if (hasWorkspaceAsk(state, task)) return undefined
  if (isReleaseDue(state, task)) return { kind: task.status === 'running' ? 'release' : 'remove' }
  if (task.status !== 'running' || isRequestWaiting(task) || waitsForUser(state, task)) return undefined
  if (task.isFinished)
    return hasProcess(state, task) ? undefined : { kind: isWorkInJournal(task) ? 'handOver' : 'resume' }
  const live = activeRunsOf(task)
  if (!live.length || waitsForLaunch(state, setup, task)) return undefined
  if (live.some((run) => !run.lane && !hasWorkspace(task, run)))
    return blockingLaneAsk(state, task) || hasWithdrawnProcess(state, task) ? undefined : { kind: 'prepare' }
  const readsBranch = usesLane(task) && !task.landing && live.some(({ role, lane }) => !role || lane)
  if (readsBranch && !isWorkInJournal(task)) return { kind: 'resume' }
  const unplaced = live.find((run) => run.lane && nextInLane(state, run.lane) === run && !run.workspace)
  if (unplaced) return { kind: 'place', run: unplaced }
  const run = live.find((one) => !one.role || (one.serve && hasWorkspace(task, one)))
  const kind = run && (stepOf(task, run.step).action ?? 'serve')
  if (kind === 'land' && mergeQueueHead(state, setup) !== task) return undefined
  return run && kind && { kind, run }
}

/** A run that waits for more budget must not keep other runs out of its role's lane. */
export function isQueuedOverBudget(state: State, { status, task }: Run): boolean {
  return status === 'queued' && isStoppedByBudget(state, task)
}

/** Whether the task's dev server should stop, because the task waits for the user and another task has a job due. */
export function shouldYieldToChecks(state: State, setup: Setup, task: Task): boolean {
  const hasDueJob = (other: Task): boolean =>
    other.status === 'running' && taskState(state, other) !== 'needs-you' && dueJob(state, setup, other) !== undefined
  return taskState(state, task) === 'needs-you' && openTasks(state).some(hasDueJob)
}

/** The run that has a role's own lane, or gets it next. */
function nextInLane(state: State, lane: string): Run | undefined {
  const runs = activeRuns(state).filter(
    (run) => run.lane === lane && isWorkInJournal(requireTask(state, run.task)) && !isQueuedOverBudget(state, run),
  )
  return runs.find(({ workspace }) => workspace) ?? runs.sort((a, b) => a.since - b.since)[0]
}

/** The open ask about a lane error that preparing this task's lane would only repeat. */
export function blockingLaneAsk(state: State, task: Task): Ask | undefined {
  return hasWork(task) ? undefined : asksWhere(state, ({ subject }) => subject === LANE_ASK_SUBJECT)[0]
}

export function hasProcess({ headless }: State, { id }: Task): boolean {
  return Object.values(headless).some(({ task }) => task === id)
}

/** Until it has been ended it may write in the lane, and after a reset that would pass for the builder's work. */
function hasWithdrawnProcess({ headless }: State, { id, runs }: Task): boolean {
  return Object.entries(headless).some(
    ([run, { task, reported }]) => task === id && !reported && !runs.some((other) => other.id === run),
  )
}

function hasWorkspaceAsk(state: State, { id }: Task): boolean {
  return asksOf(state, id, 'workspace').length > 0
}

/** `stop` also ends checks and dev servers, but never a half-finished landing. */
export function waitsForLaunch(state: State, setup: Setup, task: Task): boolean {
  const needsCrew = (step: Step): boolean => Boolean(task.attempts[step.name]) && isAgent(setup, roleFor(task, step))
  return !state.launched && !task.landing && Boolean(task.pinned?.steps.some(needsCrew))
}

function waitsForUser(state: State, task: Task): boolean {
  const live = activeRunsOf(task)
  if (!live.length) return isPaused(task) || asksOf(state, task.id).length > 0
  return live.every((run) => run.role === HUMAN && run.status === 'open' && !run.serve && !isWritingRun(task, run))
}

/** A task that has ended, or that waits for the user, a forge or its children, leaves its work on its branch. */
export function isReleaseDue(state: State, task: Task): boolean {
  if (hasWorkspaceAsk(state, task) || hasProcess(state, task)) return false
  if (task.status !== 'running') return task.lane !== null || (task.worktree?.status ?? 'removed') !== 'removed'
  if (isRequestWaiting(task)) return task.lane !== null
  return waitsForUser(state, task) && (task.lane !== null || isWorkInJournal(task))
}

/** The merge queue: landings go one at a time, in the order in which they came. */
export function mergeQueueHead(state: State, setup: Setup): Task | undefined {
  const queue = activeRuns(state)
    .map((run) => ({ run, task: requireTask(state, run.task) }))
    .filter(({ run, task }) => stepOf(task, run.step).action === 'land')
    .filter(
      ({ task }) => !isRequestWaiting(task) && !hasWorkspaceAsk(state, task) && !waitsForLaunch(state, setup, task),
    )
    .sort((a, b) => (a.run.mail ?? 0) - (b.run.mail ?? 0))
  return (queue.find(({ task }) => task.landing) ?? queue[0])?.task
}

export function tasksWithJobs(state: State, setup: Setup): Task[] {
  const mayHaveOne = (task: Task): boolean =>
    task.status === 'running' || task.lane !== null || (task.worktree?.status ?? 'removed') !== 'removed'
  return recentTasks(state).filter((task) => mayHaveOne(task) && dueJob(state, setup, task))
}

/** Makes `me` the task's worker, unless a living process is. */
export function claimJobs(d: Decision, id: string, me: ProcessId, isAlive: (worker: ProcessId) => boolean): boolean {
  const task = requireTask(d.state, id)
  const job = dueJob(d.state, d.setup, task)
  if (!job || (task.worker && isAlive(task.worker))) return false
  d.emit({ type: 'worker.started', task: id, process: me })
  if (task.workerDeaths >= MAX_WORKER_DEATHS[task.landing ? 'landing' : 'other']) {
    failJob(d, task, job, `The process that does this died ${task.workerDeaths} times in a row.`, undefined, 'died')
  }
  return true
}

/** Reports a job that cannot be done to the user. With `askOptions`, a yes lets tasks continue despite a lane error. */
export function failJob(
  d: Decision,
  task: Task,
  job: Job,
  why: string,
  askOptions?: Pick<AskDefinition, 'grants' | 'allowances'>,
  cause?: ExitCause,
): void {
  const due = dueJob(d.state, d.setup, task)
  if (due?.kind !== job.kind || due.run?.id !== job.run?.id) return
  if (job.run && !task.landing) {
    completeRun(d, job.run, { verdict: 'blocked', body: why, ...(cause && { cause }) })
    return
  }
  if (task.stage && (job.kind === 'prepare' || job.kind === 'resume')) {
    withdrawRuns(d, task, 'its lane is not ready')
    d.emit({ type: 'task.moved', task: task.id, stage: task.stage })
  }
  if (job.kind === 'prepare' && !task.hasUnreported) d.emit({ type: 'lane.released', task: task.id })
  const what = FAILURES[job.kind] ?? 'The changes of % could not be committed'
  const text = `${what.replace('%', task.id)}. Try again?\n${why}`
  d.raise({ kind: 'workspace', task: task.id, text, ...(askOptions && { subject: LANE_ASK_SUBJECT, ...askOptions }) })
}
