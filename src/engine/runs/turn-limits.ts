// The limits at which the turn of a role in a pane is ended, and what becomes of its run.
import { exceededBudget } from '../budget/budget.ts'
import type { Clock, CrewContext, Decision } from '../state/decision.ts'
import type { ExceededLimit } from '../state/member.ts'
import { activeRuns, asksWhere, dialogsOf, heldRun, memberOf, requireTask } from '../state/select.ts'
import type { Changes } from '../state/state.ts'
import { MAX_TASKS_WITHOUT_USER, mayAddTask } from '../tasks/tasks.ts'
import { endUnreported } from './headless.ts'
import { recordChanges } from './runs.ts'

export const MAX_TURN_MINUTES = 60
/** Requests to the model, with those of subagents. */
const MAX_TURN_REQUESTS = 500
/** How often a Stop hook may refuse to end a turn with no tool call in between. Claude Code's own limit is the same. */
export const MAX_REFUSED_STOPS = 9
/** Once a budget is exceeded, the user must still be able to talk to a role, and the lead to report it. */
const REQUESTS_PAST_BUDGET = 10

/** Minutes since the role's turn began, or since it was given its run if that is later. */
export function minutesInTurn({ state }: CrewContext, { now }: Clock, role: string): number {
  const { status, since, turn } = memberOf(state, role)
  if (status !== 'busy' || dialogsOf(state, role).length) return 0
  return (now - Math.max(turn?.since ?? since, heldRun(state, role)?.since ?? 0)) / 60_000
}

export function exceededTurnLimit(
  context: CrewContext,
  clock: Clock,
  role: string,
  requests: number,
): ExceededLimit | undefined {
  if (minutesInTurn(context, clock, role) >= MAX_TURN_MINUTES)
    return { limit: 'time', why: `it had gone on for ${MAX_TURN_MINUTES} minutes` }
  if (requests >= MAX_TURN_REQUESTS) return { limit: 'requests', why: `it had made ${MAX_TURN_REQUESTS} requests` }
  const run = heldRun(context.state, role)
  if ((!run || memberOf(context.state, role).turn?.byUser) && requests < REQUESTS_PAST_BUDGET) return undefined
  // The end of a subagent or a background command can wake a role whose run has gone back to the queue.
  const { lastTask } = memberOf(context.state, role)
  const own = run ?? activeRuns(context.state).find((queued) => queued.role === role && queued.task === lastTask)
  const budget = exceededBudget(context, clock.day, own?.task)
  return budget ? { limit: 'budget', why: budget } : undefined
}

/** `changes` is the work of the run that the role holds, as it has been saved. */
export function haltTurn(d: Decision, role: string, exceeded: ExceededLimit, changes?: Changes): void {
  const run = heldRun(d.state, role)
  const text = halt(d, role, exceeded, run?.task)
  if (!run) askToContinue(d, role, exceeded, `${text} Let it go on?`)
  else if (exceeded.limit === 'budget') {
    if (changes) recordChanges(d, requireTask(d.state, run.task), changes)
    // Once requeued, the run is subject to the normal budget check, and the pane is free for other tasks.
    d.emit({ type: 'run.requeued', task: run.task, run: run.id, role })
    d.drop((ask) => ask.run === run.id)
  } else endUnreported(d, run, { verdict: 'blocked', body: `${text} The task's changes so far are kept.` }, changes)
}

/** The role keeps its run, and is reminded of it as after any turn. */
export function haltForStopHook(d: Decision, role: string): string {
  const why = `a Stop hook had refused ${MAX_REFUSED_STOPS} times in a row to let it end`
  const exceeded = { limit: 'hook', why } as const
  const advice =
    'Look at the Stop hooks in your Claude Code settings: one should exit 0 while `stop_hook_active` is true.'
  const text = halt(d, role, exceeded)
  askToContinue(d, role, exceeded, `${text} ${advice} Let it go on?`)
  return why
}

/** Ends the turn of a role that wants to add one task too many. */
export function haltIfTooManyTasks(d: Decision, role: string): void {
  if (mayAddTask(d.state, role)) return
  const why = `it had added ${MAX_TASKS_WITHOUT_USER} tasks since you last spoke to it`
  const exceeded = { limit: 'tasks', why } as const
  const advice = 'Those go on, and `agentcrew task list` shows them.'
  const text = halt(d, role, exceeded)
  askToContinue(d, role, exceeded, `${text} ${advice} Let it add as many again?`)
}

/** Journals that the turn is ended, and returns the sentence that says so. */
function halt(d: Decision, role: string, exceeded: ExceededLimit, task?: string): string {
  d.emit({ type: 'role.halted', role, ...exceeded, task })
  return `The turn of ${role} was ended, because ${exceeded.why}.`
}

function askToContinue(d: Decision, role: string, { limit: subject }: ExceededLimit, text: string): void {
  const open = asksWhere(d.state, (ask) => ask.kind === 'runaway' && ask.role === role && ask.subject === subject)
  if (!open.length) d.raise({ kind: 'runaway', role, subject, text })
}
