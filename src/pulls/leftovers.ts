// What a delivery through the forge should have tidied up.

import { issueOf } from '../forges/issues.ts'
import { shortName, TICKET_BRANCHES } from '../git/history.ts'
import { checkedOutAt } from '../git/linked-worktrees.ts'
import { remoteTips } from '../git/remote.ts'
import type { Ticket } from '../tickets/documents/tickets.ts'
import type { ForgeContext } from './snapshot.ts'

/** Returns what is left over, by ticket id. */
export async function leftoversOf(
  { root, remote, forge }: ForgeContext,
  tickets: Ticket[],
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>()
  if (!tickets.length) return found
  const branches = tickets.map(({ id }) => TICKET_BRANCHES + id)
  const [issues, tips] = await Promise.all([forge.issues.list(), remoteTips(root, remote, branches)])
  for (const [index, { id }] of tickets.entries()) {
    const [issue, worktree] = [issueOf(issues, id), await checkedOutAt(root, TICKET_BRANCHES + id)]
    const left = [
      issue?.isOpen && `its issue #${issue.number} is open`,
      tips[index] && `${shortName(TICKET_BRANCHES + id)} is still on ${remote}`,
      worktree && `its worktree is still at ${worktree}`,
    ].flatMap((text) => text || [])
    found.set(id, left)
  }
  return found
}
