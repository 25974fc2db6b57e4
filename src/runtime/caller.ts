// Who is running a command: the user, or one of the crew's own processes.
import type { Run, State } from '../engine/state/state.ts'
import { descendsFromCrew } from '../system/crew-processes.ts'
import { BadInput } from '../system/errors.ts'
import { currentRole, ownIdentity } from '../system/identity.ts'
import { CREW, USER } from '../system/senders.ts'

/** The role that is calling. It is undefined for the user alone. */
export function callerIn(root: string): string | undefined {
  return currentRole(root) ?? (descendsFromCrew(root) ? CREW : undefined)
}

/** Rejects crew processes that have no role: a check or a script could otherwise send mail in the crew's name. */
export function senderIn(root: string): string {
  const sender = callerIn(root) ?? USER
  if (sender !== CREW) return sender
  throw new BadInput('Only the user and the roles can send mail.', 'Run this in a terminal of your own.')
}

export function requireUser(root: string, what: string): void {
  if (callerIn(root) === undefined) return
  throw new BadInput(
    `Only the user can ${what}, and this command was started inside the crew.`,
    'Run it in a terminal of your own. A role uses its `ask` tool instead.',
  )
}

/** A role may have a pane and several headless processes at once, and a run is held by only one of them. */
export function requireRunHolder(state: State, run: Run): void {
  const { run: own, owner } = ownIdentity()
  if (run.headless ? own === run.id && state.headless[own]?.process.pid === owner : !own) return
  throw new BadInput(
    `${run.id} is held by another process of ${run.role}, and only that one can report on it.`,
    own && own !== run.id ? `Your run is ${own}.` : 'Do nothing more for it.',
  )
}
