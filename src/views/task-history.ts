// A task's full history, derived from the journal.

import { withLiveUsage } from '../activity/live-usage.ts'
import type { Event } from '../engine/state/events.ts'
import type { RecordedCommand } from '../engine/state/proof.ts'
import type { Refusal } from '../engine/state/refusals.ts'
import { describeOutcome, outcomeOf } from '../engine/state/run-outcome.ts'
import { requireTask } from '../engine/state/select.ts'
import type { TaskDefinition } from '../engine/state/state.ts'
import { definitionIn } from '../engine/tasks/history.ts'
import { shortName } from '../git/history.ts'
import { artifactFile } from '../inbox/paths.ts'
import { type ProofView, proofIn } from '../pipeline/proof/summary.ts'
import type { Crew } from '../runtime/crew.ts'
import { describeUsage, type Usage, usageOf } from '../runtime/usage.ts'
import { indented } from '../system/format.ts'
import { describeProgress, type TaskView, taskView } from './tasks.ts'

export interface Moment {
  at: string
  type: Event['type']
  text: string
  /** The path of a report's file. `body` is the text that belongs to this entry. */
  artifact?: string
  body?: string
  /** For a judge's report: what code has recorded of its run. */
  commands?: RecordedCommand[]
  omitted_commands?: number
  screenshots?: string[]
}

export type TaskHistory = TaskDefinition &
  TaskView & { proof: ProofView | null; cost: Usage; refusals: Refusal[]; history: Moment[] }

export function taskHistoryOf(
  crew: Crew,
  id: string,
  events = crew.journal.eventsOf(requireTask(crew.state, id)),
): TaskHistory {
  const view = taskView(crew, id)
  const history = events.flatMap((event) => {
    const description = describeEvent(event)
    return description ? { at: event.at, type: event.type, ...description } : []
  })
  const { spend, refusals = [] } = requireTask(withLiveUsage(crew).state, view.id)
  return { ...definitionIn(events), ...view, proof: proofIn(events), cost: usageOf(spend), refusals, history }
}

export function describeEvent(event: Event): Omit<Moment, 'at' | 'type'> | undefined {
  switch (event.type) {
    case 'task.added':
      return { text: `added by ${event.by}` }
    case 'task.amended':
      return { text: `amended by ${event.by}`, body: describeAmendment(event) }
    case 'task.routed':
      return { text: `routed to ${event.role}, for ${event.why}` }
    case 'task.moved':
      return event.bouncedBy ? { text: `sent back to ${event.stage}` } : undefined
    case 'run.dispatched':
      return event.role ? { text: `${event.run} given to ${event.role}` } : undefined
    case 'run.resent':
      return { text: `${event.run} given to ${event.role} again, after a ${event.why}` }
    case 'run.reminded':
      return { text: `${event.role} reminded to report` }
    case 'role.halted':
      return { text: `the turn of ${event.role} was ended, because ${event.why}` }
    case 'run.withdrawn':
      return { text: `${event.run} withdrawn: ${event.why}` }
    case 'run.complete':
      return {
        text: `${event.run}: ${describeOutcome(outcomeOf(event))}`,
        artifact: artifactFile(event.task, event.artifact),
        body: event.body,
        commands: event.commands,
        omitted_commands: event.omittedCommands,
        screenshots: event.screenshots,
      }
    case 'ask.raised':
      // An ask about a step quotes that step's report, which is in the history already.
      return headed(`${event.ask} (${event.kind}): ${event.resume ? event.text.split('\n')[0] : event.text}`)
    case 'ask.settled':
      if (event.lapsed) return { text: `${event.ask} lapsed with no answer` }
      return event.answer ? headed(`${event.ask} answered: ${event.answer}`) : undefined
    case 'task.steered':
      return event.guidance ? { text: 'guidance from the user', body: event.guidance } : undefined
    case 'task.yielded':
      return { text: `deliverable written to ${event.deliverable}` }
    case 'task.ended':
      return headed(event.outcome === 'done' ? 'done' : `${event.outcome}. ${event.reason}`)
    case 'task.undone':
      return { text: `undone by ${event.by}` }
    case 'task.redone':
      return { text: 'brought back' }
    case 'task.reopened':
      return { text: 'opened again' }
    case 'task.shelved': {
      const body = event.left.length ? `Left in the checkout: ${event.left.join(', ')}` : undefined
      return event.ref || body
        ? { text: event.ref ? `changes saved as ${event.ref}` : 'no changes to save', body }
        : undefined
    }
    case 'worktree.placed':
      return { text: `works on ${shortName(event.branch)}${event.path && `, in ${event.path}`}` }
    case 'worktree.rebased':
      return { text: `rebased onto ${event.base.slice(0, 7)}` }
    case 'worktree.swept':
      return { text: `files that were no part of it saved as ${event.ref}`, body: event.paths.join(', ') }
    case 'request.pushed':
      return { text: `pushed as ${event.head.slice(0, 7)}` }
    case 'request.opened':
      return { text: `offered in ${event.url}` }
    case 'request.waiting':
      return { text: `waits for ${event.wait.what}` }
    case 'task.restored':
      return { text: 'changes brought back' }
    default:
      return undefined
  }
}

