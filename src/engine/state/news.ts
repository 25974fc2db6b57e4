// What has happened since the user last looked. It is kept in the state, so that `status` reads no history for it.

import { CREW } from '../../system/senders.ts'
import { oneLine, truncate } from '../../system/truncate.ts'
import type { Event, TaskFact } from './events.ts'
import { describeChecks } from './proof.ts'
import { addSpend, NO_SPEND } from './spend.ts'
import type { Outcome, Spend, State, Task } from './state.ts'

export interface Ending extends Pick<Task, 'title' | 'spend' | 'commits' | 'deliverable'> {
  task: string
  seq: number
  at: string
  outcome: Outcome
  /** The proof in a line for a task that is done, and the reason for any other. */
  summary: string
  reservations: { by: string; text: string }[]
  /** The proof's findings, and what was not checked. */
  caveats: string[]
}

export interface Period {
  /** When the user had last looked, if ever. */
  since: number | null
  endings: Ending[]
  /** The endings that no longer fit. */
  omitted: { done: number; other: number }
  spend: Spend
}

export interface News {
  unread: Period
  /** What the user saw when they last looked. */
  read: Period | null
}

/** Past `endings`, uneventful ones go first. The `newest` always stay. */
const KEPT = { endings: 30, newest: 10, notes: 5, characters: 300 }

export function emptyPeriod(since: number | null = null): Period {
  return { since, endings: [], omitted: { done: 0, other: 0 }, spend: NO_SPEND }
}

/** Runs before the event changes its task, since a task that is done loses its reports. */
export function applyToNews({ news, tasks }: State, event: Event, at: number): void {
  const { unread } = news
  if (event.type === 'news.read') {
    const isRead = ({ seq }: Ending): boolean => seq <= event.upTo
    news.read = { ...unread, endings: unread.endings.filter(isRead) }
    news.unread = { ...emptyPeriod(at), endings: unread.endings.filter((ending) => !isRead(ending)) }
  }
  if (event.type !== 'task.ended' && event.type !== 'task.reopened') return
  for (const period of periodsOf(news)) period.endings = period.endings.filter(({ task }) => task !== event.task)
  const task = tasks[event.task] as Task
  if (event.type === 'task.ended' && isNews(task, event)) addEnding(unread, endingOf(task, event))
}

/** A role's last tokens may be counted after its task has ended. */
export function chargeToNews({ news }: State, task: string | null, spend: Spend): void {
  news.unread.spend = addSpend(news.unread.spend, spend)
  for (const ending of periodsOf(news).flatMap(({ endings }) => endings))
    if (ending.task === task) ending.spend = addSpend(ending.spend, spend)
}

function periodsOf({ unread, read }: News): Period[] {
  return read ? [unread, read] : [unread]
}

type End = TaskFact & { type: 'task.ended'; seq: number; at: string }

/** The crew's own tasks are news only if they have failed or landed something. */
function isNews({ kind, commits, draft }: Task, { outcome, by }: End): boolean {
  if (draft) return false
  return kind === 'work' || commits.length > 0 || (outcome === 'failed' && by !== CREW)
}

function addEnding(period: Period, ending: Ending): void {
  const { endings, omitted } = period
  if (endings.push(ending) <= KEPT.endings) return
  const uneventful = endings
    .slice(0, -KEPT.newest)
    .findIndex(({ outcome, reservations }) => outcome === 'done' && !reservations.length)
  const [dropped] = endings.splice(Math.max(0, uneventful), 1)
  omitted[dropped?.outcome === 'done' ? 'done' : 'other'] += 1
}

function endingOf(task: Task, { seq, at, outcome, reason }: End): Ending {
  const { id, title, spend, commits, deliverable, checked, pinned, reports } = task
  const ending = { task: id, title, seq, at, outcome, spend, commits, deliverable, reservations: [], caveats: [] }
  if (outcome !== 'done') return { ...ending, summary: shorten(whyNotDone(task, reason)) }
  const verdicts = pinned?.steps.flatMap(({ name, judge }) => (judge && reports[name]) || []) ?? []
  const judges = [...new Set(verdicts.flatMap(({ by, verdict }) => (verdict === 'pass' ? by : [])))]
  const proof = checked?.proof
  const notChecked = [proof, ...verdicts].flatMap((source) => source?.notChecked ?? [])
  const summary = [
    proof && describeChecks(proof.checks, { before: null, after: proof.tests.after }),
    judges.length ? `Passed by ${judges.join(', ')}.` : commits.length > 0 && 'No judge looked at the change.',
  ]
  const caveats = [
    ...(proof?.findings ?? []).map(({ text }) => text),
    ...notChecked.map((text) => `Not checked: ${text}`),
  ]
  const more = caveats.length > KEPT.notes ? [`And ${caveats.length - KEPT.notes} more.`] : []
  return {
    ...ending,
    summary: summary.filter(Boolean).join(' '),
    reservations: verdicts.flatMap(({ by, reservations = [] }) =>
      reservations.map((text) => ({ by, text: shorten(text) })),
    ),
    caveats: [...caveats.slice(0, KEPT.notes).map(shorten), ...more],
  }
}

/** "The user gave it up" does not say what went wrong. The last report does. */
function whyNotDone({ reports }: Task, reason: string): string {
  const last = Object.values(reports).at(-1)
  if (!last || last.verdict === 'pass' || reason.includes(last.body.slice(0, KEPT.characters))) return reason
  return `${reason} ${last.run}, ${last.verdict}: ${last.body}`
}

function shorten(text: string): string {
  return truncate(oneLine(text), KEPT.characters)
}
