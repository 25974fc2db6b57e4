// Questions about the state. Nothing here changes it.
import { BadInput } from '../errors.ts'
import { HUMAN, type Step } from './flow.ts'
import { enabledRoles, type Role, type Setup } from './setup.ts'
import type { Ask, Member, Run, State, Task } from './state.ts'

export type TaskState = Task['status'] | 'needs-you'

/** Looks up a name that someone typed, for which `constructor` must be as unknown as any other. */
export function lookUp<T>(record: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined
}

export function requireTask(state: State, id: string): Task {
  const task = lookUp(state.tasks, id.toUpperCase())
  if (!task) throw new BadInput(`There is no task ${id}.`, 'Run `agentcrew task list` to see the tasks.')
  return task
}

export function requireRole(setup: Setup, name: string): Role {
  const role = lookUp(setup.roles, name)
  if (role?.enabled) return role
  const names = enabledRoles(setup).map((other) => other.name)
  const problem = role ? `The role ${name} is disabled in team.config.yaml.` : `There is no role ${name}.`
  throw new BadInput(problem, `The roles are ${names.join(', ')}. Run \`agentcrew roles\` to see what each does.`)
}

export function isOpen(task: Task): boolean {
  return task.status === 'waiting' || task.status === 'running'
}

/** The open tasks in the order in which they get their turn. */
export function openTasks(state: State): Task[] {
  // The sort is stable, and tasks are kept in the order of their ids.
  return Object.values(state.tasks)
    .filter(isOpen)
    .sort((a, b) => a.priority - b.priority)
}

export function liveRuns(state: State): Run[] {
  return openTasks(state).flatMap((task) => task.runs.filter((run) => run.status !== 'complete'))
}

export function heldRun(state: State, role: string): Run | undefined {
  return liveRuns(state).find((run) => run.role === role && run.status === 'open')
}

export function stepOf(task: Task, name: string): Step {
  const step = task.pinned?.steps.find((candidate) => candidate.name === name)
  if (!step) throw new Error(`${task.id} has no step ${name}`)
  return step
}

export function roleFor(task: Task, step: Step): string | undefined {
  return (step.roleFromTask && task.role) || step.role
}

export function applies(setup: Setup, task: Task, step: Step): boolean {
  const holds = (tag: string): boolean => (tag[0] === '!' ? !task.tags.includes(tag.slice(1)) : task.tags.includes(tag))
  const role = roleFor(task, step)
  return step.when.every(holds) && (!role || role === HUMAN || Boolean(setup.roles[role]?.enabled))
}

/** The stage that can act on the user's words. An action cannot, so the last builder before it gets them. */
export function reworkStage(setup: Setup, task: Task, step: Step): string {
  if (!step.action) return step.stage
  const steps = task.pinned?.steps ?? []
  const builder = steps
    .slice(0, steps.indexOf(step))
    .findLast((other) => other.role && !other.judge && applies(setup, task, other))
  return (builder ?? step).stage
}

/** Whether an agent's process does the role's work, and not a person. */
export function isAgent(setup: Setup, role: string | undefined): boolean {
  return role !== undefined && setup.roles[role]?.runner === 'tmux'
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
export function isOnDuty(state: State, role: string): boolean {
  return state.launched && !memberOf(state, role).stopped
}

export function shouldRun(state: State, role: Role): boolean {
  const { summoned, status } = memberOf(state, role.name)
  const wanted = role.enabled && role.runner === 'tmux' && (role.alwaysOn || summoned)
  return wanted && isOnDuty(state, role.name) && status !== 'crashed'
}

export function asksWhere(state: State, test: (ask: Ask) => boolean | undefined): Ask[] {
  return Object.values(state.asks).filter(test)
}

export function dialogsOf(state: State, role: string): Ask[] {
  return asksWhere(state, (ask) => ask.role === role && (ask.kind === 'permission' || ask.kind === 'startup'))
}

export function usersAsks(state: State): Ask[] {
  return asksWhere(state, (ask) => ask.leadsUntil === undefined)
}

export function taskState(state: State, task: Task): TaskState {
  return isOpen(task) && usersAsks(state).some((ask) => ask.task === task.id) ? 'needs-you' : task.status
}

/** The checkbox rows under the body's Acceptance heading. */
export function criteriaOf(body: string): string[] {
  const rows: string[] = []
  // The level of the Acceptance heading while the lines are under it. A bold or plain label counts as the deepest.
  let level = 0
  for (const line of body.replace(/^(```|~~~)[\s\S]*?^\1/gm, '').split('\n')) {
    const heading = /^ {0,3}(#{1,6})\s/.exec(line)?.[1]?.length
    if (/^[\s#*_]*acceptance( criteria| tests?)?[\s#*_:]*$/i.test(line)) level = heading ?? 6
    else if (heading && /^[\s#*_]*acceptance\b/i.test(line)) level = heading
    else if (heading && heading <= level) level = 0
    const row = /^\s*(?:[-*+]|\d+[.)])\s+\[[\sxX]?\]\s+(\S.*)/.exec(line)?.[1]
    if (level && row) rows.push(row.trim())
  }
  return rows
}
