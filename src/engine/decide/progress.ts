// Whether work can go on without the user.

import { isStoppedByBudget } from '../budget/budget.ts'
import { waitsForForge } from '../requests/waiting.ts'
import { isAboutAccount } from '../roles/failures.ts'
import { waitsForAccount } from '../runs/headless.ts'
import { blockingLaneAsk, dueJob, hasProcess } from '../runs/jobs.ts'
import { HUMAN } from '../setup/flow.ts'
import type { Setup } from '../setup/setup.ts'
import type { Ask } from '../state/ask.ts'
import { hasWorkspace } from '../state/lanes.ts'
import {
  asksWhere,
  heldRun,
  isAgent,
  isOpen,
  isPaused,
  isRoleActive,
  memberOf,
  openTasks,
  taskState,
} from '../state/select.ts'
import type { Run, State, Task } from '../state/state.ts'

/** Whether any of `tasks` can still progress. A queued task can if any other task is working. */
export function canProgress(state: State, setup: Setup, tasks: Task[]): boolean {
  const isWorking = (task: Task): boolean => {
    const job = dueJob(state, setup, task)
    if ((job && job.kind !== 'serve') || waitsForForge(state, setup, task)) return true
    if (blockingLaneAsk(state, task) && task.runs.some((run) => !run.lane && !hasWorkspace(task, run))) return false
    if (hasProcess(state, task)) return true
    return taskState(state, task) === 'running' && task.runs.some((run) => canRunFinish(state, setup, run))
  }
  const isQueued = (task: Task): boolean => isOpen(task) && !isPaused(task) && taskState(state, task) !== 'needs-you'
  return tasks.some(isWorking) || (tasks.some(isQueued) && openTasks(state).some(isWorking))
}

/** A person who does a run by hand may report at any time. */
function canRunFinish(state: State, setup: Setup, run: Run): boolean {
  const { role, status, headless, task } = run
  if (!role || status === 'complete' || (role === HUMAN && status === 'open')) return false
  if ((status === 'queued' || headless) && isStoppedByBudget(state, task)) return false
  if (!isAgent(setup, role)) return true
  if (!isRoleActive(state, role)) return false
  if (headless) return !waitsForAccount(state, run)
  const isInPane = (ask: Ask): boolean => ask.role === role && ['startup', 'crash', 'permission'].includes(ask.kind)
  const isRefused = (ask: Ask): boolean => isAboutAccount(ask) && memberOf(state, role).status === 'limited'
  if (asksWhere(state, (ask) => isInPane(ask) || isRefused(ask)).length) return false
  // A run that is queued behind another progresses only if that one does.
  return status === 'open' || !heldRun(state, role)
}
