// What code, and not a role, has to do for a task. One worker process does a task's jobs, one after another.
import type { Decision } from './decision.ts'
import type { Action } from './flow.ts'
import { completeRun } from './runs.ts'
import { asksWhere, isAgent, isOpen, requireTask, roleFor, stepOf } from './select.ts'
import type { Setup } from './setup.ts'
import type { ProcessId, Run, State, Task } from './state.ts'

export type Job = { kind: Action | 'serve'; run: Run } | { kind: 'shelve' | 'restore'; run?: undefined }

/** Workers that may die on one job before the user is asked. A commit that is half made is worth more tries. */
const MAX_WORKER_DEATHS = { landing: 10, other: 3 }

export function dueJob(state: State, setup: Setup, task: Task): Job | undefined {
  if (asksWhere(state, (ask) => ask.task === task.id && ask.kind === 'workspace').length) return undefined
  if (task.status !== 'running') return state.checkout === task.id ? { kind: 'shelve' } : undefined
  if (task.shelf) return { kind: 'restore' }
  const run = task.runs.find(({ status, role, serve }) => status !== 'complete' && (!role || serve))
  if (!run) return undefined
  // `stop` ends checks and dev servers too, but never a commit that is half made.
  const needsCrew = task.pinned?.steps.some((step) => task.attempts[step.name] && isAgent(setup, roleFor(task, step)))
  if (needsCrew && !state.launched && !task.landing) return undefined
  return { kind: stepOf(task, run.step).action ?? 'serve', run }
}

export function tasksWithJobs(state: State, setup: Setup): Task[] {
  return Object.values(state.tasks).filter(
    (task) => (isOpen(task) || state.checkout === task.id) && dueJob(state, setup, task),
  )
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
  const what = { shelve: 'taken out of the checkout', restore: 'brought back' }[job.kind as string] ?? 'committed'
  d.raise({
    kind: 'workspace',
    task: task.id,
    text: `The changes of ${task.id} could not be ${what}. Try again?\n${why}`,
  })
}
