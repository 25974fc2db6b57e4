// What has happened since the user last looked. `status`, the dashboard and the lead's greeting all show this.
import type { Decision } from '../engine/state/decision.ts'
import type { Ending } from '../engine/state/news.ts'
import type { Outcome, State } from '../engine/state/state.ts'
import { formatCost, type Usage, usageOf } from '../runtime/usage.ts'
import { elapsed, indented, pluralize } from '../system/format.ts'

/** While nothing new has happened, what the user has read stays on show for this long. */
const REPEAT_MS = 60 * 60_000

export interface EndingView extends Pick<Ending, 'title' | 'summary' | 'reservations' | 'caveats' | 'commits'> {
  id: string
  outcome: Outcome
  ended: string
  deliverable: string | null
  cost: Usage
}

export interface NewsView {
  /** When the user had last looked before this, if ever. */
  since: string | null
  /** The event that the newest item comes from. */
  seq: number
  /** The user has seen all of this, and nothing has ended since. */
  read: boolean
  /** The counts include the tasks that are too many to be listed. */
  done: number
  not_done: number
  /** Those that are done come first. */
  tasks: EndingView[]
  /** All that the crew has used in that time. */
  cost: Usage
}

export function newsOf({ news: { unread, read } }: State): NewsView | null {
  const isRead = !unread.endings.length
  const period = isRead ? read : unread
  if (!period?.endings.length || (isRead && Date.now() - (unread.since ?? 0) > REPEAT_MS)) return null
  const { since, endings, omitted, spend } = period
  const done = endings.filter(({ outcome }) => outcome === 'done')
  const others = endings.filter(({ outcome }) => outcome !== 'done')
  return {
    since: since === null ? null : new Date(since).toISOString(),
    seq: Math.max(...endings.map(({ seq }) => seq)),
    read: isRead,
    done: done.length + omitted.done,
    not_done: others.length + omitted.other,
    tasks: [...done, ...others].map(({ task: id, seq: _, at: ended, spend, deliverable = null, ...ending }) => {
      return { id, ...ending, ended, deliverable, cost: usageOf(spend) }
    }),
    cost: usageOf(spend),
  }
}

/** Only for what a person has seen. `upTo` is the `seq` of that, so whatever has ended since stays unread. */
export function markNewsRead(d: Decision, upTo: number): void {
  if (d.state.news.unread.endings.some(({ seq }) => seq <= upTo)) d.emit({ type: 'news.read', upTo })
}

export function summarizeNews({ done, not_done: notDone, cost }: NewsView): string {
  const spent = cost.tokens > 0 && `${formatCost(cost)} used`
  return `${[`${pluralize(done, 'task')} done`, notDone > 0 && `${notDone} not`, spent].filter(Boolean).join(', ')}.`
}

export function describeEnding({ outcome, commits, deliverable }: EndingView): string {
  const landed = commits.length > 0 && `landed as ${commits.map((commit) => commit.slice(0, 7)).join(', ')}`
  if (outcome !== 'done') return landed ? `${landed}, then ${outcome}` : outcome
  return landed || (deliverable ? `wrote ${deliverable}` : 'done with no commit')
}

export function endingNotes({ reservations, caveats }: EndingView): string[] {
  return [...reservations.map(({ by, text }) => `Reservation of ${by}: ${text}`), ...caveats]
}

export function countOmitted({ done, not_done: notDone, tasks }: NewsView): number {
  return done + notDone - tasks.length
}

export function describeHeadline(news: NewsView): string {
  if (news.read) return `Nothing new. When you last looked: ${summarizeNews(news)}`
  return `Since you last looked${news.since ? `, ${elapsed(news.since)} ago` : ''}: ${summarizeNews(news)}`
}

export function describeNews(news: NewsView): string {
  const describe = (task: EndingView): string => {
    const { id, title, summary, cost } = task
    const head = `${id} ${describeEnding(task)}: ${title}${cost.tokens ? ` (${formatCost(cost)})` : ''}`
    return [head, ...[summary, ...endingNotes(task)].filter(Boolean).map((line) => indented(line, '  '))].join('\n')
  }
  const omitted = countOmitted(news)
  const more = omitted ? [`And ${omitted} earlier, which \`agentcrew task list\` has.`] : []
  return `${describeHeadline(news)}\n${indented([...news.tasks.map(describe), ...more].join('\n'), '  ')}`
}
