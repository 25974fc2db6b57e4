// Who is running a command: the user, or one of the crew's own processes.
import { CREW } from '../engine/state.ts'
import { BadInput } from '../errors.ts'
import { descendsFromCrew } from '../system/family.ts'
import { roleIn } from '../system/identity.ts'

/** The role that is calling. It is undefined for the user alone. */
export function callerIn(root: string): string | undefined {
  return roleIn(root) ?? (descendsFromCrew(root) ? CREW : undefined)
}

export function requireUser(root: string, what: string): void {
  if (callerIn(root) === undefined) return
  throw new BadInput(
    `Only the user can ${what}, and this command was started inside the crew.`,
    'Run it in a terminal of your own. A role uses its `ask` tool instead.',
  )
}
