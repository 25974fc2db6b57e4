// Checks and journals the report of a role or a person on a run.
import { BadInput } from '../../system/errors.ts'
import type { Setup } from '../setup/setup.ts'
import type { Decision } from '../state/decision.ts'
import { normalizeText } from '../state/mail-limits.ts'
import type { AcceptedFinding, Evidence } from '../state/proof.ts'
import { activeRuns, heldRun, isAgent, lookUp, requireTask, stepOf } from '../state/select.ts'
import { type Changes, type Report, type Run, type State, type Task, VERDICTS } from '../state/state.ts'
import { criteriaFor, numberRows } from '../tasks/criteria.ts'
import { type ProposedTasks, spawnChildren } from '../tasks/spawn.ts'
import { acceptedBy } from './findings.ts'
import { completeRun, recordChanges } from './runs.ts'

const MAX_RESERVATIONS = { count: 10, characters: 500 }

export interface ReportInput extends ProposedTasks {
  run: string
  body: string
  acceptance?: { met: boolean; evidence: string }[]
  accept?: AcceptedFinding[]
  reservations?: string[]
}

/** The run that `reporter` may report on. Someone outside the crew has no role. */
export function reportableRun(state: State, setup: Setup, id: string, reporter: string | undefined): Run {
  const run = activeRuns(state).find((live) => live.id === id && live.status === 'open')
  if (!run) throw unknownRun(state, id, reporter)
  if (!run.role)
    throw new BadInput(`${id} is an action, and only code gives its verdict.`, 'Run `agentcrew status` to follow it.')
  const allowed = reporter === undefined ? !isAgent(setup, run.role) : reporter === run.role
  if (!allowed) {
    throw new BadInput(
      `${id} is held by ${run.role}, and nobody else can report on it.`,
      `Send ${run.role} a message instead.`,
    )
  }
  return run
}

function unknownRun(state: State, id: string, reporter: string | undefined): BadInput {
  // A task's id may have dots of its own.
  const [, taskId = '', step = '', attempt] = /^(.+)\.([^.]+)\.([^.]+)$/.exec(id) ?? []
  const task = lookUp(state.tasks, taskId)
  const begun = task && Number(attempt) >= 1 && Number(attempt) <= (lookUp(task.attempts, step) ?? 0)
  const queued = task?.runs.some((run) => run.id === id && run.status === 'queued')
  const over = queued ? 'has not been handed out yet' : 'is over: it has been reported or withdrawn'
  const held = reporter && heldRun(state, reporter)
  const candidates = lookUp(state.tasks, id)?.runs.flatMap((run) => (run.status === 'open' ? run.id : [])) ?? []
  const guess = candidates.length ? ` Did you mean ${candidates.join(' or ')}?` : ''
  const successor = task?.runs.find((run) => run.step === step && run.status === 'open')
  const byHand = successor
    ? `Read the assignment of ${successor.id}, and report on that.`
    : 'Run `agentcrew status` to see the open runs.'
  const next = held ? `You hold ${held.id}.` : 'You hold no run. Do nothing more, and end your turn.'
  return new BadInput(begun ? `The run ${id} ${over}.` : `There is no run ${id}.${guess}`, reporter ? next : byHand)
}

/** Validates a report against its run, and returns the text of its artifact. */
export function reportText(task: Task, run: Run, input: ReportInput): string {
  const { verdict, body, acceptance = [] } = input
  if (!VERDICTS.some((known) => known === verdict)) {
    throw new BadInput(`There is no verdict ${verdict}.`, `Report again with one of ${VERDICTS.join(', ')}.`)
  }
  const criteria = criteriaFor(task)
  const rows = acceptance.slice(0, criteria.length)
  const reasons = [body, ...rows.flatMap(({ met, evidence }) => (met ? [] : evidence))]
  if (verdict === 'fail' && !reasons.some((reason) => /[\p{L}\p{N}]/u.test(reason))) {
    throw new BadInput(
      'A `fail` needs a reason, or nobody can tell what to change.',
      'Report again, and say what is wrong in the body (on the command line, with --body-file).',
    )
  }
  if (verdict === 'pass' && stepOf(task, run.step).defines && !body.trim()) {
    throw new BadInput("This report's body becomes the task's own, so it cannot be empty.")
  }
  const required = stepOf(task, run.step).judge && verdict === 'pass'
  const filled = acceptance.length === criteria.length && acceptance.every((row) => row.evidence.trim())
  if (criteria.length && required && !filled) {
    throw new BadInput(
      `A pass needs \`acceptance\`: for each of these rows, in order, whether it is met and the evidence (on the command line, one --met for each).\n${numberRows(criteria)}`,
    )
  }
  if (verdict === 'pass' && rows.some((row) => !row.met)) {
    throw new BadInput('A task with an unmet acceptance row cannot pass.', 'Report `fail`, and say what is missing.')
  }
  const table = rows.map(({ met, evidence }, index) => `- [${met ? 'x' : ' '}] ${criteria[index]}\n  ${evidence}`)
  const { accepted = [], reservations = [] } = judgementOf(task, run, input)
  const sections = Object.entries({
    'Accepted findings': accepted.map(({ id, reason }) => `- ${id}: ${reason}`),
    Reservations: reservations.map((text) => `- ${text}`),
    Acceptance: table,
  }).flatMap(([heading, lines]) => (lines.length ? `## ${heading}\n${lines.join('\n')}` : []))
  return normalizeText('report', [body, ...sections].join('\n\n'))
}

function judgementOf(task: Task, run: Run, input: ReportInput): Pick<Report, 'accepted' | 'reservations'> {
  if (input.verdict !== 'pass' || !stepOf(task, run.step).judge) return {}
  const accepted = acceptedBy(task, run, input.accept)
  const reservations = input.reservations?.map((text) => text.trim().replace(/\s+/g, ' ')).filter(Boolean) ?? []
  const { count, characters } = MAX_RESERVATIONS
  if (reservations.length > count || reservations.some(({ length }) => length > characters)) {
    throw new BadInput(
      `Give at most ${count} reservations of at most ${characters} characters.`,
      'Put the rest in the body.',
    )
  }
  return { ...(accepted.length && { accepted }), ...(reservations.length && { reservations }) }
}

/** Records a role's or a person's report, with the task's changes if the run may have altered them. */
export function report(
  d: Decision,
  input: ReportInput,
  reporter: string | undefined,
  changes?: Changes,
  evidence?: Evidence,
): void {
  const run = reportableRun(d.state, d.setup, input.run, reporter)
  const task = requireTask(d.state, run.task)
  const text = reportText(task, run, input)
  const rows = criteriaFor(task).flatMap((criterion, index) => {
    const row = input.acceptance?.[index]
    return row ? { criterion, met: row.met, evidence: row.evidence } : []
  })
  // Before a judge's own edits make this another change.
  const judgement = judgementOf(task, run, input)
  if (changes) recordChanges(d, task, changes)
  if (input.verdict === 'pass' && stepOf(task, run.step).defines) {
    d.emit({ type: 'task.rewritten', task: task.id, body: normalizeText('report', input.body) })
  }
  const spawned = spawnChildren(d, task, run, input).map((line) => `- ${line}`)
  const body = spawned.length ? `${text}\n\n## Tasks\n${spawned.join('\n')}`.trim() : text
  completeRun(d, run, {
    verdict: input.verdict as Report['verdict'],
    body,
    acceptance: rows.length ? rows : undefined,
    ...judgement,
    ...evidence,
  })
}
