import { attach } from '../../crew/attach.ts'
import { asUser, reachCrew } from '../open-crew.ts'
import { hasTerminal } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [role] }: Invocation): Promise<void> {
  const crew = await asUser(reachCrew(cwd), "open a role's pane")
  await attach(crew, role ?? crew.setup.lead, hasTerminal())
}
