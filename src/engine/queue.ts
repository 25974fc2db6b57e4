// Which task may start: after the tasks that it needs, and once its workspace is free.

import { isStoppedByBudget } from './budget.ts'
import type { World } from './decision.ts'
import { flowOf } from './domain.ts'
import { HUMAN } from './flow.ts'
import { flowFor, isAsleep } from './request.ts'
import {
  applies,
  asksWhere,
  awaitedChildren,
  isAgent,
  isOpen,
  liveRunsOf,
  lookUp,
  openTasks,
  roleFor,
} from './select.ts'
import type { State, Task } from './state.ts'
import { usesWorktree } from './worktree.ts'

/** What is the same for every task in line, worked out once. */
export interface Outlook {
  /** Those that have begun come first, so that none loses its lane between two steps. */
  open: Task[]
  /** The ready tasks that no other may start beside. */
  exclusive: Task[]
  freeLanes: number
}

export function outlookOf({ state, setup }: World): Outlook {
  const open = openTasks(state)
  const running = open.filter(({ status }) => status === 'running')
  const stuck = asksWhere(state, ({ kind }) => ['workspace', 'budget', 'stall'].includes(kind)).map(({ task }) => task)
  const holdsLane = (task: Task): boolean =>
    usesWorktree(task) &&
    !stuck.includes(task.id) &&
    !isAsleep(task) &&
    liveRunsOf(task).some(({ role }) => role !== HUMAN)
  const isReady = (task: Task): boolean =>
    !task.draft && !unmetNeed(state, task) && !awaitedChildren(state, task).length
  return {
    open: [...running, ...open.filter(({ status }) => status === 'waiting')],
    exclusive: open.filter((task) => (task.pinned ?? setup.flows[task.flow])?.exclusive && isReady(task)),
    freeLanes: Math.max(0, (state.batch?.lanes ?? setup.delivery.lanes) - running.filter(holdsLane).length),
  }
}

export function unmetNeed(state: State, { needs }: Task): string | undefined {
  return needs.find((id) => state.tasks[id]?.status !== 'done')
}

export function lostNeed(state: State, task: Task): Task | undefined {
  return task.needs.map((id) => state.tasks[id]).find((need) => need && !isOpen(need) && need.status !== 'done')
}

/** Why a waiting task cannot start yet, if it cannot. */
export function waitsFor(
  { state, setup }: World,
  task: Task,
  outlook = outlookOf({ state, setup }),
): string | undefined {
  const flow = flowOf(setup, task)
  const gone = lookUp(setup.flows, task.flow) ? `domain ${task.domain}` : `flow ${task.flow}`
  if (!flow) return `the ${gone}, which no longer exists`
  const isAsked = asksWhere(state, (ask) => ask.kind === 'drafts' && ask.task === task.parent).length > 0
  if (task.draft) return isAsked ? `your yes to the drafts of ${task.parent}` : `\`agentcrew task retry ${task.id}\``
  if (asksWhere(state, (ask) => ask.kind === 'closed' && ask.task === task.id).length)
    return 'your word on its closed issue'
  const children = awaitedChildren(state, task)
  if (children.length) return children.map(({ id }) => id).join(', ')
  const needsAgents = (): boolean =>
    flow.steps.some((step) => applies(setup, task, step) && isAgent(setup, roleFor(task, step)))
  if (!state.launched && needsAgents()) return launchCommand(task)
  const first = outlook.exclusive.find((other) => other !== task && (other.status === 'running' || !flow.exclusive))
  const ahead = unmetNeed(state, task) ?? first?.id
  if (ahead) return ahead
  const { workspace } = flowFor(setup, task, flow)
  if (workspace === 'in-place' && state.checkout) return `the checkout, which ${state.checkout} holds`
  if (workspace !== 'worktree') return undefined
  if (isStoppedByBudget(state, task.id)) return "the day's budget"
  return outlook.freeLanes ? undefined : 'a free lane'
}

export function launchCommand({ document }: Task): string {
  return document ? '`agentcrew start`' : '`agentcrew launch`'
}
