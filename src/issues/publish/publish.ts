// Mirrors tickets as issues.

import type { Forge } from '../../forges/forge.ts'
import { type Issue, type Issues, issueOf, sortedUnique } from '../../forges/issues.ts'
import type { Log } from '../../forges/retry.ts'
import type { TitleAndBody } from '../../forges/tracker.ts'
import { truncate } from '../../system/truncate.ts'
import { Mirror } from '../mirror.ts'
import { duplicatesOf, type PublishAction, planPublishActions } from './plan.ts'
import { type PublishInput, renderIssue } from './text.ts'

export interface PublishedIssue {
  id: string
  title: string
  action: PublishAction['action']
  closes: boolean
  /** Null for one that a dry run would create. */
  number: number | null
  url: string | null
  /** The ticket is longer than the forge allows. */
  cut: boolean
}

export interface PublishListeners {
  log: Log
  onPublished?: (published: PublishedIssue) => void
}

/** Every issue of a repository, kept up to date while tickets are published. */
export class Publisher extends Mirror<Issue> {
  private constructor(
    private readonly issues: Issues,
    private readonly listeners: PublishListeners,
  ) {
    super({ sortedUnique, findByKey: issueOf }, listeners.log)
  }

  static async open({ issues }: Forge, listeners: PublishListeners): Promise<Publisher> {
    const publisher = new Publisher(issues, listeners)
    await publisher.sendAndCache(() => issues.list())
    await publisher.sendAndCache(() => issues.after(publisher.lastNumber))
    return publisher
  }

  private get lastNumber(): number {
    return this.known.at(-1)?.number ?? 0
  }

  async publish(input: PublishInput, isDryRun = false): Promise<PublishedIssue[]> {
    const published: PublishedIssue[] = []
    for (const planned of await this.plan(input)) {
      const { ticket, action, closes } = planned
      const cut = action !== 'keep' && renderIssue(input, ticket, this.known, this.issues.maxBody).isCut
      const { number = null, url = null } = (isDryRun ? planned.issue : await this.applyAction(input, planned)) ?? {}
      const one = { id: ticket.id, title: ticket.title, action, closes, number, url, cut }
      published.push(one)
      this.listeners.onPublished?.(one)
    }
    return published
  }

  private async plan(input: PublishInput): Promise<PublishAction[]> {
    const reopened = new Set<number>()
    for (const { id } of input.tickets.filter(({ id }) => input.delivered.has(id))) {
      const { isOpen, number = 0 } = this.find(id) ?? {}
      if (isOpen && (await this.sendIdempotent(() => this.issues.wasReopened(number)))) reopened.add(number)
    }
    return planPublishActions(input, this.known, this.issues.maxBody, reopened)
  }

  private async applyAction(input: PublishInput, { ticket, action, closes }: PublishAction): Promise<Issue> {
    const text = (): TitleAndBody => {
      const { title, body } = renderIssue(input, ticket, this.known, this.issues.maxBody)
      return { title, body }
    }
    // Another clone may have created the issue since the plan was made.
    if (!this.find(ticket.id)) {
      const before = this.lastNumber
      const newer = (): Promise<Issue[]> => this.issues.after(before)
      const created = await this.create(ticket.id, () => this.issues.create(text()), newer)
      // Numbers are consecutive, so a gap means that someone else has created an issue or a request meanwhile.
      if (created.number !== before + 1) await this.sendAndCache(newer)
    }
    const issue = this.find(ticket.id) as Issue
    for (const duplicate of duplicatesOf(this.known, ticket.id)) await this.closeDuplicate(duplicate, issue)
    if (action === 'update') await this.sendAndCache(() => this.issues.update(issue.number, text()))
    if (closes) await this.sendIdempotent(() => this.issues.close(issue.number))
    return issue
  }

  /** Closes before renaming: under its new title the issue would not be found again, and could stay open. */
  private async closeDuplicate(duplicate: Issue, { number }: Issue): Promise<void> {
    const title = truncate(`Duplicate of #${number}: ${duplicate.title}`, duplicate.title.length > 200 ? 200 : 255)
    await this.sendIdempotent(() => this.issues.close(duplicate.number, 'not_planned'))
    await this.sendAndCache(() => this.issues.update(duplicate.number, { title }))
    this.listeners.log(`#${duplicate.number} was made at the same time as #${number}, and is closed as its duplicate.`)
  }
}
