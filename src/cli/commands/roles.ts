import { loadSetup } from '../../config/load.ts'
import { rolePromptFile } from '../../config/paths.ts'
import { table } from '../../crew/views/layout.ts'
import type { Step } from '../../engine/flow.ts'
import type { Role, Setup } from '../../engine/setup.ts'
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
    agent: role.runner === 'manual' ? null : role.agent,
    runner: role.runner,
    model: role.model,
    writes: role.writes,
    flows: flowsOf(role.name),
    prompt: rolePromptFile(role.name),
  }))
  const roleRows = roles.map((role) => [role.name, role.agent ?? '-', role.runner, role.starts, role.description])
  const flowRows = Object.values(setup.flows).map(({ name, steps }) => [
    name,
    steps.map((step) => describeStep(setup, step)).join(', '),
  ])
  const tables = [
    table([['ROLE', 'AGENT', 'RUNNER', 'STARTS', 'DESCRIPTION'], ...roleRows]),
    table([['FLOW', 'STEPS'], ...flowRows]),
  ]
  show(flags, roles, () => tables.join('\n\n'))
}

function describeStep({ roles }: Setup, { name, role, roleFromTask }: Step): string {
  if (role && roles[role]?.enabled === false) {
    return `${name} (skipped${roleFromTask ? ' unless the task names a role' : ''}: ${role} is disabled)`
  }
  return role && role !== name ? `${name} (${role})` : name
}

function startOf({ enabled, runner, alwaysOn }: Role): string {
  if (!enabled) return 'disabled'
  if (runner === 'manual') return 'manual'
  if (runner === 'headless') return 'for each run'
  return alwaysOn ? 'at launch' : 'on demand'
}
