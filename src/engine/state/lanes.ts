// Lane assignment. Tasks take the numbered lanes, and a role that tests the running product has its own.

import { type Flow, HUMAN, type Step } from '../setup/flow.ts'
import { enabledRoles, type Role, type Setup } from '../setup/setup.ts'
import type { CrewContext, Decision } from './decision.ts'
import { activeRuns, activeRunsOf, roleFor, stepApplies, stepOf } from './select.ts'
import type { Run, State, Task } from './state.ts'
import { recentTasks } from './task-archive.ts'
import { matchesGlobs, patternOf, writesAnything } from './writes.ts'

/** The lane in which code runs checks and commit hooks. No role writes there. */
export const CHECK_LANE = 'check'
/** The lane in which roles try a command on their task's base. */
export const BASE_LANE = 'base'
/** The subject of the ask about a lane that does not work on the untouched base. */
export const LANE_ASK_SUBJECT = 'lane'

export function usesLane({ pinned }: Task): boolean {
  return pinned !== null && pinned.workspace !== 'none'
}

/** Whether work that has not landed by the task's end is copied to the user's checkout, or stays on its branch. */
export function copiesToCheckout(task: Task): boolean {
  return usesLane(task) && task.pinned?.workspace !== 'worktree'
}

/** A task that only copies files to the checkout starts from the checkout's current files, committed or not. */
export function startsFromCheckout(task: Task): boolean {
  return copiesToCheckout(task) && !task.pinned?.steps.some(({ action }) => action === 'land')
}

/** A step that writes code has to run the project's commands, so its agent is started in the lane. */
export function isBuildStep(setup: Setup, flow: Flow, step: Step): boolean {
  if (flow.workspace === 'none' || flow.name === setup.planningFlow || step.judge) return false
  const lastCheck = flow.steps.findLastIndex(({ action }) => action === 'check')
  return lastCheck < 0 || lastCheck > flow.steps.indexOf(step)
}

function paneRolesWhere(setup: Setup, test: (flow: Flow, step: Step, role: Role) => unknown): string[] {
  const flows = Object.values(setup.flows).filter(({ workspace }) => workspace !== 'none')
  return enabledRoles(setup)
    .filter(({ name, runner, context }) => runner === 'tmux' && context !== 'fresh' && name !== setup.lead)
    .filter((role) =>
      flows.some((flow) => flow.steps.some((step) => step.role === role.name && test(flow, step, role))),
    )
    .map(({ name }) => name)
}

/** The lane that a role's pane lives in. Any other pane is in the user's checkout. */
export function homeLaneOf(setup: Setup, role: string): string | undefined {
  const builders = paneRolesWhere(
    setup,
    (flow, step, { writes }) => isBuildStep(setup, flow, step) && writesAnything([writes, step.writes ?? writes]),
  )
  if (builders.includes(role)) return String(builders.indexOf(role) + 1)
  return paneRolesWhere(setup, (_, step) => step.serve).includes(role) ? ownLaneName(role) : undefined
}

/** The prefix keeps the name distinct from numbered and reserved lanes, whatever the role is called. */
export function ownLaneName(role: string): string {
  return `of-${role}`
}

type RunKind = Pick<Run, 'step' | 'role' | 'writes' | 'serve' | 'lane'>

/** A stranger's task is kept out of the checkout, and a task that is sent back may have changes to show. */
export function readsCheckout({ untrusted, worktree }: Task, { inCheckout }: Step): boolean {
  return Boolean(inCheckout) && !untrusted && !worktree
}

/** Whether the run works in its task's lane. */
export function needsLane(task: Task, { step, role, writes, serve, lane }: RunKind): boolean {
  if (!usesLane(task) || lane) return false
  if (readsCheckout(task, stepOf(task, step))) return false
  const { action, output } = stepOf(task, step)
  if (action) return action === 'validate'
  return role !== HUMAN || serve || Boolean(output) || writesAnything(writes)
}

/** A judge may write, as its lane is reset afterwards, but not beside a builder, whose change would get its files. */
export function mayWriteInLane(task: Task, run: Run): boolean {
  if (!hasWorkspace(task, run) || !(run.lane ?? task.lane)) return false
  if (run.lane || writesAnything(run.writes)) return true
  return !activeRunsOf(task).some(({ writes }) => writesAnything(writes))
}

/** Whether the run's workspace is ready. */
export function hasWorkspace(task: Task, run: Run): boolean {
  if (run.lane) return run.workspace !== undefined
  return !needsLane(task, run) || (task.lane !== null && task.worktree?.status === 'ready')
}

/** Whether a task, a run or a user's shell holds the lane, so that its files must not be changed. */
export function isLaneInUse(state: State, lane: string): boolean {
  return [...recentTasks(state), ...activeRuns(state), ...state.shells].some((user) => user.lane === lane)
}

/** The lane of the task's builder if that is free, and otherwise the lowest. */
export function chooseLane({ state, setup }: CrewContext, task: Task): string {
  // A pane that does not yet know that its run was withdrawn may still write files for the previous task.
  const withdrawnRoles = Object.keys(state.roles).filter((role) => state.roles[role]?.isWithdrawn)
  const held = [
    ...[...recentTasks(state), ...state.shells.filter((shell) => shell.task !== task.id)].map(({ lane }) => lane),
    ...withdrawnRoles.map((role) => homeLaneOf(setup, role)),
  ]
  const flow = task.pinned as Flow
  const builders = flow.steps.filter((step) => isBuildStep(setup, flow, step) && stepApplies(setup, task, step))
  const homes = builders.flatMap((step) => homeLaneOf(setup, roleFor(task, step) ?? '') ?? []).filter(Number)
  const numbers = Array.from({ length: held.length + 1 }, (_, index) => String(index + 1))
  return [...homes, ...numbers].find((lane) => !held.includes(lane)) as string
}

/** Whether the scopes share a named file or folder. A task with no scope may change anything, and overlaps none. */
export function scopesOverlap(one: string[], other: string[]): boolean {
  const named = (scope: string[]): string[] =>
    scope.flatMap((glob) => (glob.startsWith('!') || patternOf(glob) === '**' ? [] : patternOf(glob)))
  const covers = (outer: string[], inner: string[]): boolean =>
    named(outer).length > 0 && named(inner).some((pattern) => matchesGlobs(outer, pattern))
  return covers(one, other) || covers(other, one)
}

/** Records that the lane's files are gone, so that they are restored for the task or the run that holds it. */
export function markLaneLost(d: Decision, lane: string): void {
  for (const { id, lane: held, worktree } of recentTasks(d.state))
    if (held === lane && worktree?.status === 'ready') d.emit({ type: 'worktree.lost', task: id })
  for (const { id, task, lane: own, workspace } of activeRuns(d.state))
    if (own === lane && workspace) d.emit({ type: 'run.unplaced', task, run: id })
}
