// What `start` asks for: which documents to deliver, and how.

import { BadInput } from '../../system/errors.ts'
import { CREW, USER } from '../../system/senders.ts'
import { wakeRequest } from '../requests/waiting.ts'
import type { Batch } from '../state/batch.ts'
import type { Decision } from '../state/decision.ts'
import { isWithin } from '../state/paths.ts'
import { asksOf, idKey, isOpen } from '../state/select.ts'
import type { State, Task, TaskDefinition } from '../state/state.ts'
import { recentTasks } from '../state/task-archive.ts'
import { obstacleToRework, recordAmendment } from '../tasks/amend.ts'
import { grantToRun, isApproved } from '../tasks/checks.ts'
import { endTask, resumeTask, retryTask } from '../tasks/steering.ts'
import { askAboutClosed, type ClosedIssue } from './closed-issues.ts'

/** The documents that a batch has selected, and their delivery status on its branch. */
export interface SelectedTickets {
  tickets: TaskDefinition[]
  delivered: Set<string>
  /** Done according to the journal but missing from the branch, which was reset or is a different branch. */
  undone: Set<string>
}

const FIELDS = [
  'title',
  'body',
  'tags',
  'needs',
  'scope',
  'priority',
  'flow',
  'role',
  'parent',
  'check',
  'document',
  'rank',
] as const

export function tasksInBatch({ tasks }: State, { paths, ids }: Pick<Batch, 'paths' | 'ids'>): Task[] {
  const wanted = new Set(ids.map(idKey))
  const isSelected = ({ id, document }: Task): boolean =>
    document !== undefined && (wanted.has(idKey(id)) || paths.some((path) => isWithin(document, path)))
  return Object.values(tasks).filter(isSelected)
}

/** The tickets that are still to be delivered, with met needs removed. Throws if any of them could never start. */
export function undeliveredTickets(
  state: State,
  { tickets, delivered, undone }: SelectedTickets,
  target: string,
): TaskDefinition[] {
  const due = tickets
    .filter(({ id }) => !delivered.has(id))
    .map((ticket) => ({ ...ticket, needs: ticket.needs.filter((id) => !delivered.has(id)) }))
  const ids = new Set(due.map(({ id }) => id))
  const taken = new Map(Object.values(state.tasks).map((task) => [idKey(task.id), task]))
  const willBeDelivered = (id: string): boolean => {
    const task = state.tasks[id]
    if (ids.has(id) || !task) return ids.has(id)
    return isOpen(task) ? (task.order?.target ?? target) === target : task.status === 'done' && !undone.has(id)
  }
  const problems: string[] = []
  for (const { id, needs, document } of due) {
    const existing = taken.get(idKey(id))
    if (existing && (existing.id !== id || !existing.document))
      problems.push(`${document}: another task has had the id ${existing.id}. Give this one another.`)
    const begun = existing?.status !== 'done' && existing?.worktree?.status !== 'removed' && existing?.worktree?.target
    if (begun && begun !== target) {
      const name = begun.replace('refs/heads/', '')
      problems.push(`${id} has begun for ${name}. To bring its work here, run \`agentcrew task cancel ${id}\` first.`)
    }
    for (const need of needs.filter((other) => !willBeDelivered(other)))
      problems.push(`${id} needs ${need}, which is neither delivered nor among these. Name it as well.`)
  }
  if (problems.length) throw new BadInput(problems.join('\n'), 'Nothing was started.')
  return due
}

