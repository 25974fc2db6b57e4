import { loadSetup } from '../../config/load.ts'
import { rolePromptFile } from '../../config/paths.ts'
import { table } from '../../crew/views/layout.ts'
import type { Step } from '../../engine/flow.ts'
import type { Role } from '../../engine/setup.ts'
import { requireCheckout } from '../../git/root.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, flags }: Invocation<{ json?: boolean }>): Promise<void> {
  const setup = loadSetup(requireCheckout(cwd))
  const flowsOf = (role: string): string[] =>
    Object.values(setup.flows).flatMap(({ name, steps }) => (steps.some((step) => step.role === role) ? name : []))
  const roles = Object.values(setup.roles).map((role) => ({
    name: role.name,
    description: role.description,
    enabled: role.enabled,
    starts: startOf(role),
    runner: role.runner,
    model: role.model,
    writes: role.writes,
    flows: flowsOf(role.name),
    prompt: rolePromptFile(role.name),
  }))
  const roleRows = roles.map(({ name, starts, description }) => [name, starts, description])
  const flowRows = Object.values(setup.flows).map(({ name, steps }) => [name, steps.map(describeStep).join(', ')])
  const tables = [table([['ROLE', 'STARTS', 'DESCRIPTION'], ...roleRows]), table([['FLOW', 'STEPS'], ...flowRows])]
  show(flags, roles, () => tables.join('\n\n'))
}

function describeStep({ name, role }: Step): string {
  return role && role !== name ? `${name} (${role})` : name
}

function startOf({ enabled, runner, alwaysOn }: Role): string {
  if (!enabled) return 'disabled'
  if (runner === 'manual') return 'manual'
  return alwaysOn ? 'at launch' : 'on demand'
}
