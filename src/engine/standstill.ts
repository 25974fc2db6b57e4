// Whether work can go on without the user.
import { isStoppedByBudget } from './budget.ts'
import { HUMAN } from './flow.ts'
import { dueJob } from './jobs.ts'
import { asksWhere, heldRun, isAgent, isOnDuty, isOpen, isPaused, memberOf, openTasks, taskState } from './select.ts'
import type { Setup } from './setup.ts'
import type { Ask, Run, State, Task } from './state.ts'

/** Whether something may yet happen to one of `tasks`. One that stands in line moves when any other does. */
export function canMove(state: State, setup: Setup, tasks: Task[]): boolean {
  const isAtWork = (task: Task): boolean => {
    const job = dueJob(state, setup, task)
    if (job && job.kind !== 'serve') return true
    const hasProcess = Object.values(state.headless).some((process) => process.task === task.id && process.process)
    return hasProcess || (taskState(state, task) === 'running' && task.runs.some((run) => mayEnd(state, setup, run)))
  }
  const standsInLine = (task: Task): boolean =>
    isOpen(task) && !isPaused(task) && taskState(state, task) !== 'needs-you'
  return tasks.some(isAtWork) || (tasks.some(standsInLine) && openTasks(state).some(isAtWork))
}

/** A person who does a run by hand may report at any time. */
function mayEnd(state: State, setup: Setup, { role, status, headless, task }: Run): boolean {
  if (!role || role === HUMAN || status === 'complete') return false
  if (status === 'queued' && isStoppedByBudget(state, task)) return false
  if (!isAgent(setup, role)) return true
  const isInPane = (ask: Ask): boolean =>
    !headless && ask.role === role && ['startup', 'crash', 'permission'].includes(ask.kind)
  const isRefused = (ask: Ask): boolean =>
    ['login', 'errors'].includes(ask.kind) && (headless || memberOf(state, role).status !== 'busy')
  if (!isOnDuty(state, role) || asksWhere(state, (ask) => isInPane(ask) || isRefused(ask)).length) return false
  // Behind another run, it moves only if that one does.
  return status === 'open' || Boolean(headless) || !heldRun(state, role)
}
