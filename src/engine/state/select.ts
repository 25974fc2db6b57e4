// Read-only queries on the state.

import { BadInput, NotFound } from '../../system/errors.ts'
import { HAS_CHANGES, HUMAN, type Step } from '../setup/flow.ts'
import { enabledRoles, MODES, type Mode, type Role, type Setup } from '../setup/setup.ts'
import type { Ask, AskKind } from './ask.ts'
import { hasWork, pathsWhere } from './changes.ts'
import type { Member } from './member.ts'
import type { Run, State, Task } from './state.ts'
import { recentTasks } from './task-archive.ts'
import { matchesGlobs, writesAnything } from './writes.ts'

export type TaskState = Task['status'] | 'draft' | 'needs-you'

/** Completes "TASK-1 is". */
export function describeTaskState(state: TaskState): string {
  return state === 'needs-you' ? 'held for you' : state
}

/** Looks up a name from user input. Inherited keys such as `constructor` do not match. */
export function lookUp<T>(record: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined
}

/** Ignores case. No two ids differ only in case. */
export function findTask(state: Pick<State, 'tasks'>, id: string): Task | undefined {
  return lookUp(state.tasks, id) ?? Object.values(state.tasks).find((task) => idKey(task.id) === idKey(id))
}

export function requireTask(state: Pick<State, 'tasks'>, id: string): Task {
  const task = findTask(state, id)
  if (task) return task
  const guess = suggestId(id, Object.keys(state.tasks))
  throw new NotFound(`There is no task ${id}.${guess}`, 'Run `agentcrew task list` to see the tasks.')
}

export function requireAsk({ asks }: State, id: string): Ask {
  const ask = lookUp(asks, id.toUpperCase())
  if (ask) return ask
  const guess = suggestId(id, Object.keys(asks))
  throw new NotFound(`There is no open ask ${id}.${guess}`, 'Run `agentcrew asks` to see the open ones.')
}

/** Returns " Did you mean TASK-1?" for input such as `1`, `#1` or `task1`, or else the empty string. */
export function suggestId(typed: string, ids: string[]): string {
  const plain = (id: string): string => id.toUpperCase().replace(/[^A-Z\d]|(?<!\d)0+(?=\d)/g, '')
  const candidates = ids.filter((id) => [id, id.replace(/^\D+/, '')].map(plain).includes(plain(typed)))
  return candidates.length && plain(typed) ? ` Did you mean ${candidates.slice(0, 3).join(' or ')}?` : ''
}

export function requireRole(setup: Setup, name: string): Role {
  const role = lookUp(setup.roles, name)
  if (role?.enabled) return role
  const names = enabledRoles(setup).map((other) => other.name)
  if (role?.unmet)
    throw new BadInput(`The role ${name} is off: ${role.unmet}.`, 'Run `agentcrew roles` to see its tools.')
  const problem = role ? `The role ${name} is disabled in team.config.yaml.` : `There is no role ${name}.`
  throw new BadInput(problem, `The roles are ${names.join(', ')}. Run \`agentcrew roles\` to see what each does.`)
}

export function isOpen(task: Task): boolean {
  return task.status === 'waiting' || task.status === 'running'
}

/** The open tasks, in scheduling order. */
export function openTasks(state: Pick<State, 'tasks'>): Task[] {
  return recentTasks(state)
    .filter(isOpen)
    .sort((a, b) => a.priority - b.priority || (b.rank ?? 1) - (a.rank ?? 1))
}

/** The tasks that its steps have spawned. */
export function childrenOf(state: State, { children = [] }: Task): Task[] {
  return children.flatMap((id) => state.tasks[id] ?? [])
}

/** The children that the task is waiting for. A draft that the user has cancelled does not count. */
export function awaitedChildren(state: State, { spawned }: Task): Task[] {
  const isBlocking = (child: Task): boolean =>
    child.draft ? isOpen(child) : Boolean(spawned?.waits) && child.status !== 'done'
  return (spawned?.children ?? []).flatMap((id) => state.tasks[id] ?? []).filter(isBlocking)
}

export function runId(task: string, step: string, attempt: number): string {
  return `${task}.${step}.${attempt}`
}

/** The task's runs that have no verdict yet. */
export function activeRunsOf({ runs }: Task): Run[] {
  return runs.filter(({ status }) => status !== 'complete')
}

export function activeRuns(state: Pick<State, 'tasks'>): Run[] {
  return openTasks(state).flatMap(activeRunsOf)
}

/** The run of the role's pane or, given its id, that of one of the role's headless processes. */
export function heldRun(state: Pick<State, 'tasks'>, role: string, id?: string): Run | undefined {
  return activeRuns(state).find(
    (run) => run.role === role && run.status === 'open' && (id ? run.id === id : !run.headless),
  )
}

export function stepOf(task: Task, name: string): Step {
  const step = task.pinned?.steps.find((candidate) => candidate.name === name)
  if (!step) throw new Error(`${task.id} has no step ${name}`)
  return step
}

export function roleFor(task: Pick<Task, 'role'>, step: Step): string | undefined {
  return (step.roleFromTask && task.role) || step.role
}

