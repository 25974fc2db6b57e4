import type { ForgeError } from '../engine/requests/waiting.ts'
import type { Task } from '../engine/state/state.ts'
import type { ServiceFailed } from '../git/service-failure.ts'
import type { Crew } from '../runtime/crew.ts'
import { findFetchedMerge } from './landed.ts'

/** A forge returns these while it is still computing a state, or when the state changed during the call. */
const TRANSIENT_STATUSES = [405, 406, 409, 422]
const STALE_TOKEN = 'If the token is in a variable, run `agentcrew stop`, and start again with the new one.'

export function toForgeError({ kind, status = 0, waitMs, message, explanation }: ServiceFailed): ForgeError {
  if (kind === 'login') return { recovery: 'stays', text: `${explanation} ${STALE_TOKEN}` }
  if (kind !== 'refused') return { recovery: 'passes', text: message, waitMs }
  return { recovery: TRANSIENT_STATUSES.includes(status) ? 'may pass' : 'stays', text: explanation }
}

/** Like `toForgeError`, and also checks whether the task's request was merged before the call failed. */
export async function forgeErrorForTask({ root, setup }: Crew, task: Task, error: ServiceFailed): Promise<ForgeError> {
  return { ...toForgeError(error), isMerged: Boolean(await findFetchedMerge(root, setup, task)) }
}
