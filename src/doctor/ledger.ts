import { targetLedger } from '../delivery/ledger.ts'
import type { Setup } from '../engine/setup.ts'
import { UserError } from '../errors.ts'
import { type Finding, failure } from './finding.ts'
import { isInstalled } from './machine.ts'

/** Most projects have no ledger, so only one that cannot be read is worth a line. */
export async function checkLedger(root: string, setup: Setup): Promise<Finding[]> {
  try {
    if (['git', 'bash'].every(isInstalled)) await targetLedger(root, setup)
    return []
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return [failure('ledger', error.message, error.next ?? '')]
  }
}