export function modeOf(setup: Setup, task: Task): Mode {
  return (
    task.order?.mode ?? setup.delivery.mode ?? (task.pinned?.workspace === 'worktree' ? 'supervised' : 'autonomous')
  )
}

/** Whether the task has reached the point that `start --until` set. */
export function isPaused({ status, pinned, order, stage, runs }: Task): boolean {
  if (status !== 'running' || runs.length || !order?.until) return false
  const stages = pinned?.steps.map((step) => step.stage) ?? []
  return stages.includes(order.until) && stages.indexOf(stage ?? '') > stages.indexOf(order.until)
}

export function stepApplies(setup: Setup, task: Task, step: Step): boolean {
  const has = (tag: string): boolean => {
    if (tag === HAS_CHANGES) return hasWork(task)
    return MODES.includes(tag as Mode) ? tag === modeOf(setup, task) : task.tags.includes(tag)
  }
  const holds = (tag: string): boolean => (tag[0] === '!' ? !has(tag.slice(1)) : has(tag))
  const role = roleFor(task, step)
  if (role && role !== HUMAN && !setup.roles[role]?.enabled) return false
  return step.when.every(holds) && !isTooSmallFor(step, task)
}

function isTooSmallFor({ skipIfOnly }: Step, { changes }: Task): boolean {
  if (!skipIfOnly) return false
  const paths = pathsWhere(changes, ({ output }) => !output)
  return paths.length > 0 && paths.every((path) => matchesGlobs(skipIfOnly, path))
}

/**
 * The stage that should act on the user's guidance. An action, a human sign-off and a judge that failed the work
 * cannot, so for those it is the last earlier `feedback` step, or else the last builder.
 */
export function reworkStage(setup: Setup, task: Task, step: Step): string {
  const isSignOff = ({ role, writes, output }: Step): boolean => role === HUMAN && !writes && !output
  const hasRejected = step.judge && task.reports[step.name]?.verdict === 'fail'
  if (!step.action && !isSignOff(step) && !hasRejected) return step.stage
  const steps = task.pinned?.steps ?? []
  const builders = steps
    .slice(0, steps.indexOf(step))
    .filter((other) => other.role && !other.judge && !isSignOff(other) && stepApplies(setup, task, other))
  const feedbackStep = builders.findLast(({ feedback }) => feedback)
  return (feedbackStep ?? builders.at(-1) ?? step).stage
}

/** Whether an agent's process does the role's work, and not a person. */
export function isAgent(setup: Setup, role: string | undefined): boolean {
  return hasPane(setup, role) || setup.roles[role ?? '']?.runner === 'headless'
}

/** Whether the role is a long-lived process, which can take mail. */
export function hasPane(setup: Setup, role: string | undefined): boolean {
  return setup.roles[role ?? '']?.runner === 'tmux'
}

export function isAlwaysOn(state: State, role: Role | undefined): boolean {
  return Boolean(role?.alwaysOn) && !state.unattended
}

export function memberOf(state: State, role: string): Member {
  return (
    lookUp(state.roles, role) ?? {
      status: 'off',
      since: 0,
      summoned: false,
      stopped: false,
      pane: null,
      lastPid: null,
      process: null,
      conversation: null,
      restedAt: 0,
      interrupted: false,
      deaths: 0,
      failures: 0,
      dueAt: null,
      account: null,
      meter: { transcripts: {}, cost: { offset: 0, session: null, usd: 0 } },
      sent: [],
    }
  )
}

/** The crew is launched, and the user has not stopped this role. */
export function isRoleActive(state: State, role: string): boolean {
  return state.launched && !memberOf(state, role).stopped
}

export function shouldRun(state: State, role: Role): boolean {
  const { summoned, status } = memberOf(state, role.name)
  const wanted = role.enabled && role.runner === 'tmux' && (isAlwaysOn(state, role) || summoned)
  return wanted && isRoleActive(state, role.name) && status !== 'crashed'
}

export function asksWhere(state: State, test: (ask: Ask) => boolean | undefined): Ask[] {
  return Object.values(state.asks).filter(test)
}

/** The task's open asks: those of `kinds`, or all if no kind is given. */
export function asksOf(state: State, task: string, ...kinds: AskKind[]): Ask[] {
  return asksWhere(state, (ask) => ask.task === task && (!kinds.length || kinds.includes(ask.kind)))
}

export function dialogsOf(state: State, role: string): Ask[] {
  return asksWhere(state, (ask) => ask.role === role && (ask.kind === 'permission' || ask.kind === 'startup'))
}

export function usersAsks(state: State): Ask[] {
  return asksWhere(state, (ask) => ask.leadsUntil === undefined)
}

export function taskState(state: State, task: Task): TaskState {
  if (isOpen(task) && usersAsks(state).some((ask) => ask.task === task.id)) return 'needs-you'
  if (isOpen(task) && task.draft) return 'draft'
  return isPaused(task) ? 'waiting' : task.status
}

/** Whether the run's changes to the workspace belong to its task. */
export function isWritingRun(task: Task, run: Run): boolean {
  return task.pinned?.workspace !== 'none' && writesAnything(run.writes)
}

/** Ids that differ only in case are equal, as they are on the file systems of macOS and Windows. */
export function idKey(id: string): string {
  return id.toUpperCase()
}
