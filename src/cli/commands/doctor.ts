import { asUser, openCrew } from '../../app/open-crew.ts'
import { requireCheckout } from '../../git/root.ts'
import { describeFindings } from '../../roles/requirements/finding.ts'
import { CONFIG_CHECK, requiredPrograms, runDoctorChecks } from '../../setup/doctor/doctor.ts'
import { checkHandshakes } from '../../setup/doctor/handshake.ts'
import { checkInLane } from '../../setup/doctor/lanes.ts'
import { checkLive } from '../../setup/doctor/live.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, flags }: Invocation<{ live?: boolean; checks?: boolean }>): Promise<number> {
  const root = requireCheckout(cwd)
  const checks = await runDoctorChecks(root)
  if (flags.live) checks.push(...(await checkLive(requiredPrograms(root))))
  const hasValidConfig = !checks.some(({ name, status }) => name === CONFIG_CHECK && status === 'fail')
  if (flags.live && hasValidConfig) checks.push(...(await checkHandshakes(root)))
  if (flags.checks && hasValidConfig) checks.push(await checkInLane(await asUser(openCrew(cwd), 'run the checks')))
  const failed = checks.filter(({ status }) => status === 'fail')
  const left = hasValidConfig ? '' : ' The checks that need a valid config were not run.'
  show(flags, { ok: failed.length === 0, checks }, () => `${describeFindings(checks)}${left}`)
  // A missing or invalid config counts as bad input (exit 2), as in every other command.
  if (!hasValidConfig) return 2
  return failed.length > 0 ? 1 : 0
}
