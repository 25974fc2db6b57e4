// What code, and not a role, has to do for a task. One worker process does a task's jobs, one after another.

import type { Decision } from './decision.ts'
import { type Action, HUMAN, type Step } from './flow.ts'
import { isAsleep } from './request.ts'
import { completeRun, isWritingRun } from './runs.ts'
import {
  asksWhere,
  awaitedChildren,
  isAgent,
  isOpen,
  isPaused,
  liveRuns,
  liveRunsOf,
  requireTask,
  roleFor,
  stepOf,
} from './select.ts'
import type { Setup } from './setup.ts'
import type { ProcessId, Run, State, Task } from './state.ts'
import { withdrawRuns } from './steering.ts'
import { recentTasks } from './task-table.ts'
import { hasWorkspace } from './worktree.ts'

/** What is done to a workspace between runs. */
type Chore = 'shelve' | 'restore' | 'prepare' | 'rest' | 'resume' | 'remove'
export type Job = { kind: Action | 'serve'; run: Run } | { kind: Chore; run?: undefined }

/** Workers that may die on one job before the user is asked. A commit that is half made is worth more tries. */
const MAX_WORKER_DEATHS = { landing: 10, other: 3 }

const FAILURES: Partial<Record<Job['kind'], string>> = {
  shelve: 'The changes of % could not be taken out of the checkout',
  restore: 'The changes of % could not be brought back',
  prepare: 'The worktree of % could not be set up',
  rest: 'The work of % could not be put on its branch',
  resume: 'The worktree of % could not be read',
  remove: 'The worktree of % could not be removed',
}

export function dueJob(state: State, setup: Setup, task: Task): Job | undefined {
  if (isStuck(state, task)) return undefined
  if (isToLeaveWorktree(state, task)) return { kind: 'remove' }
  if (task.status !== 'running') return state.checkout === task.id ? { kind: 'shelve' } : undefined
  if (task.shelf) return { kind: 'restore' }
  if (isAsleep(task)) return undefined
  if (waitsForUser(state, task)) return choreAtRest(task)
  const live = liveRunsOf(task)
  if (!live.length || waitsForLaunch(state, setup, task)) return undefined
  if (!hasWorkspace(task)) return { kind: task.worktree?.status === 'resting' ? 'resume' : 'prepare' }
  const run = live.find(({ role, serve }) => !role || serve)
  const kind = run && (stepOf(task, run.step).action ?? 'serve')
  if (kind === 'land' && landsFirst(state, setup) !== task) return undefined
  return run && kind && { kind, run }
}

/** The user is to find the work in its worktree, also right after a rebase that has conflicts. */
function choreAtRest({ worktree, changes }: Task): Job | undefined {
  if (worktree?.status === 'ready') return { kind: 'rest' }
  return worktree?.status === 'due' && Object.keys(changes).length ? { kind: 'prepare' } : undefined
}

function isStuck(state: State, { id }: Task): boolean {
  return asksWhere(state, (ask) => ask.task === id && ask.kind === 'workspace').length > 0
}

/** `stop` ends checks and dev servers too, but never a commit that is half made. */
export function waitsForLaunch(state: State, setup: Setup, task: Task): boolean {
  const needsCrew = (step: Step): boolean => Boolean(task.attempts[step.name]) && isAgent(setup, roleFor(task, step))
  return !state.launched && !task.landing && Boolean(task.pinned?.steps.some(needsCrew))
}

function waitsForUser(state: State, task: Task): boolean {
  const live = liveRunsOf(task)
  if (!live.length) return isPaused(task) || asksWhere(state, (ask) => ask.task === task.id).length > 0
  return live.every((run) => run.role === HUMAN && run.status === 'open' && !run.serve && !isWritingRun(task, run))
}

function isToLeaveWorktree(state: State, task: Task): boolean {
  const { status = 'removed' } = task.worktree ?? {}
  // A parent gives its worktree up while it waits for its children.
  const stays = isOpen(task) && !(task.status === 'waiting' && awaitedChildren(state, task).length)
  if (status === 'removed' || (stays && status !== 'leaving')) return false
  return !Object.values(state.headless).some((process) => process.task === task.id)
}

/** The merge queue: landings go one at a time, in the order in which they came. */
export function landsFirst(state: State, setup: Setup): Task | undefined {
  const queue = liveRuns(state)
    .map((run) => ({ run, task: requireTask(state, run.task) }))
    .filter(({ run, task }) => stepOf(task, run.step).action === 'land')
    .filter(({ task }) => !isAsleep(task) && !isStuck(state, task) && !waitsForLaunch(state, setup, task))
    .sort((a, b) => (a.run.mail ?? 0) - (b.run.mail ?? 0))
  return (queue.find(({ task }) => task.landing) ?? queue[0])?.task
}

export function tasksWithJobs(state: State, setup: Setup): Task[] {
  const mayHaveOne = (task: Task): boolean =>
    task.status === 'running' || state.checkout === task.id || (task.worktree?.status ?? 'removed') !== 'removed'
  return recentTasks(state).filter((task) => mayHaveOne(task) && dueJob(state, setup, task))
}

/** Makes `me` the task's worker, unless a living process is. */
export function claimJobs(d: Decision, id: string, me: ProcessId, isAlive: (worker: ProcessId) => boolean): boolean {
  const task = requireTask(d.state, id)
  const job = dueJob(d.state, d.setup, task)
  if (!job || (task.worker && isAlive(task.worker))) return false
  d.emit({ type: 'worker.started', task: id, process: me })
  if (task.workerDeaths >= MAX_WORKER_DEATHS[task.landing ? 'landing' : 'other']) {
    giveUp(d, task, job, `The process that does this died ${task.workerDeaths} times in a row.`)
  }
  return true
}

/** Hands a job that cannot be done to the user. */
export function giveUp(d: Decision, task: Task, job: Job, why: string): void {
  const due = dueJob(d.state, d.setup, task)
  if (due?.kind !== job.kind || due.run?.id !== job.run?.id) return
  if (job.run && !task.landing) {
    completeRun(d, job.run, { verdict: 'blocked', body: why })
    return
  }
  const isMidStep = liveRunsOf(task).some(({ role }) => role !== HUMAN)
  if (task.stage && isMidStep && (job.kind === 'prepare' || job.kind === 'resume')) {
    // Its lane goes to another, so afterwards it must stand in line again.
    withdrawRuns(d, task, 'its worktree is not ready')
    d.emit({ type: 'task.moved', task: task.id, stage: task.stage })
  }
  const what = FAILURES[job.kind] ?? 'The changes of % could not be committed'
  d.raise({ kind: 'workspace', task: task.id, text: `${what.replace('%', task.id)}. Try again?\n${why}` })
}
