// The processes of headless runs.
import type { ProcessId, State } from './state.ts'

export interface HeadlessProcess {
  task: string
  role: string
  process: ProcessId | null
}

export type HeadlessFact = { task: string; run: string; role: string } & (
  | { type: 'process.started'; process: ProcessId }
  | { type: 'process.ended' }
)

export function applyToProcess(state: State, fact: HeadlessFact, _at: number): void {
  const { task, run, role } = fact
  if (fact.type === 'process.started') state.headless[run] = { task, role, process: fact.process }
  else delete state.headless[run]
}
