// The result of a batch: what has landed, what has not and why, and what the user should do next.

import { quote } from 'shell-quote'
import type { Batch } from '../engine/state/batch.ts'
import { isOpen, isPaused } from '../engine/state/select.ts'
import type { Task } from '../engine/state/state.ts'
import { criteriaOf } from '../engine/tasks/criteria.ts'
import { pushCommand, shortName } from '../git/history.ts'
import type { Crew } from '../runtime/crew.ts'
import { indented, table } from '../system/format.ts'
import type { BatchDocuments } from '../tickets/batch.ts'
import type { Increment } from '../tickets/documents/checklists/increments.ts'
import type { Ticket } from '../tickets/documents/tickets.ts'
import { describeAsks } from './describe-status.ts'
import { type AskView, askViews } from './status.ts'
import { describeProgress, type TaskView, taskView } from './tasks.ts'

export type SmokeTest = Omit<Increment, 'tasks'>

export interface DeliveryView {
  branch: string
  /** The tickets that this batch landed, in order. `delivered_before` has those that had landed earlier. */
  landed: { id: string; title: string; commits: string[]; requests: string[] }[]
  delivered_before: string[]
  /** `paused` tasks have gone as far as `--until` allows. */
  open: (TaskView & { why: string; paused: boolean })[]
  asks: AskView[]
  smoke_test: SmokeTest[]
  publish: string | null
}

/** `before` are the ids that were delivered when the run began. */
export async function deliveryOf(
  crew: Crew,
  { order }: Batch,
  found: BatchDocuments,
  tasks: Task[],
  before: string[],
): Promise<DeliveryView> {
  const { state } = crew
  const asks = askViews(state).filter(({ task }) => !task || tasks.some(({ id }) => id === task))
  const landed = tasks
    .filter(({ id, status }) => status === 'done' && !before.includes(id))
    .sort((a, b) => a.since - b.since)
  const isHeldBack = (task: Task): boolean =>
    isPaused(task) ||
    (isOpen(task) && order.until !== null && task.needs.some((id) => state.tasks[id]?.status !== 'done'))
  const open = tasks
    .filter(({ id, status }) => status !== 'done' && !found.delivered.has(id))
    .map((task) => ({ ...taskView(crew, task.id), why: whyNotLanded(crew, task, asks), paused: isHeldBack(task) }))
  const hasUnpushed = landed.some(({ commits, merged = [] }) => commits.length > merged.length)
  return {
    branch: shortName(order.target),
    landed: landed.map(({ id, title, commits, merged = [] }) => ({ id, title, commits, requests: merged })),
    delivered_before: before,
    open,
    asks,
    smoke_test: [...completedIncrements(found, landed), ...smokeTestOf(completedPlans(crew, found, landed))],
    publish: hasUnpushed ? quote(await pushCommand(crew.root, order.target)) : null,
  }
}

function whyNotLanded(crew: Crew, task: Task, asks: AskView[]): string {
  const ask = asks.find((open) => open.task === task.id)
  if (ask?.kind === 'merge' && task.request?.wait) return `waits for ${task.request.wait.what}: see ${ask.id}`
  if (ask) return `needs you ${task.stage ? `at ${task.stage}` : 'before it begins'}: see ${ask.id}`
  if (isPaused(task)) return `stopped after ${task.order?.until}: see \`agentcrew try ${task.id}\``
  if (task.status === 'skipped')
    return `skipped, as it needs ${task.needs.filter((id) => crew.state.tasks[id]?.status !== 'done').join(', ')}`
  const kept =
    task.worktree && Object.keys(task.changes).length ? `; its work is on ${shortName(task.worktree.branch)}` : ''
  return describeProgress(taskView(crew, task.id)) + kept
}

function completedIncrements({ tree, delivered }: BatchDocuments, landed: Task[]): SmokeTest[] {
  return tree.increments.flatMap(({ tasks, ...test }) =>
    tasks.every((id) => delivered.has(id)) && landed.some(({ id }) => tasks.includes(id)) ? test : [],
  )
}

/** Returns the tickets of each plan that `landed` completed. Tickets from no known plan count as one plan. */
function completedPlans(crew: Crew, { tree, delivered }: BatchDocuments, landed: Task[]): Ticket[] {
  const plans = new Map<string, string>()
  for (const { events } of landed.length ? crew.journal.entries() : []) {
    for (const event of events) {
      if (event.type !== 'changes.recorded' || crew.state.tasks[event.task]?.flow !== crew.setup.planningFlow) continue
      for (const path of Object.keys(event.changes)) plans.set(path, event.task)
    }
  }
  const planOf = ({ document = '' }: Pick<Task, 'document'>): string | undefined => plans.get(document)
  const touched = new Set(landed.map(planOf))
  const unfinished = new Set(tree.tickets.filter(({ id }) => !delivered.has(id)).map(planOf))
  return tree.tickets.filter((ticket) => touched.has(planOf(ticket)) && !unfinished.has(planOf(ticket)))
}

export function smokeTestOf(tickets: Ticket[]): SmokeTest[] {
  return tickets.map(({ id, title, body }) => ({ id, title, rows: criteriaOf(body) })).filter(({ rows }) => rows.length)
}

export function describeSmokeTest(tests: SmokeTest[]): string {
  const lists = tests.map(({ id, title, rows }) =>
    [`${id}: ${title}`, ...rows.map((row) => `  - [ ] ${row}`)].join('\n'),
  )
  return tests.length ? `A smoke test of the finished product, for you:\n${indented(lists.join('\n'), '  ')}` : ''
}

export function describeDelivery(view: DeliveryView): string {
  const { branch, landed, delivered_before: before, open, asks, publish } = view
  const rows = landed.map(({ id, title, commits, requests }) => [
    id,
    commits.map((commit) => commit.slice(0, 7)).join(' ') || 'no commit',
    title,
    ...requests,
  ])
  const reasons = open.map(({ id, why }) => [id, why])
  return [
    landed.length ? `Landed on ${branch}\n${table(rows, '  ')}` : open.length > 0 && 'Nothing has landed.',
    before.length > 0 &&
      `${landed.length || open.length ? '' : 'There is nothing to do. '}${branch} had ${before.length} of them already.`,
    open.length > 0 && `Not landed\n${table(reasons, '  ')}`,
    asks.length > 0 && `Needs you\n${indented(describeAsks(asks), '  ')}`,
    open.length > 0 &&
      (asks.some(({ kind }) => kind === 'merge')
        ? 'The crew watches the requests, and goes on once they are merged. `agentcrew start` follows that.'
        : '`agentcrew start` takes up what is left.'),
    describeSmokeTest(view.smoke_test),
    publish &&
      `${landed.some(({ requests }) => requests.length) ? 'What has no request was not' : 'Nothing was'} pushed. To publish it: ${publish}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}
