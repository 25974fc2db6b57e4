// The tasks that are written as documents, as a planner and its checker see them.
import type { Crew } from '../crew/crew.ts'
import { type States, statesOf } from '../crew/views/graph.ts'
import { readTree, type Tree } from '../documents/tickets.ts'
import { deliveredOn } from './ledger.ts'

export interface Survey {
  tree: Tree
  states: States
  /** The ids that are spent, with or without a document: those in the ledger, and those of tasks added by hand. */
  spent: Set<string>
  delivered: Set<string>
}

export async function survey({ root, setup, state }: Crew, dir = root): Promise<Survey> {
  const delivered = await deliveredOn(root, setup.delivery.branch ? `refs/heads/${setup.delivery.branch}` : 'HEAD')
  const byHand = Object.values(state.tasks).flatMap(({ id, document }) => (document ? [] : id))
  const spent = new Set([...delivered, ...byHand])
  const tree = readTree(dir, setup, [], spent)
  return { tree, states: statesOf(tree.tickets, state, delivered), spent, delivered }
}