/** The user's `start`. Approves the tickets' current checks, and retries failed, cancelled or stuck tasks. */
export function startBatch(d: Decision, batch: Batch, selected: SelectedTickets, closed: ClosedIssue[] = []): void {
  const due = undeliveredTickets(d.state, selected, batch.order.target)
  d.emit({ type: 'batch.started', batch })
  closeBatchIfPlanning(d)
  for (const ticket of due) {
    const { id } = ticket
    const known = d.state.tasks[id]
    if (known?.status === 'done' && !selected.undone.has(id)) continue
    if (!known) d.emit({ type: 'task.added', task: id, kind: 'work', definition: ticket, by: USER })
    else if (known.status === 'done') d.emit({ type: 'task.redefined', task: id, definition: ticket, anew: true })
    else if (known.runs.every(({ status }) => status === 'complete')) redefine(d, known, ticket)
    const task = d.state.tasks[id] as Task
    const hasNewMode = task.order?.mode !== batch.order.mode
    if (JSON.stringify(task.order) !== JSON.stringify(batch.order))
      d.emit({ type: 'task.ordered', task: id, order: batch.order })
    if (task.check && task.check === ticket.check && !isApproved(task)) {
      d.emit({ type: 'task.steered', task: id, grants: [grantToRun(task.check)] })
      retryIfStuck(d, task, true)
    } else retryIfStuck(d, task, hasNewMode)
  }
  dropDelivered(d, selected)
  askAboutClosed(d, due, closed)
}

/** Adds or updates the tickets that were written or changed since `start`. Their checks are not approved. */
export function updateBatch(d: Decision, batch: Batch, selected: SelectedTickets): void {
  for (const ticket of undeliveredTickets(d.state, selected, batch.order.target)) {
    const known = d.state.tasks[ticket.id]
    if (known?.status === 'waiting' && !known.pinned) redefine(d, known, ticket)
    if (known || batch.closed) continue
    d.emit({ type: 'task.added', task: ticket.id, kind: 'work', definition: ticket, by: CREW })
    d.emit({ type: 'task.ordered', task: ticket.id, order: batch.order })
  }
  dropDelivered(d, selected)
}

export function closeBatchIfPlanning(d: Decision): void {
  const { batch, tasks } = d.state
  const isPlanning = Object.values(tasks).some((task) => task.flow === d.setup.planningFlow && isOpen(task))
  if (batch && !batch.closed && isPlanning) d.emit({ type: 'batch.started', batch: { ...batch, closed: true } })
}

export function endBatchIfIdle(d: Decision): void {
  const isBusy = recentTasks(d.state).some((task) => task.document && isOpen(task))
  if (d.state.batch && !isBusy) d.emit({ type: 'batch.ended' })
}

function redefine(d: Decision, task: Task, ticket: TaskDefinition): void {
  // A need that has been delivered since is no change.
  const open = (needs: string[]): string[] => needs.filter((id) => d.state.tasks[id]?.status !== 'done')
  const [was, now] = [{ ...task, ...task.defined }, ticket].map((fields) =>
    JSON.stringify(FIELDS.map((key) => (key === 'needs' ? open(fields.needs) : (fields[key] ?? '')))),
  )
  if (was === now) return
  const { title, body } = ticket
  const hasNewText = body !== (task.defined?.body ?? task.body)
  if (hasNewText && (task.stage || task.isAmended) && !obstacleToRework(task))
    recordAmendment(d, task, { by: USER, title, body, replaced: true })
  d.emit({ type: 'task.redefined', task: task.id, definition: ticket })
}

/** Never grants an approval. If one may no longer be needed, the step runs again, and asks again if it still is. */
function retryIfStuck(d: Decision, task: Task, mayNeedNoApproval: boolean): void {
  if (task.status === 'failed' || task.status === 'cancelled') retryTask(d, task.id)
  wakeRequest(d, task)
  for (const { id, kind, resume } of asksOf(d.state, task.id)) {
    const isDue =
      ['bound', 'failed', 'blocked', 'workspace', 'forge'].includes(kind) ||
      (kind === 'approval' && mayNeedNoApproval) ||
      (kind === 'unverified' && Boolean(task.check ?? d.setup.commands.test))
    if (!isDue) continue
    d.emit({ type: 'ask.settled', ask: id, task: task.id, answer: 'retry' })
    if (resume) resumeTask(d, task, resume.again)
    else d.emit({ type: 'task.steered', task: task.id, resetBounds: true })
  }
}

/** Ends the unstarted tasks that another clone has delivered, or that the user has ticked off. */
function dropDelivered(d: Decision, { delivered }: SelectedTickets): void {
  for (const id of delivered) {
    const task = d.state.tasks[id]
    if (task?.document && task.status === 'waiting' && !task.pinned)
      endTask(d, task, 'done', 'The branch has it already.')
  }
}
