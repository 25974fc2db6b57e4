// Computes each task's needs from its Dependencies field, every dependencies.yaml, and the preceding phases.
import type { Problem } from '../../../config/problems.ts'
import { type DependencyEntry, type NameReference, readDependencies } from './dependencies.ts'
import { valuesOf } from './fields.ts'
import { describeUnresolvedName, namesIn } from './names.ts'
import {
  type ChecklistGroup,
  type ChecklistItem,
  enclosingGroups,
  type Files,
  fieldOf,
  itemsIn,
  type Outline,
  type OutlineNode,
  storiesWithoutTasks,
} from './outline.ts'
import { type Level, parseChecklistPath } from './paths.ts'
import { isOnHold, readStatus } from './status.ts'

export interface Need {
  /** A task's id or, if no epic, story or task has that name, the name as it was typed. */
  id: string
  at: NameReference['at']
  /** The story or epic that was named, if the task was not named directly. */
  through?: ChecklistGroup
  isUnknown?: true
  /** The folder of a story or epic that has no tasks yet. `id` is then the id of that story or epic. */
  unplanned?: string
}

export interface DependencyOrder {
  needs: Map<ChecklistItem, Need[]>
  problems: Problem[]
}

/** `waiter` waits for `needed`. */
interface Link {
  waiter: OutlineNode
  needed: OutlineNode | string
  at: NameReference['at']
}

export function resolveDependencies(outline: Outline, files: Files, folder: string): DependencyOrder {
  const problems: Problem[] = []
  const links: Link[] = []
  const stated = new Set<OutlineNode>()
  const find = ({ name, at }: NameReference, from: Level[], mayBeOther = false): OutlineNode | string | undefined => {
    const found = outline.names.find(name, from)
    if (found.length === 1) return found[0]
    if (mayBeOther && !found.length) return name
    problems.push(at(describeUnresolvedName(name, found)))
    return undefined
  }
  const link = (subject: OutlineNode, { needs, blocks }: Omit<DependencyEntry, 'subject'>): void => {
    if (needs) stated.add(subject)
    for (const mention of needs ?? []) {
      const needed = find(mention, subject.levels, true)
      if (needed) links.push({ waiter: subject, needed, at: mention.at })
    }
    for (const mention of blocks) {
      const waiter = find(mention, subject.levels)
      if (typeof waiter === 'object') links.push({ waiter, needed: subject, at: mention.at })
    }
  }
  for (const item of outline.items) if (!item.isDone) link(item, ownEntry(item))
  for (const [path, bytes] of files) {
    const place = parseChecklistPath(path, folder)
    if (place?.kind !== 'dependencies') continue
    const read = readDependencies(path, bytes)
    problems.push(...read.problems)
    for (const entry of read.entries) {
      const last = entry.subject.at(-1) as NameReference
      const name = entry.subject.map((mention) => mention.name).join('/')
      const saysNothing = !entry.needs?.length && !entry.blocks.length
      const subject = find({ ...last, name }, place.levels, saysNothing)
      if (typeof subject === 'object') link(subject, entry)
    }
  }
  const needs = new Map(outline.items.map((item): [ChecklistItem, Need[]] => [item, []]))
  // Add task-to-task links first, since they determine a story's final tasks.
  const isDirect = ({ needed }: Link): boolean => typeof needed === 'string' || !('items' in needed)
  for (const each of links.filter(isDirect)) addNeeds(outline, needs, each)
  orderPhases(outline, needs, stated)
  for (const each of links.filter((other) => !isDirect(other))) addNeeds(outline, needs, each)
  return { needs, problems }
}

