// Asks: the crew's questions to the user.
import type { ProcessId } from '../../system/process-id.ts'
import type { ASK_LABELS } from './ask-labels.ts'

export type AskKind = keyof typeof ASK_LABELS

/** An entry for the config's `sandbox`, its `required_env` or a role's `allow`. The answer `always` saves it there. */
export interface Allowance {
  key: 'hosts' | 'services' | 'write' | 'read' | 'sockets' | 'outside' | 'allow' | 'required_env'
  value: string
}

export interface AskDefinition {
  kind: AskKind
  text: string
  task?: string
  role?: string
  run?: string
  /** The stage at which the waiting task resumes: `again` after a plain yes, `rework` after a free-text answer. */
  resume?: { again: string; rework: string }
  /** What a yes grants. */
  grants?: string[]
  /** What the ask is about, where neither a task nor a role says so. */
  subject?: string
  /** Until this time a worker's question waits for the lead. Then it goes to the user. */
  leadsUntil?: number
  /** The hook that holds a permission dialog open. */
  process?: ProcessId
  /** What `always` saves: one entry for a `permission` ask, and a list for a `workspace` ask. */
  allowance?: Allowance
  allowances?: Allowance[]
}

export interface Ask extends AskDefinition {
  id: string
  since: number
}

export function allowancesOf({ allowance, allowances = [] }: AskDefinition): Allowance[] {
  return allowance ? [allowance] : allowances
}
