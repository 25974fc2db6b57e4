// Tasks that are written as Markdown files, read and checked as one graph.
import { type Problem, refusal } from '../config/problems.ts'
import { cyclesOf, ranksOf } from '../engine/graph.ts'
import type { Setup } from '../engine/setup.ts'
import type { TaskDefinition } from '../engine/state.ts'
import { definitionOf, type NewTask } from '../engine/tasks.ts'
import { BadInput } from '../errors.ts'
import { findMarkdown } from './files.ts'
import { didYouMean, idKey } from './ids.ts'
import { nearMisses } from './near-misses.ts'
import { missingParts } from './required.ts'
import { type Draft, readDraft } from './ticket-file.ts'

export const MAX_TICKETS = 10_000
/** A guess looks at every id, and only the first problems are shown. */
const MAX_GUESSES = 50
const MAX_CYCLE_SHOWN = 20

export interface Ticket extends TaskDefinition {
  document: string
  rank: number
}

export interface Tree {
  /** In the order of their files. Their needs are spelled as the ids are. */
  tickets: Ticket[]
  problems: Problem[]
  /** What is valid, and still may not do what its author expects. */
  remarks: Problem[]
}

/**
 * Every ticket under the setup's folder and under `paths`, which are from the root. `known` are the ids that may be
 * needed without having a document, and they count as delivered. Bad content is never thrown.
 */
export function readTree(root: string, setup: Setup, paths: string[], known: Set<string>): Tree {
  const { folder, require } = setup.documents
  const { files, problems } = findMarkdown(root, [folder, ...paths])
  if (files.length > MAX_TICKETS) {
    const message = `There are ${files.length} Markdown files to read, and the limit is ${MAX_TICKETS}.`
    return { tickets: [], problems: [{ file: folder, line: 1, message }], remarks: [] }
  }
  const drafts = files.flatMap((file) => readDraft(root, file) ?? [])
  const owners = new Map<string, Draft>()
  for (const draft of drafts) if (draft.id && !owners.has(idKey(draft.id))) owners.set(idKey(draft.id), draft)
  const ids = new Map([...known, ...[...owners.values()].flatMap(({ id }) => id ?? [])].map((id) => [idKey(id), id]))
  const spelled = (id: string): string => ids.get(idKey(id)) ?? id
  const tree: Tree = { tickets: [], problems, remarks: [] }
  let guesses = 0
  for (const draft of drafts) {
    const { id, document, needs, at } = draft
    const owner = id ? owners.get(idKey(id)) : undefined
    const misses = nearMisses(draft, (word) => ids.has(idKey(word)))
    problems.push(...draft.problems, ...misses.problems)
    tree.remarks.push(...misses.remarks)
    if (owner && owner !== draft) {
      const spelling = owner.id === id ? '' : `, as ${owner.id}: case does not tell ids apart`
      problems.push(at('id', `${id} is already used by ${owner.document}${spelling}.`))
    }
    for (const need of needs.filter((need) => !ids.has(idKey(need.id)))) {
      const guess =
        guesses++ < MAX_GUESSES
          ? didYouMean(
              need.id,
              [...ids.values()].filter((other) => other !== id),
            )
          : ''
      problems.push(at(need.key, `names "${need.id}", and no ticket has that id.${guess}`))
    }
    if (!draft.task) continue
    const { parent } = draft.task
    const task = define(
      setup,
      draft,
      { needs: needs.map((need) => spelled(need.id)), parent: parent && spelled(parent) },
      problems,
    )
    problems.push(...missingParts(draft, task, require))
    if (owner === draft) tree.tickets.push({ ...task, document, rank: 1 })
  }
  const draftOf = (id: string): Draft => owners.get(idKey(id)) as Draft
  for (const cycle of cyclesOf(tree.tickets)) problems.push(cycleProblem(cycle, draftOf))
  const ranks = ranksOf(tree.tickets)
  for (const ticket of tree.tickets) ticket.rank = ranks.get(ticket.id) ?? 1
  return tree
}

/** The engine stops at a task's first mistake, so each key that it may refuse is also tried alone. */
function define(
  setup: Setup,
  { id = '', task = {}, document, at }: Draft,
  links: Partial<NewTask>,
  problems: Problem[],
): TaskDefinition {
  let accepted: NewTask = { title: document.slice(-100), document }
  const attempt = (key: string, fields: Partial<NewTask>): void => {
    try {
      definitionOf(setup, id, { ...accepted, ...fields })
      accepted = { ...accepted, ...fields }
    } catch (error) {
      if (!(error instanceof BadInput)) throw error
      problems.push({ ...at(key, ''), message: error.explanation.replace('\n', ' ') })
    }
  }
  for (const [key, value] of Object.entries({ ...task, ...links }))
    if (value !== undefined) attempt(key, { [key]: value })
  return definitionOf(setup, id, accepted)
}

function cycleProblem(cycle: string[], draftOf: (id: string) => Draft): Problem {
  const [first = '', second = first] = cycle
  const { needs, at } = draftOf(first)
  const key = needs.find(({ id }) => idKey(id) === idKey(second))?.key ?? 'needs'
  if (cycle.length === 1) return at(key, `makes a cycle: ${first} → ${first}. A ticket cannot need itself.`)
  const shown =
    cycle.length > MAX_CYCLE_SHOWN ? [...cycle.slice(0, 10), `(${cycle.length - 15} more)`, ...cycle.slice(-5)] : cycle
  return at(key, `makes a cycle, in which each needs the next: ${[...shown, first].join(' → ')}.`)
}

export function requireSound({ problems }: Tree): void {
  if (!problems.length) return
  const next = `Nothing was started. Correct ${problems.length > 1 ? 'these' : 'this'}, and check with \`agentcrew graph\`.`
  throw new BadInput(refusal(problems).message, next)
}