/** Splits a text into its first line and the rest. */
function headed(whole: string): Pick<Moment, 'text' | 'body'> {
  const [text = '', ...rest] = whole.split('\n')
  return { text, body: rest.join('\n').replace(/^\n+/, '') || undefined }
}

function describeAmendment({ note, replaced, added, withdrawn, voided }: Event & { type: 'task.amended' }): string {
  const lines = [
    replaced && 'The text was replaced.',
    note,
    ...added.map((row) => `Added: ${row}`),
    ...withdrawn.map((row) => `Withdrawn: ${row}`),
    voided.length > 0 && `The reports of ${voided.join(', ')} no longer count.`,
  ]
  return lines.filter(Boolean).join('\n')
}

const REFUSERS: Record<Refusal['by'], string> = { sandbox: 'by the sandbox', user: 'by you', timeout: 'with no answer' }

function describeRefusals(refusals: Refusal[]): string {
  const lines = refusals.map(
    ({ what, by, run, role }) => `- ${what} (${[run ?? role, REFUSERS[by]].filter(Boolean).join(', ')})`,
  )
  return lines.length ? ['Refused:', ...lines].join('\n') : ''
}

function describeEvidence({ commands, omitted_commands: omitted, screenshots = [] }: Partial<Moment>): string[] {
  const describeCommand = ({ command, output, failed }: RecordedCommand): string[] => [
    `$ ${command.replaceAll('\n', '\n> ')}${failed ? '  (failed)' : ''}`,
    indented(output, '  '),
  ]
  return [
    ...(commands ? [commands.length ? 'It ran:' : 'It ran nothing.', ...commands.flatMap(describeCommand)] : []),
    ...(omitted ? [`${omitted} more, from the middle of the run, were not kept.`] : []),
    ...screenshots.map((path) => `Screenshot: ${path}`),
  ]
}

export function describeTaskHistory(task: TaskHistory): string {
  const { id, title, flow, domain, cards = {}, tags, needs, scope, deliverable, body, cost, history } = task
  const titles = Object.entries(cards).map(([role, card]) => `${card.title} (${role})`)
  const facts = Object.entries({ flow, domain, cards: titles, tags, needs, scope, deliverable }).map(([key, value]) => [
    key,
    [value].flat().join(', '),
  ])
  const moment = ({ at, text, artifact, body, ...evidence }: Moment): string => {
    const details = [body, describeEvidence(evidence).filter(Boolean).join('\n')].filter(Boolean).join('\n\n')
    return `${new Date(at).toLocaleString('sv')}  ${text}${artifact ? `  ${artifact}` : ''}${details && `\n${indented(details)}`}`
  }
  const head = [
    `${id}: ${title}`,
    describeProgress(task),
    ...facts.flatMap(([key, value]) => (value ? `${key}: ${value}` : [])),
  ]
  return [
    [...head, `cost: ${describeUsage(cost)}`].join('\n'),
    task.proof &&
      [
        'Proof:',
        ...task.proof.summary.map((line) => `- ${line}`),
        ...task.proof.judges.flatMap(({ screenshots }) => screenshots.map((path) => `  ${path}`)),
      ].join('\n'),
    body,
    describeRefusals(task.refusals),
    history.map(moment).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n')
}
