// Which commands a tree must pass.
import { HAS_CHANGES } from '../setup/flow.ts'
import type { Setup } from '../setup/setup.ts'
import type { State, Task } from '../state/state.ts'
import { subjectOfUndo } from './undo.ts'

export interface Check {
  name: string
  command: string
  /** The others depend on one that `prepares`. Without one that `tests`, a tree is unverified. */
  kind: 'prepares' | 'inspects' | 'tests'
}

/** In the order in which they run. A type check may need what the build generates. */
const CHECK_KINDS = {
  format_check: 'inspects',
  lint: 'inspects',
  build: 'prepares',
  typecheck: 'inspects',
  test: 'tests',
} as const

/** A model may have written a ticket's `check`, so it runs only once the user has approved that exact command. */
export function grantToRun(command: string): string {
  return `command:${command}`
}

export function isApproved({ check, grants }: Task): boolean {
  return check !== undefined && grants.includes(grantToRun(check))
}

/** The project's own commands, then those of `tickets`, each once. */
export function checksWith({ commands }: Setup, tickets: Pick<Task, 'id' | 'check'>[]): Check[] {
  const own = Object.entries(CHECK_KINDS).map(([name, kind]) => ({
    name,
    kind,
    command: commands[name as keyof typeof CHECK_KINDS],
  }))
  const theirs = tickets.map(({ id, check }) => ({ name: `check of ${id}`, kind: 'tests' as const, command: check }))
  const all = [...own, ...theirs].filter((check): check is Check => Boolean(check.command))
  const isRepeated = ({ command, kind }: Check, index: number): boolean =>
    all.findIndex((other) => other.command === command && other.kind === kind) < index
  return all.filter((check, index) => !isRepeated(check, index))
}

/**
 * A task must pass the checks of the tickets that landed since it began. If the project has no test command, those
 * checks are its only tests, so the task must pass those of all landed tickets.
 */
export function checksOf(state: State, setup: Setup, task: Task): Check[] {
  const counts = (other: Task): boolean =>
    other.status === 'done' &&
    other.commits.length > 0 &&
    !other.undoneBy &&
    other.id !== subjectOfUndo(state, task)?.task.id &&
    other.order?.target === task.order?.target &&
    (other.since >= task.since || !setup.commands.test)
  const landed = Object.values(state.tasks).filter((other) => counts(other) && isApproved(other))
  const checks = checksWith(setup, [task, ...landed])
  if (setup.commands.test || task.check) return checks
  // Other tickets' tests can fail this task, but do not count as verifying it.
  return checks.map((check) => (check.kind === 'tests' ? { ...check, kind: 'inspects' } : check))
}

/** Whether tasks would stop because there is no test command. Checks with `when: has-changes` do not count. */
export function lacksTests({ commands, checks, flows }: Setup): boolean {
  const steps = Object.values(flows).flatMap((flow) => flow.steps)
  const isAlwaysChecked = steps.some(({ action, when }) => action === 'check' && !when.includes(HAS_CHANGES))
  return isAlwaysChecked && !commands.test && !checks.allowUnverified
}
