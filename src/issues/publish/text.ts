// Renders a ticket's issue. Only the part between two markers is replaced, so text that people add around it stays.

import { renderTemplate } from '../../config/template.ts'
import type { Issue, IssueText } from '../../forges/issues.ts'
import { MAX_ISSUE_TITLE } from '../../forges/tracker.ts'
import { digest } from '../../system/digest.ts'
import { truncate } from '../../system/truncate.ts'
import type { Ticket } from '../../tickets/documents/tickets.ts'

export interface TicketFacts {
  /** The ids of the needed tickets, each with its issue number if it has one. */
  needs: string[]
  deliveredOn?: string
  isPushed?: boolean
}

export interface RenderedIssue extends IssueText {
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
export function renderIssue(ticket: Ticket, facts: TicketFacts, maxBody: number, issue?: Issue): RenderedIssue {
  const title = truncate(`[${ticket.id}] ${ticket.title}`, MAX_ISSUE_TITLE)
  const head = renderTemplate('forge/issue.md.hbs', { ...ticket, ...facts }).trim()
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
