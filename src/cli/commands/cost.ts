import { Crew } from '../../crew/crew.ts'
import { act } from '../../crew/reconcile.ts'
import { recordUsage } from '../../crew/usage.ts'
import { costOf, describeCost } from '../../crew/views/cost.ts'
import { reachCrew } from '../open-crew.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, flags }: Invocation<{ json?: boolean }>): Promise<void> {
  const crew = await Crew.join((await reachCrew(cwd)).root)
  const roles = Object.keys(crew.state.roles)
  if (roles.length) await act(crew, (d) => roles.map((role) => recordUsage(d, crew.root, role)))
  show(flags, costOf(crew.state), describeCost)
}
