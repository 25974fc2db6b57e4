import { FEATURES } from '../../app/features.ts'
import { requireConfig } from '../../config/load.ts'
import { CONFIG_FILE } from '../../config/paths.ts'
import { enabledRoles } from '../../engine/setup/setup.ts'
import { requireCheckout } from '../../git/root.ts'
import { adoptConfig } from '../../roles/reconfigure.ts'
import { missingPrograms, programsOf } from '../../roles/requirements/machine.ts'
import { applyChanges } from '../../setup/scaffold/apply.ts'
import { describeOutcome, describePlan, summarizePlan } from '../../setup/scaffold/describe-plan.ts'
import type { Plan } from '../../setup/scaffold/plan.ts'
import { planSync } from '../../setup/scaffold/sync.ts'
import { watchConfig } from '../../setup/scaffold/watch.ts'
import { UserError } from '../../system/errors.ts'
import { abortOnSignals } from '../../system/interrupt.ts'
import { show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  check?: boolean
  watch?: boolean
  force?: boolean
  json?: boolean
}

export async function run({ cwd, flags }: Invocation<Flags>): Promise<number> {
  const root = requireCheckout(cwd)
  return flags.watch ? follow(root, flags) : syncOnce(root, flags)
}

async function syncOnce(root: string, flags: Flags): Promise<number> {
  const plan = planSync(root, flags)
  const stale = plan.changes.length > 0
  if (!flags.check) applyChanges(root, plan.changes)
  for (const remark of [...plan.remarks, ...missingPrograms(programsOf(enabledRoles(plan.setup)))]) warn(remark)
  const restart = flags.check ? [] : await adoptConfig(root, FEATURES)
  const advice = restart.map(
    (role) => `${role} runs with its old prompt or settings. Run \`agentcrew restart ${role}\`.`,
  )
  const lines = [describePlan(plan, flags.check), outcomeOf(plan, flags), ...advice]
  show(flags, { ...summarizePlan(plan), restart }, () => lines.filter(Boolean).join('\n'))
  return flags.check && stale ? 1 : 0
}

function outcomeOf(plan: Plan, { check, force }: Flags): string {
  if (!check || !plan.changes.length) return describeOutcome(plan)
  return force
    ? 'Nothing was written. `agentcrew sync --force` makes these changes.'
    : 'The rendered files are stale. Run `agentcrew sync`.'
}

async function follow(root: string, flags: Flags): Promise<number> {
  requireConfig(root)
  const signal = abortOnSignals('once', ['SIGINT', 'SIGTERM'])
  console.error(`Watching ${CONFIG_FILE} and the flows. Ctrl-C stops.`)
  await watchConfig(root, signal, async () => {
    try {
      await syncOnce(root, flags)
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      console.error(`${error.message}\nNothing was changed. Waiting for the next save.`)
    }
  })
  return 0
}
