import { dueProcesses } from '../../engine/headless.ts'
import type { State } from '../../engine/state.ts'
import { isAlive } from '../../system/process.ts'
import { startErrandOnce } from '../background.ts'
import type { Crew } from '../crew.ts'

/**
 * Starts a supervisor for each process that is due in `state`, whose assignments have been written. What a dead one has
 * left is ended by an errand too, because this very process may be among it.
 */
export function ensureSupervisors({ root, setup }: Crew, state: State): void {
  for (const [id, { process }] of Object.entries(state.headless)) {
    if (!isAlive(process)) startErrandOnce(root, 'bury', id)
  }
  for (const { id, mail } of dueProcesses(state, setup, Date.now())) startErrandOnce(root, 'run', id, String(mail))
}
