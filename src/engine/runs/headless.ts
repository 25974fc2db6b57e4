// The lifecycle of a headless run: one process after another, until one reports or a retry is pointless.

import type { ProcessId } from '../../system/process-id.ts'
import { exceededBudget, isStoppedByBudget, withinBudget } from '../budget/budget.ts'
import { type AgentFailure, askAboutFailure, failureKind, retryAt } from '../roles/failures.ts'
import type { Setup } from '../setup/setup.ts'
import type { Decision } from '../state/decision.ts'
import { type ExitCause, type HeadlessProcess, type RetryState, retryStateOf } from '../state/headless-process.ts'
import { hasWorkspace } from '../state/lanes.ts'
import { activeRuns, isAgent, isRoleActive, requireTask, stepOf } from '../state/select.ts'
import { addSpend, tokensOf } from '../state/spend.ts'
import type { Changes, Run, Spend, State, Task } from '../state/state.ts'
import { completeRun, type RunResult, recordChanges } from './runs.ts'

/** How often a run is tried again because its process was killed. */
const MAX_RESTARTS = 3

export function openHeadlessRuns(state: State): Run[] {
  return activeRuns(state).filter(({ headless, status }) => headless && status === 'open')
}

export function openHeadlessRun(state: State, id: string): Run | undefined {
  return openHeadlessRuns(state).find((run) => run.id === id)
}

/** Whether an ask about the agent's account is open for the run. */
export function waitsForAccount(state: State, run: Run): boolean {
  return Object.hasOwn(state.asks, run.tries?.ask ?? '')
}

/** Whether an error of an agent, and nothing about the work, has stopped the task. */
export function isStoppedByAgent(state: State, { runs, reports }: Task): boolean {
  return runs.some(
    ({ id, step, status, tries }) =>
      tries?.error && !state.headless[id] && (status !== 'complete' || reports[step]?.unreported),
  )
}

/** The runs whose next process can start now. */
export function dueProcesses(state: State, setup: Setup, now: number): Run[] {
  // A process that has reported may still be using the workspace, and its spend is not known yet.
  const hasExitingProcess = (run: Run): boolean =>
    Object.entries(state.headless).some(([id, { task }]) => task === run.task && !openHeadlessRun(state, id))
  return openHeadlessRuns(state).filter((run) => {
    const { role = '' } = run
    return (
      !state.headless[run.id] &&
      !hasExitingProcess(run) &&
      isAgent(setup, role) &&
      setup.roles[role]?.enabled &&
      isRoleActive(state, role) &&
      (run.tries?.dueAt ? run.tries.dueAt <= now : !waitsForAccount(state, run)) &&
      !isStoppedByBudget(state, run.task) &&
      hasWorkspace(requireTask(state, run.task), run)
    )
  })
}

/** Makes `me` the supervisor of the run's next process, if that is due and `mail` is still its assignment. */
export function claimRun(d: Decision, id: string, mail: number, me: ProcessId): Run | undefined {
  const run = dueProcesses(d.state, d.setup, d.clock.now).find((due) => due.id === id && due.mail === mail)
  const role = d.setup.roles[run?.role ?? '']
  if (!run || !role || !withinBudget(d, requireTask(d.state, run.task))) return undefined
  const number = retryStateOf(run).count + 1
  d.emit({ type: 'process.started', task: run.task, run: id, role: role.name, agent: role.agent, number, process: me })
  return run
}

export interface ProcessExit {
  cause: ExitCause
  /** The exit code, or the name of the signal. */
  exit?: number | string
  spend: Spend
  /** What has happened, for the run's artifact. */
  summary: string
  /** The task's changes, if the run has no report and may have altered them. */
  changes?: Changes
  /** The error of the agent or its account that is behind `cause`, and what the user does to log that agent in. */
  failure?: AgentFailure
  loginHint?: string
}

