// Turns open issues into tasks. An issue's text enters a task only as a marked quotation.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { STAGE_PREFIX } from '../../config/tracker-schema.ts'
import { QUEUED } from '../../engine/issues/issue-status.ts'
import type { Flow } from '../../engine/setup/flow.ts'
import type { Tracker } from '../../engine/setup/setup.ts'
import type { Source } from '../../engine/setup/source.ts'
import type { DeliveryOptions } from '../../engine/state/batch.ts'
import type { Decision } from '../../engine/state/decision.ts'
import type { TrackedIssue } from '../../engine/state/intake.ts'
import { flowFor } from '../../engine/state/request.ts'
import { findTask, idKey } from '../../engine/state/select.ts'
import type { State, Task } from '../../engine/state/state.ts'
import { flowOf } from '../../engine/tasks/domain.ts'
import { definitionOf, nextId } from '../../engine/tasks/tasks.ts'
import { UNTRUSTED_SCOPE } from '../../engine/tasks/untrusted.ts'
import { isSameName, ticketKeyIn } from '../../forges/issues.ts'
import type { TrackerClient, TrackerIssue } from '../../forges/tracker.ts'
import type { Crew } from '../../runtime/crew.ts'
import { JobFailed } from '../../system/errors.ts'
import { CREW } from '../../system/senders.ts'
import { readTicketTree } from '../../tickets/documents/tickets.ts'
import { checkAdmission, isUnclaimed, matchesRules, mayWrite } from './admission.ts'
import type { SkippedIssue, SkipReason } from './not-taken.ts'
import { type AdmittedIssue, bodyOf, titleOf } from './quote.ts'
import { referenceTo } from './reference.ts'
import { placeOf } from './trackers.ts'

export interface TakeOptions {
  origin: TrackedIssue['origin']
  /** Turns the tracker's flow into the one that the task gets. */
  adapt?: (flow: Flow) => Flow
  order?: DeliveryOptions
}

/** Yields the issues that may be taken, oldest first. Each is fetched and checked lazily. */
export async function* eligibleIssues(
  crew: Crew,
  client: TrackerClient,
  tracker: Tracker,
  open: TrackerIssue[],
  skipped: SkippedIssue[],
): AsyncGenerator<AdmittedIssue> {
  const rules = { ...tracker, user: tracker.user && (await client.identify(tracker.user)) }
  const isTicket = ticketTitleMatcher(crew)
  const refusalOf = (trackerIssue: TrackerIssue | undefined): SkipReason | undefined => {
    if (!trackerIssue || !matchesRules(rules, trackerIssue)) return 'other'
    if (!isUnclaimed(crew.state, trackerIssue) || isTicket(trackerIssue.title)) return 'had'
    return trackerIssue.isConfidential ? 'confidential' : undefined
  }
  const consider = async (listed: TrackerIssue): Promise<AdmittedIssue | SkipReason> => {
    if (rules.trust === 'writers' && !listed.labels.length && !(await mayWrite(client, listed.author)))
      return 'stranger'
    // The list may be hours old. The text is read before its history, so that no edit can fall between.
    const trackerIssue = await client.read(listed.source.id)
    return refusalOf(trackerIssue) ?? checkAdmission(client, rules, trackerIssue as TrackerIssue)
  }
  for (const listed of open) {
    const found = refusalOf(listed) ?? (await consider(listed))
    if (typeof found === 'string') skipped.push({ source: listed.source, why: found })
    else yield found
  }
}

/** An issue titled `[<ID>] …` mirrors that ticket, which `start` delivers. */
function ticketTitleMatcher({ root, setup, state }: Crew): (title: string) => boolean {
  const { folder } = setup.documents
  const tickets = existsSync(join(root, folder)) ? readTicketTree(root, setup, [folder], new Set()).tickets : []
  const ids = [...tickets, ...Object.values(state.tasks).filter(({ document }) => document)].map(({ id }) => idKey(id))
  return (title) => ids.includes(ticketKeyIn(title) ?? '')
}

/** Labels the issue first: work that cannot be recorded there would be done again by every other clone. */
export async function takeIssue(
  crew: Crew,
  client: TrackerClient,
  tracker: Tracker,
  issue: AdmittedIssue,
  options: TakeOptions,
): Promise<string | undefined> {
  const { source } = issue.card
  const label = STAGE_PREFIX + QUEUED
  crew.commit((d) => d.emit({ type: 'tracker.claimed', url: source.url }))
  await client.update(source.id, { add: [label] })
  // A forge may silently drop a label if the login has no right to set it.
  if (!(await client.read(source.id))?.labels.some((other) => isSameName(other, label))) {
    throw new JobFailed(
      `${referenceTo(source)} did not keep the label ${label}.`,
      'The login needs the right to label issues.',
    )
  }
  const [title, body] = [titleOf(issue), bodyOf(issue)]
  return crew.commit((d) =>
    isUnclaimed(d.state, issue.card) ? addIssue(d, tracker, { source, title, body }, options) : undefined,
  )
}

function addIssue(
  d: Decision,
  tracker: Tracker,
  text: { source: Source; title: string; body: string },
  options: TakeOptions,
): string {
  const task = idFor(d.state, text.source)
  const definition = definitionOf(d.setup, task, {
    ...text,
    flow: tracker.flow,
    scope: UNTRUSTED_SCOPE,
    untrusted: true,
  })
  const unstarted = { ...definition, pinned: null } as Task
  const flow = flowFor(d.setup, unstarted, flowOf(d.setup, unstarted) as Flow)
  d.emit({ type: 'task.added', task, by: CREW, kind: 'work', definition, flow: options.adapt?.(flow) ?? flow })
  if (options.order) d.emit({ type: 'task.ordered', task, order: options.order })
  const shown = { stage: QUEUED, standing: 'open', text: null, endedAt: null } as const
  d.emit({ type: 'tracker.kept', task, kept: { place: placeOf(tracker), origin: options.origin, shown } })
  return task
}

/** Clones that share no journal would give two issues the same TASK number, and so the same branch. */
function idFor(state: State, { id }: Source): string {
  const base = `ISSUE-${id.toUpperCase()}`
  return findTask(state, base) ? nextId(state, base, 2) : base
}
