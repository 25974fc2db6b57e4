// One Markdown file: whether it is a ticket, and what it says. What concerns several files is in tickets.ts.
import { join } from 'node:path'
import type * as z from 'zod'
import { command, isBlank, isRecord, text } from '../config/fields.ts'
import type { Problem } from '../config/problems.ts'
import { YamlFile } from '../config/yaml-file.ts'
import type { NewTask } from '../engine/tasks.ts'
import { type MarkdownFile, readStart, unreadable } from './files.ts'
import { keyOf, NEEDS_KEYS, quoteValues, splitFrontMatter } from './front-matter.ts'
import { idMistake } from './ids.ts'
import { isNothing, priority, scope, words } from './values.ts'

export const MAX_TICKET_KB = 256
export const MAX_FRONT_MATTER_KB = 64

/** What could be read of a ticket. One with mistakes still has its place in the graph, so that they cause no others. */
export interface Draft {
  document: string
  id?: string
  /** Absent if the front matter could not be parsed. */
  task?: Partial<NewTask>
  /** Each need, with the key that it is under. */
  needs: { id: string; key: string }[]
  /** The user's own keys. */
  others: [key: string, value: unknown][]
  problems: Problem[]
  /** A message about `key`, at its line. */
  at: (key: string, message: string) => Problem
}

const ID_LINE = /^[ \t]*id[ \t]*:[ \t]*["']?([^\s"']*)/im
const HOW_TO_START = 'A ticket starts with a line "---", then "id:" and "title:", then "---" again.'

/** Undefined if the file is not meant as a ticket. */
export function readDraft(root: string, { path, stats }: MarkdownFile): Draft | undefined {
  if (
    /(^|\/)(readme([._-][a-z-]{2,5})?|index|prd|claude|agents|[\d_-]*(\w+\.|(ticket|task|brief)[_-])?template)\.\w+$/i.test(
      path,
    )
  ) {
    return undefined
  }
  const isAmongTickets = /(^|\/)(tickets|briefs)\/[^/]+$/i.test(path)
  const broken = (problems: Problem[], id?: string): Draft => {
    const at = (key: string, message: string): Problem => ({ file: path, line: 1, message: `${key} ${message}` })
    return { document: path, id, needs: [], others: [], problems, at }
  }
  const refused = (message: string, id?: string): Draft => broken([{ file: path, line: 1, message }], id)
  let content: string
  try {
    content = readStart(join(root, path), Math.min(stats.size, MAX_TICKET_KB * 1024))
  } catch (error) {
    return broken([unreadable(path, error)])
  }
  const parts = splitFrontMatter(content)
  const head = parts?.yaml ?? content.split('\n', 10).join('\n')
  const id = ID_LINE.exec(head)?.[1]
  if (isPlaceholder(path, id)) return undefined
  if (!parts) {
    const isMeant = isAmongTickets || (id !== undefined && /^[ \t]*title[ \t]*:/im.test(head))
    return isMeant ? refused(`There is no front matter at the top. ${HOW_TO_START}`, id) : undefined
  }
  const hasTicketKey = [...head.matchAll(/^[ \t{]*["']?([\w-]+)["']?[ \t]*[:=]/gm)].some(([, key = '']) =>
    ['id', 'scope', 'check', ...NEEDS_KEYS].includes(keyOf(key) ?? ''),
  )
  if (!isAmongTickets && !hasTicketKey) return undefined
  if (stats.size > MAX_TICKET_KB * 1024) return refused(`The file is over the limit of ${MAX_TICKET_KB} KB.`, id)
  if (parts.body === undefined) return refused('The front matter is never closed. End it with a line "---".', id)
  if (parts.yaml.length > MAX_FRONT_MATTER_KB * 1024) {
    return refused(`The front matter is over the limit of ${MAX_FRONT_MATTER_KB} KB.`, id)
  }
  const file = YamlFile.fromText(path, quoteValues(parts.yaml))
  if (file.data === undefined) return broken(file.problems, id)
  if (!isRecord(file.data)) return refused(`The front matter has no keys. ${HOW_TO_START}`, id)
  return readKeys(file, file.data, parts.body)
}

/** A real ticket may be about templates, so the name alone does not tell. */
function isPlaceholder(path: string, id: string | undefined): boolean {
  return /template[^/]*$|(^|\/)_?templates\/[^/]+$|(^|\/)_[^/]+$/i.test(path) && (!id || /[<{[]|XX|NN|^ID$/.test(id))
}

function readKeys(file: YamlFile, data: Record<string, unknown>, body: string): Draft {
  const spellings = (...keys: string[]): string[] => Object.keys(data).filter((key) => keys.includes(keyOf(key) ?? ''))
  const parse = <T>(key: string, schema: z.ZodType<T>): T | undefined => {
    const result = schema.safeParse(data[key])
    for (const issue of result.error?.issues ?? []) file.report([key, ...issue.path], issue.message)
    return result.data
  }
  const optional = <T>(key: string, schema: z.ZodType<T>, isAbsent = isNothing): T | undefined => {
    const [written, again] = spellings(key)
    if (again) file.report([again], `is already set above, as ${written}.`)
    return written && !isAbsent(data[written]) ? parse(written, schema) : undefined
  }
  const required = (key: string): string | undefined => {
    if (spellings(key).every((written) => isBlank(data[written]))) file.report([key], 'is missing.')
    return optional(key, text, isBlank)
  }
  const id = required('id')
  const at = (key: string, message: string): Problem => file.remark([spellings(key)[0] ?? key], message)
  const mistake = id && idMistake(id)
  if (mistake) file.problems.push(at('id', mistake))
  const task = {
    title: required('title'),
    body,
    parent: optional('parent', text),
    tags: optional('tags', words),
    priority: optional('priority', priority),
    scope: optional('scope', scope),
    check: optional('check', command),
    flow: optional('flow', text),
    role: optional('role', text),
  }
  return {
    document: file.name,
    id,
    task,
    needs: spellings(...NEEDS_KEYS).flatMap((key) => (parse(key, words) ?? []).map((need) => ({ id: need, key }))),
    others: Object.entries(data).filter(([key]) => !keyOf(key)),
    problems: file.problems,
    at,
  }
}
