// Plans the actions that give each ticket exactly one up-to-date issue.
import { idKey } from '../../engine/state/select.ts'
import { wavesOf } from '../../engine/tasks/graph.ts'
import { type Issue, issueOf, ticketKeyIn } from '../../forges/issues.ts'
import type { Ticket } from '../../tickets/documents/tickets.ts'
import { type PublishInput, publishedChecksumOf, renderIssue } from './text.ts'

export interface PublishAction {
  ticket: Ticket
  issue: Issue | undefined
  action: 'create' | 'update' | 'keep'
  closes: boolean
}

/** A ticket comes after those that it needs, so that it can name their issues. */
export function planPublishActions(
  input: PublishInput,
  issues: Issue[],
  maxBody: number,
  reopened: Set<number>,
): PublishAction[] {
  const byId = new Map(input.tickets.map((ticket) => [ticket.id, ticket]))
  const ordered = wavesOf(input.tickets).flatMap((ids) => ids.flatMap((id) => byId.get(id) ?? []))
  const closed = issues.filter(({ isOpen }) => !isOpen)
  return ordered.map((ticket): PublishAction => {
    const issue = issueOf(issues, ticket.id)
    // If the ticket already has a closed issue, an open one is a new report, such as "[CART-1] broke my cart".
    const closes = input.delivered.has(ticket.id) && !issueOf(closed, ticket.id)
    if (!issue) return { ticket, issue, action: 'create', closes }
    if (!issue.isOpen || reopened.has(issue.number)) return { ticket, issue, action: 'keep', closes: false }
    const stamp = publishedChecksumOf(issue)
    const gainsLink = ticket.needs.some((id) => byId.has(id) && !issueOf(issues, id))
    const isStale = stamp && (gainsLink || stamp !== renderIssue(input, ticket, issues, maxBody).stamp)
    return { ticket, issue, action: isStale ? 'update' : 'keep', closes }
  })
}

/** Returns duplicates created by concurrent publishes or a slow request. Issues written by people are excluded. */
export function duplicatesOf(issues: Issue[], id: string): Issue[] {
  const [, ...later] = issues.filter(({ title, isOpen }) => isOpen && ticketKeyIn(title) === idKey(id))
  return later.filter(publishedChecksumOf)
}
