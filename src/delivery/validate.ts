import type { Result } from '../engine/runs.ts'
import type { Run } from '../engine/state.ts'
import type { JobAtHand } from './job.ts'

export async function validate(_hand: JobAtHand, _run: Run): Promise<Result> {
  return { verdict: 'blocked', body: 'This version cannot validate documents.' }
}
