import { JournalDamaged } from '../inbox/journal.ts'
import { clearSlot, isRegistered, isSlotTaken, registerProcess } from '../inbox/process-registry.ts'
import { watchTicks } from '../system/ticks.ts'
import { logFailure } from './background.ts'
import type { Crew } from './crew.ts'
import { reconcile } from './reconcile.ts'
import { needsTimer } from './reconcile-status.ts'

const TICK_MS = 1000
/** Idle ticks before the timer exits. Pauses in work are short, and a new process costs more than waiting. */
const IDLE_TICKS = 3

/** Detects changes that fire no hook, and handles deadlines. */
export async function tick(crew: Crew): Promise<void> {
  for (const feature of crew.features) {
    try {
      await feature.tick?.(crew)
    } catch (error) {
      logFailure(crew.root, error)
    }
  }
  await reconcile(crew)
}

/** Ticks for as long as the crew needs the timer. */
export async function runTimer(crew: Crew): Promise<void> {
  const { root } = crew
  if (isSlotTaken(root, 'timer')) return
  registerProcess(root, 'timer')
  let idleTicksLeft = IDLE_TICKS
  for await (const _ of watchTicks([], TICK_MS)) {
    if (!isRegistered(root, 'timer')) return
    try {
      await tick(crew)
    } catch (error) {
      if (error instanceof JournalDamaged) throw error
      logFailure(root, error)
    }
    idleTicksLeft = needsTimer(crew) ? IDLE_TICKS : idleTicksLeft - 1
    if (idleTicksLeft > 0) continue
    // Check again after unregistering: another process may have added work while it still saw this timer as running.
    if (isRegistered(root, 'timer')) clearSlot(root, 'timer')
    if (!needsTimer(crew)) return
    registerProcess(root, 'timer')
  }
}
