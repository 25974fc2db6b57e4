// A sweep's budget. It is part of the state, so that it still applies if the `sweep` command dies.

import type { Setup } from '../setup/setup.ts'
import type { Decision } from '../state/decision.ts'
import { isSweepOnly } from '../state/intake.ts'
import { asksOf, isAgent, isOpen, roleFor } from '../state/select.ts'
import { addSpend, formatDollars, NO_SPEND, tokensOf } from '../state/spend.ts'
import type { Spend, State, Task } from '../state/state.ts'

/** The subject of the asks that hold a task at a sweep's limit. */
export const SWEEP = 'sweep'

export function totalSpend(state: State): Spend {
  return Object.values(state.spend.byDay).reduce((sum, spend) => addSpend(sum, spend), NO_SPEND)
}

export function spentSince(state: State, base: Spend): Spend {
  const negative = Object.fromEntries(Object.entries(base).map(([key, value]) => [key, -value]))
  return addSpend(totalSpend(state), { ...base, ...negative })
}

/** Describes the limit that the sweep has reached, if any. */
export function sweepLimitReached(state: State, now: number): string | undefined {
  const { sweep } = state.intake
  if (!sweep) return undefined
  const { usd, tokens } = sweep.limit
  const spent = spentSince(state, sweep.base)
  if (usd !== null && spent.usd >= usd) return `its budget of ${formatDollars(usd)}`
  if (tokens !== null && tokensOf(spent) >= tokens) return `its budget of ${tokens} tokens`
  return now >= sweep.endsAt ? 'its time' : undefined
}

/** Whether a sweep has taken the task or one of its ancestors. */
export function isTakenBySweep(state: State, task: Task): boolean {
  const parent = task.untrusted && state.tasks[task.parent ?? '']
  return state.intake.kept[task.id]?.origin === 'swept' || Boolean(parent && isTakenBySweep(state, parent))
}

/** Checks and landings cost nothing, so work that has passed its review still lands. */
function isAtAgentStep(setup: Setup, task: Task): boolean {
  return Boolean(task.pinned?.steps.some((step) => step.stage === task.stage && isAgent(setup, roleFor(task, step))))
}

/** Makes the task wait for the user or the next sweep, if its step would spend more. */
function holdForSweep(d: Decision, task: Task, why: string): boolean {
  const isUnderSweepBudget = isTakenBySweep(d.state, task) || isSweepOnly(d.state)
  if (!isUnderSweepBudget || !isOpen(task) || !isAtAgentStep(d.setup, task)) return false
  const text = `${why}, so ${task.id} waits at ${task.stage} for the next one. Let it go on without a sweep?`
  if (!asksOf(d.state, task.id).some(({ subject }) => subject === SWEEP))
    d.raise({ kind: 'budget', subject: SWEEP, task: task.id, text })
  return true
}

export function isHeldBySweep(d: Decision, task: Task): boolean {
  const limit = sweepLimitReached(d.state, d.clock.now)
  return limit !== undefined && holdForSweep(d, task, `The sweep has used up ${limit}`)
}

/** Holds the sweep's open tasks, so that none keeps spending once the sweep's budget no longer applies. */
export function holdSweepTasks(d: Decision, why: string): void {
  for (const task of Object.values(d.state.tasks)) {
    if (isTakenBySweep(d.state, task) && !asksOf(d.state, task.id).length) holdForSweep(d, task, why)
  }
}
