// Follows a run live: its journal events, interleaved with its agent's output.

import { headlessAgent } from '../../agents/headless.ts'
import { isStoppedByBudget } from '../../engine/budget/budget.ts'
import { openHeadlessRun, waitsForAccount } from '../../engine/runs/headless.ts'
import type { AgentName } from '../../engine/setup/setup.ts'
import type { Event } from '../../engine/state/events.ts'
import { isRoleActive, requireTask } from '../../engine/state/select.ts'
import type { Run } from '../../engine/state/state.ts'
import { createEventReader } from '../../inbox/run-log.ts'
import type { Crew } from '../../runtime/crew.ts'
import { reconcileIfOutOfDate } from '../../runtime/reconcile.ts'
import { ensureTimer } from '../../runtime/reconcile-status.ts'
import { findHeadlessRun, type RunView } from './headless.ts'

export type RunEvent = { event: Event; agent?: undefined } | { event: object; agent: AgentName }

const POLL_MS = 250
/** The minimum interval between timer checks, since a new timer takes a moment to register. */
const TIMER_MS = 2000

/** Returns a function that returns the run's new events since the previous call. */
export function runEventReader(crew: Crew, { id, task }: Pick<Run, 'id' | 'task'>): () => RunEvent[] {
  let head = crew.journal.entryBefore(requireTask(crew.state, task).serial - 1)
  let readAgentEvents = (): RunEvent[] => []
  return () => {
    const runEvents: RunEvent[][] = []
    for (const { number, events } of crew.journal.entries(head)) {
      head = number
      for (const event of events) {
        if (!('run' in event) || event.run !== id || event.type === 'process.running') continue
        runEvents.push(readAgentEvents(), [{ event }])
        if (event.type !== 'process.started') continue
        const readNew = createEventReader(crew.root, event)
        readAgentEvents = () => readNew().map((printed) => ({ event: printed, agent: event.agent }))
      }
    }
    return [...runEvents, readAgentEvents()].flat()
  }
}

export function describeRunEvent({ event, agent }: RunEvent): string[] {
  if (agent !== undefined) return headlessAgent(agent).describe(event)
  if (event.type === 'process.started') return [`-- ${event.agent} started${event.number > 1 ? ' again' : ''}`]
  if (event.type === 'run.withdrawn') return [`-- withdrawn: ${event.why}`]
  return event.type === 'process.ended' && event.cause !== 'over' ? [`-- ended: ${event.cause}`] : []
}

/** Yields the run at each poll, until it has no process and has either ended or needs the user. */
export async function* followRun(crew: Crew, id: string): AsyncGenerator<RunView> {
  let timerCheckedAt = Date.now()
  try {
    for await (const state of crew.follow(POLL_MS)) {
      const run = findHeadlessRun(crew, id)
      yield run
      const open = openHeadlessRun(state, run.id)
      const needsUser =
        !isRoleActive(state, run.role) || isStoppedByBudget(state, run.task) || (open && waitsForAccount(state, open))
      const hasProcess = run.processes.some(({ ended }) => !ended)
      if (!hasProcess && (run.ended || needsUser)) return
      if (Date.now() - timerCheckedAt < TIMER_MS) continue
      timerCheckedAt = Date.now()
      ensureTimer(crew)
    }
  } finally {
    // In `finally`, so that this also runs if the caller stops iterating early.
    await reconcileIfOutOfDate(crew)
  }
}
