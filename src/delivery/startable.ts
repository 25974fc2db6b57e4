// Which of the tickets that `start` is given must wait for something other than their needs.

import type { Crew } from '../crew/crew.ts'
import type { Ticket, Tree } from '../documents/tickets.ts'
import { isWithin } from '../engine/paths.ts'
import { openTasks } from '../engine/select.ts'
import { checklistIdsIn } from './progress.ts'

/** `chosen`, less those that are set aside or not yet approved, and what needs those. The tree learns of each. */
export async function startable(
  { root, setup, state }: Crew,
  tree: Tree,
  chosen: Ticket[],
  delivered: Set<string>,
): Promise<Ticket[]> {
  if (!setup.documents.checklists) return chosen
  const { held } = tree
  const remark = ({ id, document }: Ticket, why: string): void => {
    held.add(id)
    if (chosen.some((ticket) => ticket.id === id))
      tree.remarks.push({ file: document, line: 1, message: `${id} does not start, since ${why}.` })
  }
  const open = tree.tickets.filter(({ id }) => !delivered.has(id))
  const plan = openTasks(state).find(({ flow, origin, worktree }) => flow === setup.planningFlow && origin && !worktree)
  if (plan) {
    const earlier = await checklistIdsIn(root, setup, plan.origin)
    const isPlanned = ({ id, document }: Ticket): boolean =>
      isWithin(document, setup.documents.folder) &&
      !state.tasks[id] &&
      (!earlier.has(id) || plan.changes[document]?.before === null)
    for (const ticket of open.filter(isPlanned)) remark(ticket, `${plan.id} is not approved yet`)
  }
  // A set is also iterated over what is added to it meanwhile.
  for (const id of held) {
    for (const ticket of open) if (!held.has(ticket.id) && ticket.needs.includes(id)) remark(ticket, `it needs ${id}`)
  }
  return chosen.filter(({ id }) => !held.has(id))
}
