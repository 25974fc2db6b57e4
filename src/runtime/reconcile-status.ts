// Whether the crew needs a reconcile or the timer. While it does, one timer process reconciles every second.

import { dayBudgetAsks } from '../engine/budget/budget.ts'
import { asksWhere, openTasks } from '../engine/state/select.ts'
import { inboxPath } from '../inbox/paths.ts'
import { isSlotTaken } from '../inbox/process-registry.ts'
import { isBeingPurged } from '../inbox/purge.ts'
import { readIfExists, writePrivateFile } from '../system/files.ts'
import { startInBackground } from './background.ts'
import { type Crew, clockNow } from './crew.ts'

/** The last journal entry that has been fully reconciled. */
export function reconciledUpTo(crew: Crew): number {
  const noted = Number(readIfExists(inboxPath(crew.root, 'reconciled'))) || 0
  return noted <= crew.journal.read().head ? noted : 0
}

export function markReconciled(crew: Crew, head: number): void {
  if (head > reconciledUpTo(crew)) writePrivateFile(inboxPath(crew.root, 'reconciled'), String(head))
}

export function needsTimer(crew: Crew): boolean {
  const { state } = crew
  return (
    asksWhere(state, (ask) => ask.leadsUntil !== undefined || ask.process !== undefined).length > 0 ||
    (state.launched && state.pausedDay === clockNow().day && openTasks(state).length > 0) ||
    (state.launched && dayBudgetAsks(state).length > 0) ||
    crew.features.some((feature) => feature.needsTimer?.(crew)) ||
    isOutOfDate(crew)
  )
}

export function ensureTimer(crew: Crew): void {
  if (isSlotTaken(crew.root, 'timer') || isBeingPurged(crew.root)) return
  if (needsTimer(crew)) startInBackground(crew.root, 'timer')
}

/** Whether a reconcile is due, because the files or the journal are out of date. */
export function isOutOfDate(crew: Crew): boolean {
  const hasLapsedAsk = dayBudgetAsks(crew.state).some(({ subject }) => subject !== clockNow().day)
  return (
    hasLapsedAsk ||
    reconciledUpTo(crew) < crew.journal.read().head ||
    crew.features.some((feature) => feature.isOutOfDate?.(crew))
  )
}
