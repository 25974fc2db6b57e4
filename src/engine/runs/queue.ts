// Which task may start: after the tasks that it needs, and once its workspace is free.

import { isStoppedByBudget } from '../budget/budget.ts'
import { HUMAN } from '../setup/flow.ts'
import type { CrewContext } from '../state/decision.ts'
import { readsCheckout, scopesOverlap, usesLane } from '../state/lanes.ts'
import { isRequestWaiting } from '../state/request.ts'
import {
  activeRunsOf,
  asksOf,
  asksWhere,
  awaitedChildren,
  isAgent,
  isOpen,
  lookUp,
  openTasks,
  roleFor,
  stepApplies,
  stepOf,
  taskState,
} from '../state/select.ts'
import type { State, Task } from '../state/state.ts'
import { recentTasks } from '../state/task-archive.ts'
import { flowOf } from '../tasks/domain.ts'
import { isReleaseDue } from './jobs.ts'

/** Values that are the same for every queued task, computed once. */
export interface QueueState {
  /** Running tasks come first, so that none loses its lane between two steps. */
  open: Task[]
  /** The ready tasks that no other may start beside. */
  exclusive: Task[]
  freeLanes: number
}

export function queueStateOf({ state, setup }: CrewContext): QueueState {
  const open = openTasks(state)
  const running = open.filter(({ status }) => status === 'running')
  const stuck = asksWhere(state, ({ kind }) => ['workspace', 'budget', 'stall'].includes(kind)).map(({ task }) => task)
  // A run in the checkout reserves the lane that its task needs next, or all queued tasks would begin at once.
  const countsAsLane = (task: Task): boolean =>
    Boolean(task.lane) ||
    (usesLane(task) &&
      activeRunsOf(task).some(({ step, role }) => role !== HUMAN && readsCheckout(task, stepOf(task, step))))
  const inLanes = running.filter(
    (task) => countsAsLane(task) && !stuck.includes(task.id) && (task.runs.length > 0 || !unmetNeed(state, task)),
  )
  // Wait for a lane that is about to be released: its caches are warm, and a builder's pane may be in it.
  const isChanging = recentTasks(state).some((task) => task.lane && isReleaseDue(state, task))
  const isReady = (task: Task): boolean =>
    !task.draft && !unmetNeed(state, task) && !awaitedChildren(state, task).length
  return {
    open: [...running, ...open.filter(({ status }) => status === 'waiting')],
    exclusive: open.filter((task) => (task.pinned ?? setup.flows[task.flow])?.exclusive && isReady(task)),
    freeLanes: isChanging ? 0 : Math.max(0, (state.batch?.lanes ?? setup.delivery.lanes) - inLanes.length),
  }
}

function isInForce(task: Task | undefined): boolean {
  return task?.status === 'done' && !task.undoneBy
}

export function unmetNeed(state: State, { needs }: Task): string | undefined {
  return needs.find((id) => !isInForce(state.tasks[id]))
}

export function failedNeed(state: State, task: Task): Task | undefined {
  return task.needs.map((id) => state.tasks[id]).find((need) => need && !isOpen(need) && !isInForce(need))
}

/** Why a waiting task cannot start yet, if it cannot. */
export function startBlocker(
  { state, setup }: CrewContext,
  task: Task,
  queue = queueStateOf({ state, setup }),
): string | undefined {
  // An undo uses no role and no lane but that of the checks, so a stopped or busy crew does not hold it up.
  if (task.undoes) return undefined
  const flow = flowOf(setup, task)
  const gone = lookUp(setup.flows, task.flow) ? `domain ${task.domain}` : `flow ${task.flow}`
  if (!flow) return `the ${gone}, which no longer exists`
  const isAsked = asksWhere(state, (ask) => ask.kind === 'drafts' && ask.task === task.parent).length > 0
  if (task.draft) return isAsked ? `your yes to the drafts of ${task.parent}` : `\`agentcrew task retry ${task.id}\``
  if (asksOf(state, task.id, 'closed').length) return 'your word on its closed issue'
  const children = awaitedChildren(state, task)
  if (children.length) return children.map(({ id }) => id).join(', ')
  const needsAgents = (): boolean =>
    flow.steps.some((step) => stepApplies(setup, task, step) && isAgent(setup, roleFor(task, step)))
  if (!state.launched && needsAgents()) return launchCommand(task)
  const first = queue.exclusive.find((other) => other !== task && (other.status === 'running' || !flow.exclusive))
  const ahead = unmetNeed(state, task) ?? first?.id
  if (ahead) return ahead
  if (flow.workspace === 'none') return undefined
  if (isStoppedByBudget(state, task.id)) return "the day's budget"
  const overlapping = queue.open.find((other) => isBeingBuilt(state, other) && scopesOverlap(other.scope, task.scope))
  if (overlapping) return `${overlapping.id}, whose scope overlaps its own`
  return queue.freeLanes ? undefined : 'a free lane'
}

/** A task that waits for the user or for a forge does not block others. */
function isBeingBuilt(state: State, task: Task): boolean {
  return usesLane(task) && taskState(state, task) === 'running' && !isRequestWaiting(task) && !unmetNeed(state, task)
}

export function launchCommand({ document }: Task): string {
  return document ? '`agentcrew start`' : '`agentcrew launch`'
}
