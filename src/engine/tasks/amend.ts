// Changing what a task asks for after it has been added.
import { BadInput } from '../../system/errors.ts'
import { USER } from '../../system/senders.ts'
import { HUMAN, type Step } from '../setup/flow.ts'
import type { Setup } from '../setup/setup.ts'
import type { Decision } from '../state/decision.ts'
import type { Event } from '../state/events.ts'
import { normalizeText } from '../state/mail-limits.ts'
import { isMerging } from '../state/request.ts'
import { asksOf, requireTask, stepApplies } from '../state/select.ts'
import type { Task } from '../state/state.ts'
import { answerChildrenAsk } from './children.ts'
import { criteriaFor, criteriaOf, editRows, findRow } from './criteria.ts'
import { resumeTask } from './steering.ts'
import { MAX_DOCUMENT_BYTES, MAX_TASKS_WITHOUT_USER, mayAddTask, normalizeTitle } from './tasks.ts'

export interface Amendment {
  /** Words to add to the text. They override what it says already. */
  text?: string
  /** Replaces the whole text, with its rows and earlier amendments. */
  body?: string
  title?: string
  add_rows?: string[]
  /** Each is a row's number, or words that only that row has. */
  drop_rows?: string[]
}

type NewText = Pick<Event & { type: 'task.amended' }, 'by' | 'title' | 'body' | 'note' | 'replaced'>

/** The approvals that the user gave to the change as an answer to the old text. */
const APPROVALS = /^(landing:|merge:|finding:|empty$)/

/** Returns false if the task reads like that already, so that repeating an amendment restarts nothing. */
export function amendTask(d: Decision, id: string, amendment: Amendment, by: string): boolean {
  const task = requireTask(d.state, id)
  const obstacle = obstacleToRework(task) ?? obstacleToAmendment(d, task, amendment, by)
  if (obstacle) throw obstacle
  const note = normalizeText('amendment', amendment.text ?? '')
  const body = amendedBody(task, amendment, note)
  const title = amendment.title === undefined ? task.title : normalizeTitle(amendment.title)
  if (body === task.body && title === task.title) return false
  const replaced = amendment.body !== undefined || undefined
  recordAmendment(d, task, { by, title, body, note: note || undefined, replaced })
  return true
}

/** Gives the task its new text, voids what was reported and approved for the old one, and starts the work over. */
export function recordAmendment(d: Decision, task: Task, text: NewText): void {
  const [before, after] = [criteriaFor(task), criteriaFor({ ...task, body: text.body })]
  const stage = restartStage(d.setup, task)
  d.emit({
    type: 'task.amended',
    task: task.id,
    ...text,
    added: after.filter((row) => !before.includes(row)),
    withdrawn: before.filter((row) => !after.includes(row)),
    voided: stepsToRepeat(task, stage),
    revoked: task.grants.filter((grant) => APPROVALS.test(grant)),
  })
  restart(d, task, stage, 'the task has been amended')
}

/** Sends a task back to its builder with `guidance`, wherever it is. Its checks and judges then follow again. */
export function sendBack(d: Decision, task: Task, guidance: string): void {
  d.emit({ type: 'task.steered', task: task.id, guidance })
  restart(d, task, restartStage(d.setup, task), 'the user has commented on the change')
}

/** Why no role can work on the task again, if none can. */
export function obstacleToRework(task: Task): BadInput | undefined {
  const { id, status, commits, kind } = task
  const followUp = `Add a task for the rest${commits.length ? `, or run \`agentcrew task undo ${id}\`` : ''}.`
  if (commits.length || status === 'done')
    return new BadInput(`${id} ${commits.length ? 'has landed' : 'is done'}, so it is too late to amend it.`, followUp)
  if (task.landing || task.isFinished || isMerging(task))
    return new BadInput(`${id} is being delivered right now, so it is too late to amend it.`, followUp)
  if (task.undoes) return new BadInput(`${id} is an undo, on which no role works.`, followUp)
  if (kind === 'run')
    return new BadInput(
      `${id} is a single run, whose prompt is fixed.`,
      'End it with `agentcrew runs kill`, and start another.',
    )
  return undefined
}

function obstacleToAmendment(d: Decision, task: Task, amendment: Amendment, by: string): BadInput | undefined {
  const { text = '', body, title, add_rows: add = [], drop_rows: drop = [] } = amendment
  if (!text.trim() && body === undefined && title === undefined && !add.length && !drop.length)
    return new BadInput('The amendment is empty.', 'Say what should change, or give a new text or rows.')
  if (body?.trim() === '') return new BadInput('The new text is empty.', 'It replaces the whole text of the task.')
  if (task.document && title !== undefined && title !== task.title)
    return new BadInput(`${task.id} takes its title from ${task.document}.`, 'Change it there.')
  if (by === USER) return undefined
  // An amendment has the user's authority, which text from an issue must not gain by way of a role.
  if (task.untrusted)
    return new BadInput(
      `${task.id} comes from an issue, so only the user can amend it.`,
      `They can run \`agentcrew task amend ${task.id}\`.`,
    )
  if (mayAddTask(d.state, by)) return undefined
  return new BadInput(
    `Not amended: you have added or amended ${MAX_TASKS_WITHOUT_USER} tasks since the user last spoke to you.`,
    'End your turn.',
  )
}

