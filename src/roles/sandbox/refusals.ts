// Records on the task what a role has been refused.

import { emitRefusals } from '../../engine/state/refusals.ts'
import { heldRun } from '../../engine/state/select.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { Policy } from '../../sandbox/policy.ts'
import { refusalsIn, type SandboxRefusal } from '../../sandbox/refusals.ts'
import type { RoleAndRun } from '../../system/identity.ts'

/** The agent does not report the port. */
export function refusedHostNamed(host: string): SandboxRefusal {
  return { what: `a connection to ${host}`, allowance: { key: 'hosts', value: host } }
}

/** Describes the refusals found in a command's output, and the blocked `host`, if any. */
export async function findRefusals(policy: Policy, output: string, host?: string): Promise<string[]> {
  const refused = [...(host ? [refusedHostNamed(host)] : []), ...(await refusalsIn(output, policy, []))]
  return refused.map(({ what }) => what)
}

export function recordRunRefusals(crew: Crew, { role, run: id }: RoleAndRun, what: string[]): void {
  const run = heldRun(crew.state, role, id)
  if (run && what.length) crew.commit((d) => emitRefusals(d, { task: run.task, run: run.id, role }, what))
}
