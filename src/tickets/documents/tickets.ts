// Tasks that are written as Markdown files, read and checked as one graph.
import { type Problem, problemsError } from '../../config/problems.ts'
import type { Setup } from '../../engine/setup/setup.ts'
import { idKey } from '../../engine/state/select.ts'
import type { TaskDefinition } from '../../engine/state/state.ts'
import { cyclesOf, ranksOf } from '../../engine/tasks/graph.ts'
import { definitionOf, type NewTask } from '../../engine/tasks/tasks.ts'
import { BadInput } from '../../system/errors.ts'
import type { Increment } from './checklists/increments.ts'
import { kindOf } from './checklists/paths.ts'
import { readChecklists } from './checklists/read.ts'
import { findMarkdown } from './files.ts'
import { IdSet } from './ids.ts'
import { findMisspelledKeys } from './misspelled-keys.ts'
import { createIsFile, overlapsAmong } from './overlap.ts'
import { missingParts } from './required.ts'
import { type ParsedTicket, parseTicketFile } from './ticket-file.ts'

const MAX_FILES = 10_000
const MAX_CYCLE_SHOWN = 20

export interface Ticket extends TaskDefinition {
  document: string
  rank: number
}

export interface TicketTree {
  /** In file order. Their needs use the canonical spelling of each id. */
  tickets: Ticket[]
  problems: Problem[]
  /** Warnings: valid content that may not do what its author expects. */
  remarks: Problem[]
  /** The ids of the checklist tasks that are marked as done. `held` has those that the user has put on hold. */
  ticked: Set<string>
  held: Set<string>
  increments: Increment[]
}

/**
 * Reads every ticket under the documents' folder and under `paths`, which are relative to the root. `known` are ids
 * that may be needed without having a document, and count as delivered. `ledger` has the titles of delivered ids.
 * Invalid content is returned in `problems`, never thrown.
 */
export function readTicketTree(
  root: string,
  setup: Setup,
  paths: string[],
  known: Set<string>,
  ledger: { id: string; title: string }[] = [],
): TicketTree {
  const { folder, require, disjoint, checklists } = setup.documents
  const { files, problems } = findDocuments(root, folder, paths)
  const plain = files.flatMap((file) => (checklists && kindOf(file.path) ? [] : (parseTicketFile(root, file) ?? [])))
  const others = [...plain.flatMap(({ id }) => id || []), ...known]
  const { drafts: rows, ...listed } = readChecklists(root, setup, checklists ? files : [], others, ledger)
  const { ticked, remarks } = listed
  problems.push(...listed.problems)
  const drafts = [...rows, ...plain]
  const ids = new IdSet([...drafts.flatMap(({ id }) => id || []), ...known])
  const owners = new Map(drafts.toReversed().map((draft) => [idKey(draft.id ?? ''), draft]))
  const ownerOf = (id: string): ParsedTicket => owners.get(idKey(id)) as ParsedTicket
  const tickets: Ticket[] = []
  for (const draft of drafts) {
    const { id, document } = draft
    const misses = findMisspelledKeys(draft, (word) => ids.has(word), ownerOf)
    problems.push(...draft.problems, ...misses.problems, ...unknownNeeds(draft, ids))
    remarks.push(...misses.remarks)
    if (id && ownerOf(id) !== draft) problems.push(duplicate(draft, ownerOf(id)))
    if (!draft.task) continue
    const { task, refusals } = define(setup, draft, ids)
    problems.push(...refusals, ...missingParts(draft, task, ticked.has(task.id) ? [] : require))
    if (id && ownerOf(id) === draft) tickets.push({ ...task, document, rank: 1 })
  }
  const delivered = new IdSet([...known, ...ticked])
  const overlaps = disjoint ? overlapsAmong(tickets, (id) => delivered.has(id), createIsFile(root, tickets)) : []
  for (const cycle of cyclesOf(tickets)) problems.push(cycleProblem(cycle, ownerOf))
  for (const { id, message } of overlaps) problems.push(ownerOf(id).at('scope', message))
  const ranks = ranksOf(tickets)
  return { ...listed, tickets: tickets.map((ticket) => ({ ...ticket, rank: ranks.get(ticket.id) ?? 1 })), problems }
}

function findDocuments(root: string, folder: string, paths: string[]): ReturnType<typeof findMarkdown> {
  const found = findMarkdown(root, [folder, ...paths])
  const message = `There are ${found.files.length} Markdown files to read, and the limit is ${MAX_FILES}.`
  return found.files.length > MAX_FILES ? { files: [], problems: [{ file: folder, line: 1, message }] } : found
}

export function requireValidTree({ problems }: TicketTree): void {
  if (!problems.length) return
  const next = `Correct ${problems.length > 1 ? 'these' : 'this'}, and check with \`agentcrew graph\`. No ticket starts until then.`
  throw problemsError(problems, next)
}

function unknownNeeds({ id, needs, at }: ParsedTicket, ids: IdSet): Problem[] {
  return needs
    .filter((need) => !ids.has(need.id))
    .map((need) => at(need.key, `names "${need.id}", and no ticket has that id.${ids.didYouMean(need.id, id)}`))
}

function duplicate({ id, at }: ParsedTicket, owner: ParsedTicket): Problem {
  const spelling = owner.id === id ? '' : `, as ${owner.id}: case does not tell ids apart`
  return at('id', `${id} is already used by ${owner.document}${spelling}.`)
}

/** `definitionOf` throws at the first error, so keys are validated one at a time to collect all errors. */
function define(setup: Setup, draft: ParsedTicket, ids: IdSet): { task: TaskDefinition; refusals: Problem[] } {
  const { id = '', task: { parent, body, ...written } = {}, document, needs, at } = draft
  const refusals: Problem[] = []
  let accepted: NewTask = { title: 'Untitled', document }
  for (const [key, value] of Object.entries({ ...written, body })) {
    if (value === undefined) continue
    try {
      definitionOf(setup, id, { ...accepted, [key]: value })
      accepted = { ...accepted, [key]: value }
    } catch (error) {
      if (!(error instanceof BadInput)) throw error
      refusals.push({ ...at(key, ''), message: error.explanation.replace('\n', ' ') })
    }
  }
  const links = { needs: needs.map((need) => ids.canonical(need.id)), parent: parent && ids.canonical(parent) }
  return { task: definitionOf(setup, id, { ...accepted, ...links }), refusals }
}

function cycleProblem(cycle: string[], ownerOf: (id: string) => ParsedTicket): Problem {
  const [first = '', second = first] = cycle
  const { needs, at } = ownerOf(first)
  const key = needs.find(({ id }) => idKey(id) === idKey(second))?.key ?? 'needs'
  if (cycle.length === 1) return at(key, `makes a cycle: ${first} → ${first}. A ticket cannot need itself.`)
  const shown =
    cycle.length > MAX_CYCLE_SHOWN ? [...cycle.slice(0, 10), `(${cycle.length - 15} more)`, ...cycle.slice(-5)] : cycle
  return at(key, `makes a cycle, in which each needs the next: ${[...shown, first].join(' → ')}.`)
}
