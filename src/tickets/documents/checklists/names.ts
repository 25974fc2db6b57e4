// Resolves references to an epic, story or task: story-002, T003, epic-001-shop/story-002/T003, or an id.
import { stripMarkup } from './fields.ts'
import type { OutlineNode } from './outline.ts'
import { idOf, isWithin, type Level, numberedKey, slugOf } from './paths.ts'

const MAX_RANGE = 200
const NOTHING = /^(none|nothing|no|null|n\/a|tbd|[-–—~]*)$|^(none|no dependencies)\b/i
const GROUP = '(?:(?:epic|story)-\\d[\\w/-]*)'

/** Extracts the names from the text after "Dependencies:". With `isLoose`, other words are ignored. */
export function namesIn(text: string, isLoose = false): string[] {
  const plain = text
    .replace(/\[([^\][]*)\]\([^()]*\)/g, '$1')
    .replace(/[*`"'“”[\]]/g, '')
    .replace(/\b(epic|story|task) #?(?=\d)/gi, '$1-')
    .replace(
      new RegExp(`\\b(T-?\\d+) (?:\\((?:in |of |from )?(${GROUP})\\)|(?:in|of|from) (${GROUP}))`, 'gi'),
      '$2$3/$1',
    )
    .replace(/\b((?:epic|story)-\d[\w-]*) (?=(story-|T-?)\d)/gi, '$1/')
    .replace(/(?<=\S) ?\([^()]*\)/g, '')
    .replace(/[()]/g, '')
    .replace(/\bT(\d+) ?(?:[-–—]|\.{2,3}|to|through) ?T(\d+)\b/gi, (all, first, last) => range(+first, +last) ?? all)
  if (NOTHING.test(stripMarkup(plain))) return []
  return plain.split(/[,;&+]| and /).flatMap((piece) => {
    const words = piece.split(/\s+/).map((word) => word.replace(/[.:]$/, ''))
    const named = words.filter((word) => /(^|\/)(epic|story|task|[EST])[-_]?\d/i.test(word))
    if (named.length || isLoose) return named
    return NOTHING.test(piece.trim()) ? [] : piece.trim()
  })
}

function range(first: number, last: number): string | undefined {
  if (last < first || last - first > MAX_RANGE) return undefined
  return Array.from({ length: last - first + 1 }, (_, step) => `T${first + step}`).join(', ')
}

/** One segment of a name. `name` is set if the segment has more than a number. */
interface Part {
  key: string
  name?: string
}

const IGNORED_SEGMENT = /^(\.*|epics|(standalone[-_ ])?stories|standalone[-_ ]tasks|(epic|story|tasks)\.md)$/i
const NUMBERED = /^(epic|story|task|[EST])[-_ ]?(\d+(?:\.\d+)?[a-z]?)(?![a-z\d])[-_. ]?/i

function partsOf(segment: string): Part[] {
  const [all, word, number] = NUMBERED.exec(segment) ?? []
  if (!all || !word || !number) return [{ key: slugOf(segment) }]
  const key = numberedKey(word, number)
  const rest = segment.slice(all.length)
  if (!rest) return [{ key }]
  if (NUMBERED.test(rest)) return [{ key }, ...partsOf(rest)]
  const [, name = rest, task] = /^(.*)[-.](T\d+)$/.exec(rest) ?? []
  return [{ key, name: slugOf(name) }, ...(task ? partsOf(task) : [])]
}

/** Resolves a name, searching outwards from the level at which it was written. */
export class NameResolver {
  private readonly byKey = new Map<string, OutlineNode[]>()
  private readonly byId = new Map<string, OutlineNode>()

  /** `folder` is the documents' folder, with which a name may start. */
  constructor(
    all: OutlineNode[],
    private readonly folder: string,
  ) {
    for (const named of all) {
      const key = named.levels.at(-1)?.key ?? ''
      if (!this.byKey.get(key)?.push(named)) this.byKey.set(key, [named])
      this.byId.set(idOf(named.levels).toUpperCase(), named)
    }
  }

  /** Returns all matches. More than one means that the name is ambiguous. */
  find(name: string, from: Level[] = []): OutlineNode[] {
    const path = name.startsWith(`${this.folder}/`) ? name.slice(this.folder.length) : name
    const segments = path.split(/[/\\:#>]/).map((segment) => segment.trim())
    const parts = segments.flatMap((segment) =>
      IGNORED_SEGMENT.test(segment) ? [] : partsOf(segment.replace(/\.md$/i, '')),
    )
    const fitting = (this.byKey.get(parts.at(-1)?.key ?? '') ?? []).filter(({ levels }) => matchesParts(levels, parts))
    // "task-001" refers to a standalone task's file, and "T001" to a row.
    const alone = /^task/i.test(segments.at(-1) ?? '') ? fitting.filter(({ levels }) => levels.length === 1) : []
    if (alone.length) return alone
    for (let depth = from.length; depth >= 0; depth--) {
      const near = fitting.filter(({ levels }) => isWithin(levels, from.slice(0, depth)))
      const exact = near.filter(({ levels }) => levels.length === depth + parts.length)
      if (near.length) return exact.length ? exact.slice(0, 1) : near
    }
    const byId = this.byId.get(name.toUpperCase())
    return byId ? [byId] : []
  }
}

/** Levels may be omitted, like the epic in story-002/T003. */
function matchesParts(levels: Level[], parts: Part[]): boolean {
  let next = 0
  for (const level of levels) {
    const { key, name } = parts[next] ?? {}
    // A row has no name, so words after its number are its title.
    if (level.key === key && (!name || !level.name || slugOf(level.name).includes(name))) next++
  }
  return next === parts.length
}

/** Explains that `name` is unknown or ambiguous, given its matches. */
export function describeUnresolvedName(name: string, found: OutlineNode[]): string {
  if (!found.length) return `names "${name}", and there is no such epic, story or task.`
  const paths = found.slice(0, 3).map(({ levels }) => levels.map((level) => level.name || level.key).join('/'))
  return `names "${name}", which could be ${paths.join(' or ')}${found.length > 3 ? ' or others' : ''}. Write which.`
}