function ownEntry(item: ChecklistItem): Omit<DependencyEntry, 'subject'> {
  const mentions = (text: string, isLoose: boolean, label: string, line: number): NameReference[] =>
    namesIn(text, isLoose).map((name) => ({
      name,
      at: (message) => item.sheet.page.problemAt(line, `${label} ${message}`),
    }))
  const inFields = (key: string, isLoose: boolean): NameReference[] =>
    item.fields
      .filter((field) => field.key === key)
      .flatMap((field) => valuesOf(field).flatMap((value) => mentions(value, isLoose, field.label, field.line)))
  const status = fieldOf(item, 'status')
  const inTitle = /\b(?:depends(?: on)?|blocked by|after|needs|requires):? ((?:T-?|story-|task-)\d.*)/i.exec(item.title)
  const needs = [
    ...inFields('needs', false),
    ...inFields('after', true),
    ...mentions(readStatus(status)?.reason ?? '', true, 'Status', status?.line ?? 0),
    ...mentions(inTitle?.[1] ?? '', true, 'The title', item.line),
  ]
  return { needs: needs.length || fieldOf(item, 'needs') ? needs : undefined, blocks: inFields('blocks', true) }
}

function addNeeds(outline: Outline, needs: DependencyOrder['needs'], { waiter, needed, at }: Link): void {
  const waiters = itemsIn(waiter).filter(({ isDone }) => !isDone)
  const through = typeof needed === 'object' && 'items' in needed ? needed : undefined
  const added: Need[] =
    typeof needed === 'string'
      ? [{ id: needed, at, isUnknown: true }]
      : finalItems(itemsIn(needed), needs).map(({ id }) => ({ id, at, through }))
  for (const { id, levels } of through ? storiesWithoutTasks(outline, through) : []) {
    added.push({ id, at, through, unplanned: levels.at(-1)?.path })
  }
  for (const item of waiters) needs.get(item)?.push(...added)
}

/** Returns the items that no other item needs. Waiting for these implies waiting for all. */
function finalItems(items: ChecklistItem[], needs: DependencyOrder['needs']): ChecklistItem[] {
  const awaited = new Set(items.flatMap((item) => needs.get(item)?.map(({ id }) => id) ?? []))
  return items.length === 1 ? items : items.filter(({ id }) => !awaited.has(id))
}

/** A task with no stated needs waits for earlier phases, unless some task in the list needs a later phase. */
function orderPhases({ sheets, items }: Outline, needs: DependencyOrder['needs'], stated: Set<OutlineNode>): void {
  for (const sheet of sheets.filter(({ kind }) => kind === 'list')) {
    const phased = items.filter((item) => item.sheet === sheet && item.phase)
    const phases = new Map(phased.map(({ id, phase }) => [id, phase?.line ?? 0]))
    const phaseOf = ({ id }: Pick<ChecklistItem, 'id'>): number => phases.get(id) ?? -1
    if (phased.some((item) => needs.get(item)?.some((need) => phaseOf(need) > phaseOf(item)))) continue
    for (const phase of new Set(phases.values())) {
      const earlier = finalItems(
        phased.filter((item) => phaseOf(item) < phase),
        needs,
      )
      for (const item of phased.filter((each) => phaseOf(each) === phase && !each.isDone && !stated.has(each))) {
        const why = `${item.key} has no Dependencies, so it waits for the phase before.`
        const at = (message: string): Problem => sheet.page.problemAt(item.line, `${why} That ${message}`)
        needs.get(item)?.push(...earlier.map(({ id }) => ({ id, at })))
      }
    }
  }
}

/** Returns why the user has put a task on hold, or undefined if they have not. */
export function holdReason({ groups }: Outline, { needs }: DependencyOrder, item: ChecklistItem): string | undefined {
  if (item.isDone) return undefined
  const field = fieldOf(item, 'status')
  const status = readStatus(field)
  // A bare "Blocked" on a task that has needs only refers to those needs, and is not a hold.
  const isOwnBlock = status?.reason
    ? !namesIn(status.reason, true).length
    : status?.reason === '' && !needs.get(item)?.length
  if (status?.meaning === 'held' || isOwnBlock) return `its Status is "${field?.value}"`
  if (item.box?.mark === '-') return 'it is struck out'
  const group = enclosingGroups(groups, item.sheet.levels).find(({ status }) => isOnHold(status))
  return group && `the Status of ${group.levels.at(-1)?.name} is "${group.status?.value}"`
}
