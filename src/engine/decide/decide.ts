import type { Setup } from '../setup/setup.ts'
import { type Clock, Decision } from '../state/decision.ts'
import type { State } from '../state/state.ts'
import { advance } from './advance.ts'

export type Command<T> = (decision: Decision) => T

type DecisionResult<T> = Pick<Decision, 'events' | 'state'> & { result: T }

/** The events of a command and of everything that follows from it. A command that throws leaves none. */
export function decide<T>(state: State, setup: Setup, clock: Clock, command: Command<T>): DecisionResult<T> {
  const decision = new Decision(state, setup, clock)
  const result = command(decision)
  advance(decision)
  return { result, events: decision.events, state: decision.state }
}
