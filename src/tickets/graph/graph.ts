// The dependency graph of tickets: waves, the critical path and the useful number of lanes.

import { isStopped } from '../../engine/runs/stopped.ts'
import type { CrewContext } from '../../engine/state/decision.ts'
import { idKey, openTasks, type TaskState, taskState } from '../../engine/state/select.ts'
import type { State } from '../../engine/state/state.ts'
import { criticalPath, usefulLaneCount, wavesOf } from '../../engine/tasks/graph.ts'
import { pluralize, table } from '../../system/format.ts'
import { truncate } from '../../system/truncate.ts'
import type { Ticket } from '../documents/tickets.ts'

export type TicketState = TaskState | 'stopped'

/** Keyed by id. A ticket that is absent has not been started, and counts as waiting. */
export type TicketStates = ReadonlyMap<string, TicketState>

export interface TicketView extends Pick<Ticket, 'id' | 'title' | 'needs' | 'document'> {
  state: TicketState
  /** Counted from 1. */
  wave: number
}

export interface GraphView {
  waves: string[][]
  /** `critical_path` and `lanes` only consider tickets that are not done. */
  critical_path: string[]
  lanes: number
  /** Sorted by wave. */
  tickets: TicketView[]
}

/** In the order in which the states are counted. */
export const STATE_SYMBOLS: Record<TicketState, string> = {
  done: '✓',
  running: '●',
  stopped: '‖',
  'needs-you': '!',
  failed: '✕',
  skipped: '»',
  cancelled: '–',
  waiting: '○',
  draft: '○',
}
const MAX_TITLE_SHOWN = 60

/** `delivered` are the ids in the ledger, which includes work from other clones. */
export function statesOf(tickets: Ticket[], state: State, delivered: Set<string>): TicketStates {
  const started = Object.values(state.tasks).filter(({ document }) => document)
  const states = new Map(started.map((task) => [idKey(task.id), taskState(state, task)]))
  for (const id of delivered) states.set(idKey(id), 'done')
  return new Map(tickets.map(({ id }) => [id, states.get(idKey(id)) ?? 'waiting']))
}

/** For people to read. In JSON such a ticket is `running`, as its task is. */
export function withStopped(states: TicketStates, world: CrewContext): TicketStates {
  const stopped = new Set(openTasks(world.state).flatMap((task) => (isStopped(world, task) ? idKey(task.id) : [])))
  return new Map(
    [...states].map(([id, state]) => [id, state === 'running' && stopped.has(idKey(id)) ? 'stopped' : state]),
  )
}

/** Returns `chosen` plus their unfinished needs among `tickets`, transitively. */
export function withUnmetNeeds(chosen: Ticket[], tickets: Ticket[], states: TicketStates): Ticket[] {
  const needsOf = new Map(tickets.map(({ id, needs }) => [id, states.get(id) === 'done' ? [] : needs]))
  const ids = new Set(chosen.map(({ id }) => id))
  for (const id of ids) for (const need of needsOf.get(id) ?? []) if (states.get(need) !== 'done') ids.add(need)
  return tickets.filter(({ id }) => ids.has(id))
}

export function graphView(tickets: Ticket[], states: TicketStates): GraphView {
  const waves = wavesOf(tickets)
  const numbers = new Map(waves.flatMap((wave, index) => wave.map((id) => [id, index + 1] as const)))
  const left = tickets.filter(({ id }) => states.get(id) !== 'done')
  const views = tickets.map(({ id, title, needs, document }) => {
    return { id, title, state: states.get(id) ?? 'waiting', wave: numbers.get(id) ?? 0, needs, document }
  })
  return {
    waves,
    critical_path: criticalPath(left),
    lanes: usefulLaneCount(left),
    tickets: views.sort((a, b) => a.wave - b.wave),
  }
}

export function countByState({ tickets }: GraphView): { state: TicketState; count: number }[] {
  const states = Object.keys(STATE_SYMBOLS) as TicketState[]
  const counts = states.map((state) => ({ state, count: tickets.filter((each) => each.state === state).length }))
  return counts.filter(({ count }) => count > 0)
}

/** `added` is the number of tickets shown only because the selected ones need them. */
export function describeGraph(view: GraphView, added = 0): string {
  const { tickets, waves, critical_path: path, lanes } = view
  const rows = tickets.map(({ id, state, title, needs, wave }, index) => [
    tickets[index - 1]?.wave === wave ? '' : `Wave ${wave}`,
    id,
    state,
    truncate(title, MAX_TITLE_SHOWN),
    needs.length ? `needs ${needs.join(', ')}` : '',
  ])
  const states = countByState(view).map(({ state, count }) => `${count} ${state}`)
  const ofRest = tickets.some(({ state }) => state === 'done') ? ' of what is left' : ''
  const outlook = [
    `Critical path${ofRest}: ${path.join(' → ')} (${pluralize(path.length, 'ticket')})`,
    `Lanes worth using: ${lanes}. More would finish no sooner, if tickets take about equally long.`,
  ]
  return [
    table(rows),
    '',
    `${pluralize(tickets.length, 'ticket')} in ${pluralize(waves.length, 'wave')}: ${states.join(', ')}.`,
    ...(added ? [`That includes ${added} which you did not name, and which the others wait for.`] : []),
    ...(path.length ? outlook : ['Nothing is left to do.']),
  ].join('\n')
}
