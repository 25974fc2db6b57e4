// Syncs with the tracker, in the one process that may write to it. Its failures never affect a task.

import { randomUUID } from 'node:crypto'
import {
  isTrackerPollDue,
  tasksWithStaleIssue,
  ticketCapacity,
  untrackedFindings,
} from '../../engine/issues/issue-status.ts'
import { enabledRoles, type Role, type Tracker } from '../../engine/setup/setup.ts'
import type { TrackedIssue, TrackerError } from '../../engine/state/intake.ts'
import { openTasks, requireTask } from '../../engine/state/select.ts'
import { endTask } from '../../engine/tasks/steering.ts'
import type { TrackerClient, TrackerIssue } from '../../forges/tracker.ts'
import { isServiceFailure } from '../../git/service-failure.ts'
import { launchFor } from '../../roles/launch.ts'
import { clearStartMarker } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { tryReconcile } from '../../runtime/reconcile.ts'
import { formatError, JobFailed } from '../../system/errors.ts'
import { isAlive, thisProcess } from '../../system/process.ts'
import { CREW } from '../../system/senders.ts'
import type { SkippedIssue } from './not-taken.ts'
import { isTrackerDue } from './reconcile.ts'
import { referenceTo } from './reference.ts'
import { currentRefusals, toRefusals, writeRefusals } from './refusals.ts'
import { eligibleIssues, takeIssue } from './take.ts'
import { FINDING_FOOTER } from './texts.ts'
import { placeOf, type TrackerOpener, trackerOpenerOf } from './trackers.ts'
import { fileFinding, isCancellable, syncTaskToIssue } from './update-issue.ts'

const FIRST_WAIT_MS = 30_000
const LONGEST_WAIT_MS = 30 * 60_000

class IssueUpdatesRefused extends JobFailed {
  readonly tasks: string[]

  constructor(refusals: Map<string, unknown>) {
    super([...new Set([...refusals.values()].map(formatError))].slice(0, 3).join('\n'))
    this.tasks = [...refusals.keys()]
  }
}

function tryClaim(crew: Crew): boolean {
  const process = thisProcess()
  return crew.commit((d) => {
    if (isAlive(d.state.intake.worker)) return false
    d.emit({ type: 'tracker.opened', process })
    return true
  })
}

/** Runs `work` as the tracker's only writer, and journals the outcome. */
async function runTrackerSync(
  crew: Crew,
  work: (openTracker: TrackerOpener) => Promise<void>,
): Promise<TrackerError | null> {
  const failure = await work(trackerOpenerOf(crew)).then(
    () => undefined,
    (error: unknown) => ({ error }),
  )
  return crew.commit((d) => {
    const count = (d.state.intake.trouble?.count ?? 0) + 1
    const asked = isServiceFailure(failure?.error, 'rate-limit') ? (failure.error.waitMs ?? 0) : 0
    const wait = Math.max(asked, Math.min(FIRST_WAIT_MS * 2 ** (count - 1), LONGEST_WAIT_MS))
    const only = failure?.error instanceof IssueUpdatesRefused ? failure.error.tasks : undefined
    const trouble = failure ? { text: formatError(failure.error), count, dueAt: d.clock.now + wait, only } : null
    d.emit({ type: 'tracker.closed', trouble })
    return trouble
  })
}

/** For CLI commands: waits for the tracker lock, but ignores any back-off. */
export async function withTrackerLock(
  crew: Crew,
  work: (openTracker: TrackerOpener) => Promise<void>,
): Promise<TrackerError | null> {
  for await (const _ of crew.follow()) if (tryClaim(crew)) break
  return runTrackerSync(crew, work)
}

export async function syncTrackerInBackground(crew: Crew): Promise<void> {
  const isClaimed = isTrackerDue(crew, Date.now()) && tryClaim(crew)
  clearStartMarker(crew.root, 'tracker')
  if (!isClaimed) return
  await runTrackerSync(crew, (openTracker) => synchronize(crew, openTracker, isTrackerPollDue(crew, Date.now())))
  await tryReconcile(crew)
}

