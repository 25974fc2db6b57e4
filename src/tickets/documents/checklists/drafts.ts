// Converts checklist tasks into tickets, so that one graph holds both checklist tasks and ticket files.
import type { Problem } from '../../../config/problems.ts'
import type { Setup } from '../../../engine/setup/setup.ts'
import type { NewTask } from '../../../engine/tasks/tasks.ts'
import { oneLine } from '../../../system/truncate.ts'
import { type IdSet, validateId } from '../ids.ts'
import type { ParsedTicket } from '../ticket-file.ts'
import { isEmptyValue, priority, scope, tags } from '../values.ts'
import { BULLET, type Field, type FieldKey, stripMarkup, valuesOf } from './fields.ts'
import { describeUnresolvedName } from './names.ts'
import type { Need } from './order.ts'
import { type ChecklistItem, enclosingGroups, fieldOf, type Outline } from './outline.ts'
import { hasText, indentOf } from './page.ts'

const MAX_TITLE = 120
/** The first three fields are rewritten at each landing, which must not change a task's body. */
const NOT_IN_BODY: FieldKey[] = ['status', 'completed', 'review', 'executor', 'acceptance']
const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]?\]\s+\S/
const PURPOSES = { epic: 'the epic', story: 'the requirements', design: 'the design' } as const

export function titleOf({ title }: ChecklistItem): string {
  const plain = oneLine(title.replace(/^\[P\]/, ''))
  return plain.length > MAX_TITLE ? `${plain.slice(0, MAX_TITLE).replace(/ \S*$|[\uD800-\uDBFF]$/, '')}…` : plain
}

/** `ids` are the other ids that a need may refer to. Warnings are appended to `remarks`. */
export function draftOf(
  setup: Setup,
  outline: Outline,
  item: ChecklistItem,
  needs: Need[],
  ids: IdSet,
  remarks: Problem[],
): ParsedTicket {
  const { page } = item.sheet
  const at = (key: string, message: string): Problem => {
    const field = item.fields.find((each) => each.key === (key === 'role' ? 'executor' : key))
    const subject = key === 'id' ? 'The id' : `${item.key}: ${key}`
    return needs[Number(key)]?.at(message) ?? page.problemAt(field?.line ?? item.line, `${subject} ${message}`)
  }
  const mistake = validateId(item.id)
  const unknown = needs.filter(({ id, isUnknown }) => isUnknown && !ids.has(id))
  const ignored = (field: Field, why: string): undefined => {
    remarks.push(page.problemAt(field.line, `${field.label} is taken as plain words, since ${why}.`))
  }
  return {
    document: page.path,
    id: item.id,
    task: { title: titleOf(item), body: bodyOf(outline, item), ...(!item.isDone && settingsOf(setup, item, ignored)) },
    needs: needs.flatMap((need, index) =>
      need.unplanned || unknown.includes(need) ? [] : { id: need.id, key: String(index) },
    ),
    others: [],
    problems: [
      ...(mistake ? [at('id', mistake)] : []),
      ...unknown.map((need) => need.at(describeUnresolvedName(need.id, []))),
    ],
    at,
  }
}

/** These labels are also ordinary words, so a value that is not a valid setting is treated as body text. */
function settingsOf(
  setup: Setup,
  item: ChecklistItem,
  ignored: (field: Field, why: string) => undefined,
): Partial<NewTask> {
  const read = <T>(key: FieldKey, parse: (text: string) => T | undefined, why: string): T | undefined => {
    const field = fieldOf(item, key)
    const text = field ? valuesOf(field).join(', ') : ''
    return !field || isEmptyValue(stripMarkup(text)) ? undefined : (parse(text) ?? ignored(field, why))
  }
  const globs = (text: string): string[] | undefined => {
    const quoted = [...text.matchAll(/`([^`]+)`/g)].map(([, glob]) => glob)
    const found = scope.safeParse(quoted.length ? quoted : text.replace(/^\[(.*)\]$/, '$1').replace(/["']/g, '')).data
    return quoted.length || found?.every((glob) => /^\S*[/.*]\S*$/.test(glob)) ? found : undefined
  }
  return {
    role: read('executor', (text) => roleNamed(setup, text), ''),
    scope: read('scope', globs, 'it is no list of paths from the root'),
    check: read('check', (text) => /^(`+) ?(.+?) ?\1\.?$/.exec(text)?.[2], 'it is not one command in backticks'),
    tags: read('tags', (text) => tags.safeParse(text.replace(/[`[\]]/g, '')).data, 'it is no list of words'),
    priority: read('priority', (text) => priority.safeParse(/\w+/.exec(text)?.[0]).data, 'it is no priority'),
  }
}

/** "Backend Executor" and "@backend" both mean the role backend. */
function roleNamed({ roles }: Setup, text: string): string {
  const name = stripMarkup(text.replace(/\(.*/, '')).toLowerCase().replace(/\s+/g, '-')
  const plain = (word: string): string =>
    word.replace(/[-_](executor|agent|dev|developer|engineer)$|^executor[-_]/, '').replace(/[-_]/g, '')
  return Object.hasOwn(roles, name) ? name : (Object.keys(roles).find((role) => plain(role) === plain(name)) ?? name)
}

function bodyOf({ groups }: Outline, item: ChecklistItem): string {
  const { page, kind } = item.sheet
  const dropped = item.fields.filter(({ key }) => NOT_IN_BODY.includes(key))
  const first = kind === 'task' ? 0 : item.line + 1
  const numbers = Array.from({ length: item.end - first }, (_, index) => first + index).filter(
    (number) => !dropped.some(({ line, end }) => number >= line && number <= end),
  )
  // Every checkbox nested under a row is an acceptance criterion.
  const isStep = (number: number): boolean => kind === 'list' && CHECKBOX.test(page.prose[number] ?? '')
  const rows = [
    ...dropped.flatMap((field) => (field.key === 'acceptance' ? valuesOf(field) : [])),
    ...numbers.filter(isStep).map((number) => page.prose[number]?.replace(BULLET, '').trim()),
  ]
  const lines = numbers.filter((number) => !isStep(number)).map((number) => page.lines[number] ?? '')
  const indent = Math.min(...lines.filter(hasText).map(indentOf))
  const context = enclosingGroups(groups, item.sheet.levels).flatMap(({ sheets }) =>
    Object.entries(PURPOSES).flatMap(([name, purpose]) => {
      const path = sheets[name as keyof typeof PURPOSES]?.page.path
      return path ? `- \`${path}\`: ${purpose}` : []
    }),
  )
  return [
    kind === 'list' && `${item.key}${item.heading ? `, under "${item.heading}"` : ''}: ${item.title}`,
    lines
      .map((line) => line.replace(/^\s+/, (start) => start.replaceAll('\t', '    ').slice(indent)))
      .join('\n')
      .trim(),
    context.length > 0 && `Read first:\n${context.join('\n')}`,
    rows.length > 0 && `## Acceptance\n\n${rows.map((row) => `- [ ] ${row}`).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}