/** Records that the process of `supervisor` has exited, with all its children. */
export function processEnded(d: Decision, id: string, supervisor: ProcessId, processExit: ProcessExit): void {
  const headlessProcess = d.state.headless[id]
  if (!headlessProcess) return
  const { task, role, process: recorded } = headlessProcess
  if (recorded.pid !== supervisor.pid || recorded.started !== supervisor.started) return
  const { exit, spend } = processExit
  const run = openHeadlessRun(d.state, id)
  // Claude Code exits by itself when it reaches the cost limit that it was given.
  const isOverBudget = processExit.cause === 'exited' && exceededBudget(d, d.clock.day, task, spend)
  const cause = run ? causeOf(d.state, headlessProcess, isOverBudget ? 'budget' : processExit.cause) : 'over'
  const { result, ...wait }: Next = run ? nextAfter(d, run, cause, processExit) : {}
  if (tokensOf(spend) || spend.usd) d.emit({ type: 'usage.recorded', role, task, day: d.clock.day, spend })
  const total = addSpend(headlessProcess.spend, spend)
  d.emit({ type: 'process.ended', task, run: id, role, cause, exit, spend, total, ...wait })
  if (headlessProcess.reported) d.emit({ type: 'run.closed', task, ...headlessProcess.reported, spend: total })
  // A run that waits for an ask may be ended by the answer, with no further process.
  if (run && (cause === 'budget' || wait.ask) && processExit.changes)
    recordChanges(d, requireTask(d.state, task), processExit.changes)
  if (run && cause === 'budget') withinBudget(d, requireTask(d.state, task))
  const isCleanExit = cause === 'exited' && exit === 0
  if (run && result) endUnreported(d, run, isCleanExit ? result : { ...result, cause }, processExit.changes)
  else if (run) d.emit({ type: 'run.resent', task, run: id, role, why: 'restart' })
}

function causeOf(state: State, { killed, role }: HeadlessProcess, seen: ExitCause): ExitCause {
  if (killed) return 'killed'
  // An agent that is interrupted while it starts may exit as if by itself.
  return !isRoleActive(state, role) && ['died', 'unstartable', 'exited', 'error', 'limited', 'login'].includes(seen)
    ? 'stopped'
    : seen
}

/** The run's verdict, or else what its next process waits for, if anything. */
type Next = { result?: RunResult } & Pick<RetryState, 'error' | 'dueAt' | 'ask'>

/** What is no fault of the work is `blocked`, so that no flow loops on it. */
function blocked(...parts: string[]): Next {
  return { result: { verdict: 'blocked', body: parts.join('\n\n') } }
}

function nextAfter(d: Decision, run: Run, cause: ExitCause, processExit: ProcessExit): Next {
  const { summary, failure } = processExit
  if (failure && cause === processExit.cause)
    return { error: failure.error, ...nextAfterFailure(d, run, failure, processExit) }
  const { count, deaths, failures } = retryStateOf(run)
  switch (cause) {
    case 'exited':
    case 'timeout': {
      // A judge that gave no report has found nothing for the builder to change. It gets one more try.
      const { judge, onFail } = stepOf(requireTask(d.state, run.task), run.step)
      if (judge && onFail) return count > deaths + failures ? blocked(summary) : {}
      return { result: { verdict: 'fail', body: summary } }
    }
    case 'killed':
    case 'unstartable':
      return blocked(summary)
    case 'died':
      if (deaths < MAX_RESTARTS) return {}
      return { error: cause, ...blocked(`${deaths + 1} processes of this run were killed.`, summary) }
    default:
      return {}
  }
}

function nextAfterFailure(
  d: Decision,
  run: Run,
  failure: AgentFailure,
  { summary, loginHint = '' }: ProcessExit,
): Next {
  const isSingleRun = requireTask(d.state, run.task).kind === 'run'
  const isUnknown = failureKind(failure) === 'other'
  // Someone is waiting for a single run, and can start it again.
  const dueAt = isSingleRun && isUnknown ? null : retryAt(d.clock.now, failure, retryStateOf(run).failures)
  // An unknown error may be this run's alone, so its task steps aside and the others go on.
  if (dueAt === null && (isSingleRun || isUnknown)) return blocked(summary)
  return { dueAt: dueAt ?? undefined, ask: askAboutFailure(d, run.role ?? '', failure, dueAt, loginHint) }
}

export function endUnreported(d: Decision, run: Run, result: RunResult, changes?: Changes): void {
  if (changes) recordChanges(d, requireTask(d.state, run.task), changes)
  completeRun(d, run, { ...result, unreported: true })
}

/** The user declined another try. Each run that waited for `ask` is blocked, which raises an ask for its task. */
export function declineRetry(d: Decision, ask: string): void {
  for (const run of openHeadlessRuns(d.state)) {
    if (run.tries?.ask !== ask) continue
    endUnreported(d, run, {
      verdict: 'blocked',
      cause: 'error',
      body: `The agent of ${run.role} fails with ${run.tries.error}.`,
    })
  }
}
