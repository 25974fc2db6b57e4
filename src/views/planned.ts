// The result of a plan, for the user to review before anything is built.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { requireTask, type TaskState, taskState } from '../engine/state/select.ts'
import { versionsIn } from '../git/trees.ts'
import type { Crew } from '../runtime/crew.ts'
import { pluralize, table } from '../system/format.ts'
import { kindOf } from '../tickets/documents/checklists/paths.ts'
import { requireValidTree, type Ticket } from '../tickets/documents/tickets.ts'
import { undoneFolder } from '../tickets/forbidden-changes.ts'
import { type GraphView, graphView, type TicketView } from '../tickets/graph/graph.ts'
import { readTicketOverview } from '../tickets/overview.ts'
import { checklistIdsIn } from '../tickets/progress.ts'

/** The graph has every ticket that `start` would now deliver, including those left from earlier plans. */
export interface PlannedView extends GraphView {
  id: string
  state: TaskState
  /** The body of the planner's last report. */
  notes: string
  added: string[]
  tickets: (TicketView & { scope: string[]; check: string | null })[]
  /** The ids of the tickets for which no test would run. */
  unverified: string[]
  folder: string
  picture: string | null
  /** The folder with the changes that `validate` undid, if any. */
  undone: string | null
  /** The plan's own commit, if its flow lands it. */
  commit: string | null
}

export async function plannedView(crew: Crew, id: string): Promise<PlannedView> {
  const { root, state, setup } = crew
  const task = requireTask(state, id)
  const { tree, states } = await readTicketOverview(crew)
  requireValidTree(tree)
  const left = tree.tickets.filter((ticket) => states.get(ticket.id) !== 'done')
  const own = crew.journal.eventsOf(task)
  const [origin = null] = own.flatMap((event) => (event.type === 'worktree.placed' && event.base) || [])
  const documents = left.map(({ document }) => document)
  const found = await versionsIn(root, origin, documents)
  const listed = await checklistIdsIn(root, setup, origin)
  const isAdded = ({ id, document }: Ticket): boolean => (kindOf(document) ? !listed.has(id) : !found.get(document))
  const judges = setup.flows[task.flow]?.steps.flatMap(({ name, judge }) => (judge ? name : []))
  const reports = own.flatMap((event) =>
    event.type === 'run.complete' && setup.roles[event.by] && !judges?.includes(event.step) ? event : [],
  )
  const graph = graphView(left, states)
  const byId = new Map(left.map((ticket) => [ticket.id, ticket]))
  return {
    id,
    state: taskState(state, task),
    notes: reports.at(-1)?.body ?? '',
    added: left.filter(isAdded).map((ticket) => ticket.id),
    ...graph,
    tickets: graph.tickets.map((view) => {
      const { scope = [], check = null } = byId.get(view.id) ?? {}
      return { ...view, scope, check }
    }),
    unverified: left.flatMap((ticket) => (ticket.check || setup.commands.test ? [] : ticket.id)),
    ...{ folder: setup.documents.folder, picture: setup.documents.picture },
    undone: existsSync(join(root, undoneFolder(id))) ? undoneFolder(id) : null,
    commit: task.commits.at(-1) ?? null,
  }
}

export function describePlanned(view: PlannedView): string {
  const { id, notes, added, tickets, waves, lanes, unverified, folder, picture, undone, commit } = view
  const rows = tickets.flatMap(({ id, title, wave, needs, check }) => [
    [`wave ${wave}`, id, added.includes(id) ? title : `${title} (planned earlier)`],
    ...(needs.length ? [['', '', `  needs: ${needs.join(', ')}`]] : []),
    ...(check ? [['', '', `  check: ${check}`]] : []),
  ])
  const size = `${id} has added ${pluralize(added.length, 'ticket')}. Still to deliver, in ${pluralize(waves.length, 'wave')}:`
  const warnings = [
    unverified.length > 0 && `No test would run for ${unverified.join(', ')}. Give each a check, or set commands.test.`,
    undone && `The planner changed files that it may not. That was undone, and its versions are in ${undone}/.`,
  ]
  const approval = tickets.some(({ check }) => check) ? ' That approves the check commands above.' : ''
  const next = [
    `${commit ? `The plan is committed as ${commit.slice(0, 7)}, and nothing is built` : 'Nothing is built or committed'} yet. Read ${folder}/, and edit what you like.${picture ? ` ${picture} draws it.` : ''}`,
    `Then commit ${commit ? 'your edits' : 'it'}, and run \`agentcrew start\`.${approval}`,
  ]
  return [notes, `${size}\n${table(rows, '  ')}\nLanes worth using: ${lanes}.`, ...warnings, next.join('\n')]
    .filter(Boolean)
    .join('\n\n')
}
