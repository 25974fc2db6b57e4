// Starts the planning task that splits a PRD or a goal into ticket documents.

import { join } from 'node:path'
import { renderTemplate } from '../config/template.ts'
import { rolesNeeded } from '../engine/roles/roles-needed.ts'
import type { Flow } from '../engine/setup/flow.ts'
import type { Setup } from '../engine/setup/setup.ts'
import { normalizeText } from '../engine/state/mail-limits.ts'
import { idKey, openTasks } from '../engine/state/select.ts'
import type { State } from '../engine/state/state.ts'
import { addTaskWithId, definitionOf, type NewTask, nextId } from '../engine/tasks/tasks.ts'
import { plainTitle, splitTitle } from '../engine/tasks/title.ts'
import { closeBatchIfPlanning } from '../engine/tickets/batch.ts'
import { currentBranch } from '../git/history.ts'
import { artifactFile } from '../inbox/paths.ts'
import type { AddTask } from '../pipeline/extension.ts'
import { launchFor } from '../roles/launch.ts'
import type { Crew } from '../runtime/crew.ts'
import { commitAndReconcile } from '../runtime/reconcile.ts'
import { BadInput } from '../system/errors.ts'
import { listFolder, writeFile } from '../system/files.ts'
import { USER } from '../system/senders.ts'
import { outlineOf } from './documents/checklists/outline.ts'
import { readChecklistFiles } from './documents/checklists/read.ts'
import { naturalOrder } from './documents/files.ts'
import { requireValidTree } from './documents/tickets.ts'
import { readTicketOverview, type TicketOverview } from './overview.ts'
import type { Prd } from './prd.ts'

/** More tickets than this would dominate the assignment. The last id of each prefix is always listed. */
const MAX_LISTED = 100
const MAX_TITLE = { prd: 100, focus: 80, listed: 60 }

export function planningFlow({ planningFlow, flows, preset }: Setup): Flow {
  const flow = flows[planningFlow ?? '']
  if (flow) return flow
  throw new BadInput(
    `The preset ${preset} has no flow that plans a PRD.`,
    'Use the preset three-agent, hub or spec, or write your own as .agent-crew/flows/plan.yaml.',
  )
}

/** Starts a task that plans a PRD or a goal, and returns its id. Resumes the task if the same plan is already open. */
export async function beginPlanning(crew: Crew, source: Prd | string, focus: string): Promise<string> {
  const { root, setup } = crew
  const flow = planningFlow(setup)
  const about = normalizeText('focus', focus)
  const prd = typeof source === 'string' ? undefined : source
  const goal = typeof source === 'string' ? requireGoal(source) : ''
  const subject = prd ? ` ${prd.name.slice(-MAX_TITLE.prd)}` : `: ${splitTitle(goal).title.slice(0, MAX_TITLE.prd)}`
  const title = `Plan${subject}${about ? `: ${plainTitle(about).slice(0, MAX_TITLE.focus)}` : ''}`
  const id = nextId(crew.state, 'PLAN')
  const wanted = definitionOf(setup, id, { title, flow: flow.name })
  const begun = findOpenPlan(crew.state, flow, wanted.title)
  const roles = rolesNeeded(setup, [wanted])
  if (begun) {
    await launchFor(crew, roles)
    return commitAndReconcile(crew, () => begun)
  }
  const target = setup.delivery.branch ? undefined : await currentBranch(root)
  const isCopy = prd?.copy !== undefined
  const path = isCopy ? artifactFile(id, 'prd.md') : prd?.name
  const body = await briefFor(crew, { prd: path && join(root, path), name: path, isCopy, goal, focus: about })
  await launchFor(crew, roles)
  if (path && prd?.copy !== undefined) writeFile(join(root, path), prd.copy)
  return commitAndReconcile(crew, (d) => {
    const planning =
      findOpenPlan(d.state, flow, wanted.title) ?? addTaskWithId(d, id, { ...wanted, body, target }, USER)
    closeBatchIfPlanning(d)
    return planning
  })
}

