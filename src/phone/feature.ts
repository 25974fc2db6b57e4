import { isSlotTaken } from '../inbox/process-registry.ts'
import { startInBackgroundOnce } from '../runtime/background.ts'
import type { Crew } from '../runtime/crew.ts'
import type { Feature } from '../runtime/feature.ts'
import { asksToRelay } from './asks.ts'
import { readConnection } from './connection.ts'

/** The timer keeps the relay running, in a process of its own so that no reconcile waits for ntfy. */
export const phone: Feature = {
  reconcile(crew) {
    if (needsRelay(crew) && !isSlotTaken(crew.root, 'phone')) startInBackgroundOnce(crew.root, 'phone')
  },
  needsTimer: needsRelay,
  background: { phone: async (crew) => (await import('./relay.ts')).relayAsks(crew) },
}

function needsRelay(crew: Crew): boolean {
  return asksToRelay(crew).length > 0 && readConnection(crew.root) !== undefined
}
