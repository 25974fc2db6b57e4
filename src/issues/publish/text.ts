// Renders a ticket's issue. Only the part between two markers is replaced, so text that people add around it stays.

import { renderTemplate } from '../../config/template.ts'
import { type Issue, issueOf } from '../../forges/issues.ts'
import { MAX_ISSUE_TITLE, type TitleAndBody } from '../../forges/tracker.ts'
import { digest } from '../../system/digest.ts'
import { truncate } from '../../system/truncate.ts'
import type { Ticket } from '../../tickets/documents/tickets.ts'

/** The tickets to publish, and what is known of their delivery. */
export interface PublishInput {
  tickets: Ticket[]
  branch: string
  delivered: Set<string>
  /** Tickets that are delivered locally, but not yet pushed to the forge. */
  unpushed: Set<string>
}

export interface RenderedIssue extends TitleAndBody {
  /** A hash of the content. A forge rewrites line ends and spaces, so the texts cannot be compared directly. */
  stamp: string
  isCut: boolean
}

const CUT = 'The ticket is too long for an issue, and only its start is here.'
const END = '<!-- agentcrew: end -->'
const MANAGED_BLOCK = /<!-- agentcrew: ([\da-f]{12}) .*<!-- agentcrew: end -->/s

/** Undefined for an issue that a person wrote. */
export function publishedChecksumOf({ body }: Issue): string | undefined {
  return MANAGED_BLOCK.exec(body)?.[1]
}

/** `maxBody` is the longest body that the forge accepts. */
export function renderIssue(input: PublishInput, ticket: Ticket, issues: Issue[], maxBody: number): RenderedIssue {
  const { branch, delivered, unpushed } = input
  const issue = issueOf(issues, ticket.id)
  const needs = ticket.needs.map((id) => {
    const number = issueOf(issues, id)?.number
    return number ? `${id} (#${number})` : id
  })
  const delivery = delivered.has(ticket.id) && { deliveredOn: branch, isPushed: !unpushed.has(ticket.id) }
  const title = truncate(`[${ticket.id}] ${ticket.title}`, MAX_ISSUE_TITLE)
  const head = renderTemplate('forge/issue.md.hbs', { ...ticket, needs, ...delivery }).trim()
  const text = `${head}\n\n${ticket.body.trim()}`.trim()
  const stamp = digest(`${title}\n${text}`).slice(0, 12)
  const start = `<!-- agentcrew: ${stamp} Up to the end mark, this is replaced when the ticket changes. -->`
  const within = (part: string): string => {
    const block = `${start}\n\n${part}\n\n${END}`
    return issue ? issue.body.replace(MANAGED_BLOCK, () => block) : block
  }
  const isCut = within(text).length > maxBody
  const body = within(isCut ? truncate(`${CUT}\n\n${text}`, maxBody - within('').length) : text)
  return { title, body, stamp, isCut }
}
