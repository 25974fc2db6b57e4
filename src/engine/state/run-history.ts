// A short record of every run that a task has had. It is archived with the task, so no view has to read the journal.

import type { AgentName } from '../setup/setup.ts'
import type { Event } from './events.ts'
import type { ExitCause } from './headless-process.ts'
import { outcomeOf, type RunOutcome } from './run-outcome.ts'
import { runId } from './select.ts'
import { addSpend } from './spend.ts'
import type { Run, State, Task, Verdict } from './state.ts'

/** Times are in ISO 8601, as events have them. */
export interface RunRecord extends Pick<Run, 'id' | 'task' | 'step' | 'attempt' | 'spend'> {
  /** Null for an action. */
  role: string | null
  headless: boolean
  state: 'queued' | 'open' | 'complete' | 'withdrawn'
  verdict: Verdict | null
  outcome: RunOutcome | null
  queued: string
  started: string | null
  ended: string | null
  /** The name of its report's file. */
  artifact: string | null
  /** This field and the next are set only for a headless run. */
  processes?: ProcessRecord[]
  isKilled?: true
}

export interface ProcessRecord {
  agent: AgentName
  started: string
  ended: string | null
  cause: ExitCause | null
  exit: number | string | null
}

/** Call after the event has been applied to its task. */
export function applyToRunHistory(state: State, task: Task, event: Event): void {
  if (event.type === 'task.added') state.totals.tasks += 1
  const queued = runQueuedBy(event, task)
  const id = queued?.id ?? ('run' in event && event.run)
  const known = task.runHistory?.find((run) => run.id === id)
  if (known) Object.assign(known, queued ?? changeOf(known, event))
  else if (queued) {
    task.runHistory = [...(task.runHistory ?? []), queued]
    state.totals.runs += 1
  }
}

function runQueuedBy(event: Event, { kind }: Task): RunRecord | undefined {
  if (event.type === 'run.started') return newRun(event, event)
  // A run from `agentcrew run` is listed as soon as its task is added, so that its id can be looked up.
  const firstStep = event.type === 'task.added' && kind === 'run' && event.flow?.steps[0]
  return firstStep ? newRun(event, { ...firstStep, step: firstStep.name, attempt: 1 }) : undefined
}

function newRun(
  { task, at: queued }: { task: string; at: string },
  { step, attempt, role, headless }: Pick<Run, 'step' | 'attempt' | 'role' | 'headless'>,
): RunRecord {
  const assignee = { role: role ?? null, headless: Boolean(headless) }
  const unset = { verdict: null, outcome: null, started: null, ended: null, artifact: null }
  return { id: runId(task, step, attempt), task, step, attempt, ...assignee, state: 'queued', queued, ...unset }
}

function changeOf(run: RunRecord, event: Event): Partial<RunRecord> {
  const { processes = [] } = run
  switch (event.type) {
    case 'run.dispatched':
      return { state: 'open', started: event.at }
    case 'run.requeued':
      return { state: 'queued' }
    case 'run.withdrawn':
      return { state: 'withdrawn', ended: event.at, spend: event.spend ?? run.spend }
    case 'run.complete': {
      const { verdict, artifact, at, spend = run.spend } = event
      return { state: 'complete', verdict, outcome: outcomeOf(event), artifact, ended: at, spend }
    }
    case 'process.started':
      return {
        processes: [...processes, { agent: event.agent, started: event.at, ended: null, cause: null, exit: null }],
      }
    case 'process.killed':
      return { isKilled: true }
    case 'process.ended': {
      const end = { ended: event.at, cause: event.cause, exit: event.exit ?? null }
      return {
        processes: processes.map((one) => (one.ended ? one : { ...one, ...end })),
        spend: addSpend(run.spend, event.spend),
      }
    }
    default:
      return {}
  }
}