/** With `shouldPoll`, also takes new issues. Their task ids are added to `taken`, even if a later step fails. */
export async function synchronize(
  crew: Crew,
  openTracker: TrackerOpener,
  shouldPoll: boolean,
  taken: string[] = [],
): Promise<void> {
  const { tracker } = crew.setup
  // First, so that a finding whose create response was lost is not mistaken for someone else's issue.
  const refusal = await updateStaleIssues(crew, openTracker)
  if (tracker && shouldPoll) await pollForIssues(crew, await openTracker(tracker), tracker, taken)
  if (refusal) throw refusal
}

/** A refused update, as on a locked issue, does not block the others. Returns the refusals as one error. */
async function updateStaleIssues(crew: Crew, openTracker: TrackerOpener): Promise<Error | undefined> {
  const refused = new Map<string, Error>()
  const lists = new Map<TrackerClient, TrackerIssue[]>()
  for (;;) {
    trackNewFindings(crew)
    const due = tasksWithStaleIssue(crew).filter(({ id }) => !refused.has(id))
    if (!due.length) return refused.size ? new IssueUpdatesRefused(refused) : undefined
    for (const task of due) {
      const client = await openTracker((crew.state.intake.kept[task.id] as TrackedIssue).place)
      if (!task.source && !lists.has(client)) lists.set(client, await client.listContaining(FINDING_FOOTER))
      await (task.source
        ? syncTaskToIssue(crew, client, task.id)
        : fileFinding(crew, client, task, lists.get(client) ?? [])
      ).catch((error: unknown) => {
        if (!isServiceFailure(error, 'refused')) throw error
        refused.set(task.id, error)
      })
    }
  }
}

function trackNewFindings(crew: Crew): void {
  const { tracker } = crew.setup
  if (!tracker) return
  for (const { id } of untrackedFindings(crew)) {
    const kept = { place: placeOf(tracker), origin: 'found', nonce: randomUUID(), shown: null } as const
    crew.commit((d) => d.emit({ type: 'tracker.kept', task: id, kept }))
  }
}

async function pollForIssues(crew: Crew, client: TrackerClient, tracker: Tracker, taken: string[]): Promise<void> {
  const open = await client.listOpen()
  await cancelTasksOfClosedIssues(crew, client, tracker, open)
  const hasRoom = (): boolean => ticketCapacity(crew, tracker.flow) > 0
  const known = currentRefusals(crew.root, tracker, open)
  const refusedUrls = new Set(known.map(({ source }) => source.url))
  const due = hasRoom() ? open.filter(({ source }) => !refusedUrls.has(source.url)) : []
  const skipped: SkippedIssue[] = []
  try {
    for await (const issue of eligibleIssues(crew, client, tracker, due, skipped)) {
      const id = await takeIssue(crew, client, tracker, issue, { origin: 'taken' })
      if (id) taken.push(id)
      if (!hasRoom()) break
    }
  } finally {
    // After a rate limit, the next poll goes on where this one stopped.
    writeRefusals(crew.root, [...known, ...toRefusals(tracker, open, skipped)])
  }
  crew.commit((d) => d.emit({ type: 'tracker.looked' }))
}

export async function cancelTasksOfClosedIssues(
  crew: Crew,
  client: TrackerClient,
  tracker: Tracker,
  open: TrackerIssue[],
): Promise<void> {
  const urls = new Set(open.map(({ source }) => source.url))
  for (const { id, source } of openTasks(crew.state).filter(isCancellable)) {
    const kept = crew.state.intake.kept[id]
    const isHere = JSON.stringify(kept?.place) === JSON.stringify(placeOf(tracker))
    // An issue that the crew closed stays closed until its reopened task is synced, so it must not cancel the task.
    const isShownOpen = kept?.shown?.endedAt === null
    if (!source || !isHere || !isShownOpen || urls.has(source.url)) continue
    if ((await client.read(source.id))?.isOpen !== false) continue
    crew.commit((d) => {
      const task = requireTask(d.state, id)
      if (isCancellable(task)) endTask(d, task, 'cancelled', `${referenceTo(source)} has been closed.`, CREW)
    })
  }
}

/** All runs of an issue's task are headless, so no role needs a pane. */
export function launchForIssues(crew: Crew, steps: { role?: string }[]): Promise<void> {
  const roles = enabledRoles(crew.setup).filter(({ name }) => steps.some(({ role }) => role === name))
  const headless = roles.map((role): Role => ({ ...role, context: 'fresh' }))
  return launchFor(crew, headless)
}
