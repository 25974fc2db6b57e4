// Classifies a checklist file by its path. Ids come from the numbers in the path, so they survive a rename.
import { posix } from 'node:path'

export type FileKind = 'list' | 'task' | 'epic' | 'story' | 'design' | 'increment' | 'dependencies'

/** One level of the hierarchy: a folder, or a task. */
export interface Level {
  /** Its part of an id, such as E001, S002 or T003. */
  key: string
  /** The name of its folder or file. */
  name: string
  path: string
}

export interface PathInfo {
  kind: FileKind
  /** The folders that the file belongs to, outermost first. */
  levels: Level[]
}

const KINDS: [FileKind, RegExp][] = [
  ['list', /(^|\/)tasks\.(md|markdown)$/i],
  ['task', /(^|\/)standalone[-_ ]tasks\/task[-_ ]?\d[^/]*\.(md|markdown)$/i],
  ['epic', /(^|\/)epic\.md$/i],
  ['story', /(^|\/)story\.md$/i],
  ['design', /(^|\/)design\.md$/i],
  ['increment', /(^|\/)increment[-_ ]?\d[^/]*\.md$/i],
  ['dependencies', /(^|\/)dependencies\.ya?ml$/i],
]
/** These folders only group files, and are not levels of the hierarchy. */
const GROUPING_FOLDER = /^(epics|increments|(standalone[-_ ])?stories|standalone[-_ ]tasks)$/i

export function kindOf(path: string): FileKind | undefined {
  return KINDS.find(([, pattern]) => pattern.test(path))?.[0]
}

/** Whether agentcrew rewrites the statuses in a file of this name. */
export function hasManagedStatuses(path: string): boolean {
  return !['design', 'dependencies', undefined].includes(kindOf(path))
}

/** `folder` is the documents' folder. */
export function parseChecklistPath(path: string, folder: string): PathInfo | undefined {
  const kind = kindOf(path)
  if (!kind) return undefined
  const names = path.split('/').slice(0, -1)
  const skipped = path.startsWith(`${folder}/`) ? folder.split('/').length : 0
  const levels = names.flatMap((name, index) =>
    index < skipped || GROUPING_FOLDER.test(name)
      ? []
      : { key: keyOfFolder(name), name, path: names.slice(0, index + 1).join('/') },
  )
  if (kind !== 'list' || levels.length) return { kind, levels }
  // Give a top-level list a level of its own, because a bare T001 is the id of a standalone task.
  const name = names.at(-1) ?? 'tasks'
  return { kind, levels: [{ key: slugOf(name), name, path: posix.dirname(path) }] }
}

function keyOfFolder(name: string): string {
  const [, word, number] = /^(epic|story)[-_ ]?(\d+[a-z]?)(?![a-z\d])/i.exec(name) ?? []
  return word && number ? numberedKey(word, number) : slugOf(name)
}

/** Returns S002 for `story` and `2`, so that leading zeros make no difference. */
export function numberedKey(word: string, number: string): string {
  return word.charAt(0).toUpperCase() + number.toLowerCase().replace(/^0*(\d+)/, (_, digits) => digits.padStart(3, '0'))
}

/** Ids are ASCII, so a letter with no ASCII form is replaced by its code point. */
export function slugOf(name: string): string {
  const words = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
  const ascii = words.replace(/[^\P{L}a-z]/gu, (letter) => letter.codePointAt(0)?.toString(36) ?? '')
  return ascii.replace(/[^a-z\d]+/g, '-').replace(/^-|-$/g, '') || 'x'
}

export function idOf(levels: Level[]): string {
  return levels.map(({ key }) => key).join('-')
}

export function isWithin(levels: Level[], outer: Level[]): boolean {
  return outer.every(({ key }, index) => levels[index]?.key === key)
}

export function isStory(levels: Level[]): boolean {
  return /^S\d/.test(levels.at(-1)?.key ?? '')
}

export function isEpic(levels: Level[]): boolean {
  return /^E\d/.test(levels.at(-1)?.key ?? '')
}
