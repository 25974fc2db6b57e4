// What comes next. After every command, each task moves as far as it can without the outside world.
import { withinBudget } from './budget.ts'
import type { Decision } from './decision.ts'
import { HUMAN, type Step } from './flow.ts'
import { MAX_CHATTER } from './mail-limits.ts'
import { concludeStage, moveOn } from './outcome.ts'
import { passDeadlines, summon } from './roles.ts'
import { applies, asksWhere, isAgent, isOpen, lookUp, openTasks, roleFor } from './select.ts'
import type { Role } from './setup.ts'
import type { State, Task } from './state.ts'
import { endTask } from './tasks.ts'
import { usesWorktree } from './worktree.ts'
import { writesAnything } from './writes.ts'

export function advance(d: Decision): void {
  passDeadlines(d)
  if (d.state.pausedDay && d.state.pausedDay !== d.clock.day) d.emit({ type: 'budget.renewed' })
  d.drop((ask) => ask.kind === 'chatter' && (d.state.chatter[ask.subject ?? ''] ?? 0) < MAX_CHATTER)
  for (let seq = -1; seq !== d.state.seq; ) {
    seq = d.state.seq
    for (const task of Object.values(d.state.tasks)) {
      if (task.status === 'skipped' && !lostNeed(d.state, task)) d.emit({ type: 'task.reopened', task: task.id })
    }
    // From the top after each move, so that a checkout that comes free goes to the first in line.
    for (const task of openTasks(d.state)) {
      if (task.status === 'waiting') start(d, task)
      else proceed(d, task)
      if (seq !== d.state.seq) break
    }
  }
}

function lostNeed(state: State, task: Task): Task | undefined {
  return task.needs.map((id) => state.tasks[id]).find((need) => need && !isOpen(need) && need.status !== 'done')
}

/** Why a waiting task cannot start yet, if it cannot. */
export function waitsFor({ state, setup }: Pick<Decision, 'state' | 'setup'>, task: Task): string | undefined {
  const flow = task.pinned ?? lookUp(setup.flows, task.flow)
  if (!flow) return `the flow ${task.flow}, which no longer exists`
  const needsAgents = flow.steps.some((step) => applies(setup, task, step) && isAgent(setup, roleFor(task, step)))
  if (needsAgents && !state.launched) return '`agentcrew launch`'
  const needOf = ({ needs }: Task): string | undefined => needs.find((id) => state.tasks[id]?.status !== 'done')
  if (needOf(task)) return needOf(task)
  const goesFirst = (other: Task): boolean =>
    Boolean((other.pinned ?? setup.flows[other.flow])?.exclusive) && (other.status === 'running' || !flow.exclusive)
  const first = openTasks(state).find((other) => other !== task && !needOf(other) && goesFirst(other))
  if (first) return first.id
  if (flow.workspace === 'in-place' && state.checkout) return `the checkout, which ${state.checkout} holds`
  return undefined
}

function start(d: Decision, task: Task): void {
  const lost = lostNeed(d.state, task)
  const flow = task.pinned ?? d.setup.flows[task.flow]
  if (lost) endTask(d, task, 'skipped', `It needs ${lost.id}, which is ${lost.status}.`)
  else if (flow && !waitsFor(d, task)) d.emit({ type: 'task.started', task: task.id, flow })
}

function proceed(d: Decision, task: Task): void {
  const held = asksWhere(d.state, (ask) => ask.task === task.id && (Boolean(ask.resume) || ask.kind === 'budget'))
  if (task.shelf || held.length) return
  const steps = task.pinned?.steps.filter((step) => step.stage === task.stage && applies(d.setup, task, step)) ?? []
  if (!task.runs.length) {
    if (!steps.length) moveOn(d, task)
    else if (withinBudget(d, task)) for (const step of steps) startRun(d, task, step)
  } else if (task.runs.every((run) => run.status === 'complete')) {
    concludeStage(d, task)
  } else {
    // A run may have stood in a queue while others used the budget up.
    if (task.runs.some((run) => run.status === 'queued') && !withinBudget(d, task)) return
    const roles = task.runs.flatMap(({ role, status }) => (role && role !== HUMAN && status !== 'complete' ? role : []))
    const gone = roles.find((role) => !d.setup.roles[role]?.enabled)
    if (!gone) {
      for (const { role, status, headless } of task.runs)
        if (role && status !== 'complete' && !headless) summon(d, role)
    } else if (task.stage) {
      // A step that has begun is never skipped in silence.
      const text = `${task.id} waits for ${gone}, which has been disabled. Go on without it?`
      d.raise({ kind: 'blocked', text, task: task.id, resume: { again: task.stage, rework: task.stage } })
    }
  }
}

function startRun(d: Decision, task: Task, step: Step): void {
  const attempt = (task.attempts[step.name] ?? 0) + 1
  const run = `${task.id}.${step.name}.${attempt}`
  const role = roleFor(task, step)
  const serve = Boolean(role && step.serve && d.setup.devserver && d.setup.commands.dev)
  const writes = writesFor(d, task, step, role)
  const headless = isHeadless(d.setup.roles[role ?? ''], task, writes) || undefined
  d.emit({ type: 'run.started', task: task.id, run, step: step.name, attempt, role, writes, serve, headless })
  if (step.action) d.emit({ type: 'run.dispatched', task: task.id, run })
}

/** A pane works in the user's checkout, so what writes in a worktree is a fresh process that is started there. */
function isHeadless(role: Role | undefined, task: Task, writes: string[][]): boolean {
  if (!role || role.runner === 'manual') return false
  return role.context === 'fresh' || (usesWorktree(task) && writesAnything(writes))
}

function writesFor(d: Decision, task: Task, step: Step, role: string | undefined): string[][] {
  if (!role || ((step.judge || role === HUMAN) && !step.writes)) return [[]]
  const limits = [d.setup.roles[role]?.writes, step.writes, task.scope.length ? task.scope : undefined]
  // Nobody keeps track of what a task without a workspace changes, so it stays out of the project's files.
  if (task.pinned?.workspace === 'none' && !step.writes) limits.push(['.agent-crew/knowledge/**'])
  return limits.filter((globs) => globs !== undefined)
}