function amendedBody(task: Task, amendment: Amendment, note: string): string {
  const limit = task.document ? MAX_DOCUMENT_BYTES : undefined
  const text = withRowsChanged({ ...task, body: normalizeText('body', amendment.body ?? task.body, limit) }, amendment)
  const section = note && `## Amendment\n\n${note}`
  return normalizeText('amended text', text.endsWith(section) ? text : `${text}\n\n${section}`, limit)
}

function withRowsChanged(task: Task, { add_rows: wanted = [], drop_rows: unwanted = [] }: Amendment): string {
  if (!wanted.length && !unwanted.length) return task.body
  const rows = criteriaFor(task)
  const drop = unwanted.map((typed) => findRow(rows, typed))
  const kept = rows.filter((_, index) => !drop.includes(index))
  const add = [...new Set(wanted.map(rowText))].filter((row) => !kept.includes(row))
  // Rows that a step's report has set become the task's own, since any row of its own replaces all of those.
  const body = criteriaOf(task.body).length
    ? editRows(task.body, drop, add)
    : editRows(task.body, [], [...kept, ...add])
  if (criteriaFor({ ...task, body }).length === kept.length + add.length) return body
  if (!kept.length && !add.length) throw new BadInput(`${task.id} needs at least one row.`, 'Add one in their place.')
  throw new BadInput(`The rows of ${task.id} cannot be changed in its text as it is.`, 'Give the whole new text.')
}

function rowText(typed: string): string {
  const row = typed
    .replace(/^\s*([-*+]\s+)?\[[ xX]?\]/, '')
    .replace(/\s+/g, ' ')
    .trim()
  if (!row) throw new BadInput('A row to add is empty.')
  return row
}

/** The earliest stage to which a check or a judge sends work back, unless the task has not come that far. */
function restartStage(setup: Setup, task: Task): string | null {
  const steps = task.pinned?.steps.filter((step) => step.stage === task.stage || stepApplies(setup, task, step)) ?? []
  const at = steps.findIndex(({ stage }) => stage === task.stage)
  // Files that a builder has not reported yet would be taken for the work of an earlier role.
  if (at < 0 || (task.hasUnreported && !isGate(steps[at] as Step))) return task.stage
  const targets = steps.filter(isGate).flatMap((gate) => {
    // A step that defines the task would write over the amendment.
    const builders = steps.slice(0, steps.indexOf(gate)).filter((step) => !isGate(step) && !step.defines)
    return builders.find(({ stage }) => stage === gate.onFail?.goto) ?? builders.at(-1) ?? gate
  })
  return steps.slice(0, at).find((step) => targets.includes(step))?.stage ?? task.stage
}

function isGate({ action, judge, role, writes, output }: Step): boolean {
  return Boolean(action) || judge || (role === HUMAN && !writes && !output)
}

/** The steps whose reports answer the old text. What a check has found is about the code, and still holds. */
function stepsToRepeat(task: Task, stage: string | null): string[] {
  const steps = task.pinned?.steps ?? []
  const from = task.spawned ? steps.length : steps.findIndex((step) => step.stage === stage)
  return steps.flatMap(({ name, role, judge }, index) =>
    task.reports[name] && role && (judge || index >= from) ? name : [],
  )
}

function restart(d: Decision, task: Task, stage: string | null, why: string): void {
  const [drafts] = asksOf(d.state, task.id, 'drafts')
  d.drop((ask) => ask.task === task.id && (Boolean(ask.resume) || ask === drafts))
  if (drafts) answerChildrenAsk(d, task, drafts, `Draft the tasks again: ${why}.`)
  // Repeating the step that has started its children would start them twice.
  else if (stage && !task.spawned) resumeTask(d, task, stage, undefined, why)
}
