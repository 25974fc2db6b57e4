// Builds the hierarchy of epics, stories and tasks from a set of files, taken from a checkout or a commit.
import { posix } from 'node:path'
import type { Problem } from '../../../config/problems.ts'
import { MAX_DOCUMENT_BYTES } from '../../../engine/tasks/tasks.ts'
import { findEncodingError } from '../../../system/text.ts'
import { naturalOrder } from '../files.ts'
import type { Field, FieldKey } from './fields.ts'
import { NameResolver } from './names.ts'
import { hasText, MAX_LINE, MarkdownPage } from './page.ts'
import { type FileKind, idOf, isEpic, isStory, type Level, type PathInfo, parseChecklistPath } from './paths.ts'
import { headerFields, type Row, readRows, readTaskFile } from './rows.ts'
import { readStatus } from './status.ts'
import { summaryFields } from './summary.ts'

/** The bytes of each file, by its path from the repository's root. */
export type Files = ReadonlyMap<string, Buffer>

export interface ChecklistFile extends PathInfo {
  page: MarkdownPage
}

export interface ChecklistItem extends Row {
  id: string
  levels: Level[]
  sheet: ChecklistFile
  /** Whether the checkbox is ticked, or the status is Complete. */
  isDone: boolean
}

/** An epic, a story, or any other folder with tasks. */
export interface ChecklistGroup {
  id: string
  levels: Level[]
  /** Includes the items of nested groups. */
  items: ChecklistItem[]
  sheets: Partial<Record<FileKind, ChecklistFile>>
  /** The Status line of an epic's or a story's own page. */
  status?: Field
}

/** What a name may refer to. */
export type OutlineNode = ChecklistItem | ChecklistGroup

export interface Outline {
  items: ChecklistItem[]
  groups: Map<string, ChecklistGroup>
  sheets: ChecklistFile[]
  names: NameResolver
  problems: Problem[]
}

/** `folder` is the documents' folder. Invalid content is returned in `problems`, never thrown. */
export function outlineOf(files: Files, folder: string): Outline {
  const problems: Problem[] = []
  const sheets = naturalOrder([...files], ([path]) => path).flatMap(([path, bytes]): ChecklistFile[] => {
    const place = parseChecklistPath(path, folder)
    if (!place || place.kind === 'dependencies') return []
    const isHuge = bytes.length > MAX_DOCUMENT_BYTES
    const page = new MarkdownPage(path, isHuge ? Buffer.alloc(0) : bytes)
    const huge = page.problemAt(0, `The file is over the limit of ${MAX_DOCUMENT_BYTES / 1024} KB.`)
    if (place.kind === 'list' || place.kind === 'task')
      problems.push(...(isHuge ? [huge] : findTextProblems(page, place.kind)))
    // These are the kinds that a landing writes to.
    const garbled = ['list', 'task', 'story', 'epic'].includes(place.kind) && findEncodingError(page.lines.join('\n'))
    if (garbled) problems.push({ file: path, ...garbled })
    return [{ ...place, page }]
  })
  const groups = groupsOf(sheets, problems)
  const items = sheets.flatMap((sheet) => itemsOf(sheet, problems))
  for (const item of items) for (const group of enclosingGroups(groups, item.sheet.levels)) group.items.push(item)
  return { items, groups, sheets, names: new NameResolver([...groups.values(), ...items], folder), problems }
}

function findTextProblems(page: MarkdownPage, kind: FileKind): Problem[] {
  // A file that has only just been made would otherwise be built from its name.
  if (kind === 'task' && !page.lines.some(hasText))
    return [page.problemAt(0, 'The file is empty. Say there what is to be done.')]
  const line = page.lines.findIndex((text) => text.length > MAX_LINE)
  return line < 0 ? [] : [page.problemAt(line, `This line is over the limit of ${MAX_LINE} characters.`)]
}

function groupsOf(sheets: ChecklistFile[], problems: Problem[]): Map<string, ChecklistGroup> {
  const groups = new Map<string, ChecklistGroup>()
  for (const sheet of sheets) {
    for (const [index, { path }] of sheet.levels.entries()) {
      const levels = sheet.levels.slice(0, index + 1)
      const id = idOf(levels)
      const group = groups.get(id) ?? { id, levels, items: [], sheets: {} }
      groups.set(id, group)
      const otherPath = group.levels.at(-1)?.path
      if (otherPath !== path && (isEpic(levels) || isStory(levels))) {
        problems.push({
          file: path,
          line: 1,
          message: `This has the same number as ${otherPath}. Give one of them another.`,
        })
      }
      if (index < sheet.levels.length - 1) continue
      group.sheets[sheet.kind] ??= sheet
      if (sheet.kind === 'epic' || sheet.kind === 'story') group.status ??= statusLinesOf(sheet.page)[0]
    }
  }
  return groups
}

function itemsOf(sheet: ChecklistFile, problems: Problem[]): ChecklistItem[] {
  const { kind, page } = sheet
  const listed = kind === 'list' ? readRows(page) : { rows: kind === 'task' ? [readTaskFile(page)] : [], problems: [] }
  problems.push(...listed.problems)
  return listed.rows.map((row) => {
    const levels = [
      ...sheet.levels,
      { key: row.key, name: kind === 'task' ? posix.parse(page.path).name : '', path: page.path },
    ]
    const isTicked = /^[x✓✔✅]/iu.test(row.box?.mark ?? '')
    const isDone = isTicked || readStatus(fieldOf(row, 'status'))?.meaning === 'Complete'
    return { ...row, id: idOf(levels), levels, sheet, isDone }
  })
}

export function fieldOf({ fields }: Pick<Row, 'fields'>, key: FieldKey): Field | undefined {
  return fields.find((field) => field.key === key)
}

/** Returns the Status fields of the page as a whole: in its header (above line `before`) and in its summary. */
export function statusLinesOf(page: MarkdownPage, before?: number): Field[] {
  const fields = [...headerFields(page, before), ...summaryFields(page)].filter(({ key }) => key === 'status')
  return [...new Map(fields.map((field) => [field.line, field])).values()]
}

/** Outermost first. */
export function enclosingGroups(groups: Outline['groups'], levels: Level[]): ChecklistGroup[] {
  return levels.flatMap((_, index) => groups.get(idOf(levels.slice(0, index + 1))) ?? [])
}

export function itemsIn(named: OutlineNode): ChecklistItem[] {
  return 'items' in named ? named.items : [named]
}

/** Returns the stories at or in `group` that have no tasks yet and are not marked as complete or on hold. */
export function storiesWithoutTasks({ groups }: Outline, group: ChecklistGroup): ChecklistGroup[] {
  const isOpen = (each: ChecklistGroup): boolean =>
    !['Complete', 'held'].includes(readStatus(each.status)?.meaning ?? '')
  return [...groups.values()].filter(
    (each) =>
      !each.items.length &&
      (each === group || (isStory(each.levels) && each.id.startsWith(`${group.id}-`))) &&
      isOpen(each),
  )
}
