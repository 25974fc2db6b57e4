// Whether the CI systems detected in a repository have reported, and how long to wait for them.

import type { CiSystem } from '../setup/ci-systems.ts'
import type { Setup } from '../setup/setup.ts'
import type { ForgeCheck } from './next-action.ts'

const SHORTEST_GRACE_SECONDS = 15

export function hasUnreportedCi(systems: CiSystem[], checks: ForgeCheck[]): boolean {
  return systems.some(({ reporterPattern }) => !checks.some(({ by = '' }) => reporterPattern.test(by)))
}

/** The delay between pushing or opening a green request and merging it. A bot's check appears long before CI's. */
export function graceMs({ delivery: { ciWaitSeconds } }: Setup, isCiSilent: boolean): number {
  return (isCiSilent ? ciWaitSeconds : Math.min(ciWaitSeconds, SHORTEST_GRACE_SECONDS)) * 1000
}