/** Adds a task for the planning flow from the lead or `task add`. Its text is planned like `plan --goal`. */
export async function addPlanningTask(crew: Crew, task: NewTask, add: AddTask): Promise<string> {
  const body = await briefFor(crew, { goal: task.body?.trim() || task.title })
  return commitAndReconcile(crew, (d) => {
    findOpenPlan(d.state, planningFlow(d.setup))
    const id = add(d, { ...task, body })
    closeBatchIfPlanning(d)
    return id
  })
}

function requireGoal(text: string): string {
  if (/[\p{L}\p{N}]/u.test(text)) return normalizeText('goal', text)
  throw new BadInput('The goal is empty.', 'Say what is to be built, for whom, and how you will know that it works.')
}

/** Renders the body of a planning task: the request in `wanted`, and the existing tickets. */
async function briefFor(crew: Crew, wanted: object): Promise<string> {
  const { root, setup } = crew
  const found = await readTicketOverview(crew)
  // Fail early on invalid tickets, which the planner is not allowed to fix.
  requireValidTree(found.tree)
  const facts = {
    ...ticketsInUse(root, setup, found),
    ...(setup.documents.checklists && checklistsInUse(root, setup, found)),
  }
  return normalizeText('request', renderTemplate('shared/planning-task.md.hbs', { ...setup, ...facts, ...wanted }))
}

/** Only one plan may be open: two at once would be given the same free ids. */
function findOpenPlan(state: State, flow: Flow, title?: string): string | undefined {
  const open = openTasks(state).find((task) => task.flow === flow.name)
  if (!open || open.title === title) return open?.id
  throw new BadInput(
    `${open.id} (${open.title}) is still open, and one PRD is planned at a time.`,
    `Run \`agentcrew status\` to see where it is, or \`agentcrew task cancel ${open.id}\`.`,
  )
}

function ticketsInUse(root: string, { documents: { folder } }: Setup, { tree, delivered }: TicketOverview): object {
  const titles = new Map(tree.tickets.map(({ id, title }) => [idKey(id), title]))
  const done = new Set([...delivered].map(idKey))
  const ids = [...tree.tickets.map(({ id }) => id), ...[...delivered].filter((id) => !titles.has(idKey(id)))]
  const lastIds = new Map(naturalOrder(ids).map((id) => [idKey(id).replace(/\d+$/, ''), id]))
  const entries = listFolder(join(root, folder), ['ENOTDIR'])
  return {
    folder,
    lastIds: [...lastIds.values()],
    modules: naturalOrder(entries.filter((name) => /^[^.]+$/.test(name))),
    tickets: ids.slice(-MAX_LISTED).map((id) => ({
      id,
      title: titles.get(idKey(id))?.slice(0, MAX_TITLE.listed),
      isDelivered: done.has(idKey(id)),
    })),
    unlisted: Math.max(0, ids.length - MAX_LISTED),
  }
}

function checklistsInUse(
  root: string,
  { documents: { folder } }: Setup,
  { states, delivered }: TicketOverview,
): object {
  const { groups, items } = outlineOf(readChecklistFiles(root, folder), folder)
  // Include the ledger's ids, since it also has the numbers of files that were deleted.
  const ids = [...groups.keys(), ...items.map(({ id }) => id), ...delivered]
  const after = (letter: string): string => {
    const numbers = ids.map((id) => Number(new RegExp(`^${letter}(\\d+)`).exec(id)?.[1] ?? 0))
    return String(numbers.reduce((most, number) => Math.max(most, number), 0) + 1).padStart(3, '0')
  }
  return {
    next: { E: after('E'), S: after('S'), T: after('T') },
    groups: [...groups.values()].slice(-MAX_LISTED).map(({ levels, items: own }) => ({
      path: levels.at(-1)?.path,
      total: own.length,
      done: own.filter(({ id }) => states.get(id) === 'done').length,
    })),
  }
}
