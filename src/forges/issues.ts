// A common interface to the issues of one GitHub or GitLab repository.

import { idKey } from '../engine/state/select.ts'
import type { IssueComment, IssueEvent, IssueFields, TitleAndBody } from './tracker.ts'

export interface Issue extends IssueFields {
  /** As people write it after `#`. */
  number: number
  url: string
}

export interface Issues {
  /** In characters. A longer body is refused. */
  maxBody: number
  /** The login that the client acts as. */
  me(): Promise<string>
  /** Oldest first, without pull requests, and by default all. A list may lag behind a create; `get` does not. */
  list(which?: 'open' | 'all'): Promise<Issue[]>
  get(number: number): Promise<Issue | undefined>
  /** Returns the issues with a higher number, including new ones that `list` may not show yet. */
  after(number: number): Promise<Issue[]>
  create(issue: TitleAndBody & { labels?: string[] }): Promise<Issue>
  update(number: number, change: Partial<TitleAndBody> & { reopens?: true }): Promise<Issue>
  /** Only GitHub keeps the reason. */
  close(number: number, reason?: 'completed' | 'not_planned'): Promise<void>
  /** Whether an open issue has been closed before. */
  wasReopened(number: number): Promise<boolean>
  /** Keeps other labels, and creates a label that the repository lacks. */
  label(number: number, change: { add?: string[]; remove?: string[] }): Promise<void>
  /** What people wrote, oldest first, without internal notes. */
  comments(number: number): Promise<IssueComment[]>
  comment(number: number, body: string): Promise<void>
  /** Whether that person may push to the repository. */
  canWrite(login: string): Promise<boolean>
  /** Returns who last added the label, and when. */
  labelledBy(number: number, label: string): Promise<IssueEvent | undefined>
  /** Returns every edit of the title or the body. */
  edits(number: number): Promise<IssueEvent[]>
}

/** Sorts by number and removes duplicates, which occur when an issue moves between pages during a listing. */
export function sortedUnique(issues: Issue[]): Issue[] {
  return [...new Map(issues.map((issue) => [issue.number, issue])).values()].sort((a, b) => a.number - b.number)
}

export function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase()
}

/** Returns the ticket id in a title such as `[CART-1] Add a cart`, normalized by `idKey`. */
export function ticketKeyIn(title: string): string | undefined {
  const id = /^\s*\[([^\]]+)\]/.exec(title)?.[1]
  return id && idKey(id.trim())
}

/** Finds a ticket's issue, whoever created it. Prefers the oldest open one, then the oldest. */
export function issueOf(issues: Issue[], id: string): Issue | undefined {
  const own = issues.filter(({ title }) => ticketKeyIn(title) === idKey(id))
  return own.find(({ isOpen }) => isOpen) ?? own[0]
}

export function toIssueEvent(by: string | undefined, at: string): IssueEvent {
  return { by: by ?? null, at: Date.parse(at) }
}
