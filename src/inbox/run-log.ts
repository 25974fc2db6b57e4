// What the processes of a headless run have printed. Each has a file for its stdout, and one for its stderr.

import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { INBOX_DIR } from '../config/paths.ts'
import { isWithin } from '../engine/state/paths.ts'
import { tryOr } from '../system/errors.ts'
import { parseJson } from '../system/files.ts'
import { linesFrom } from '../system/lines.ts'

export interface LogName {
  task: string
  run: string
  number: number
}

/** From the repository's root. */
export function logFile({ task, run, number }: LogName, stream: 'jsonl' | 'stderr'): string {
  return `${INBOX_DIR}/${task}/runs/${run}.${number}.${stream}`
}

/** The real path of `path` in the inbox, or undefined if it is missing or is a symlink that leads outside. */
export function resolveInboxFile(root: string, path: string): string | undefined {
  const real = tryOr(['ENOENT'], undefined, () => realpathSync.native(join(root, path)))
  return real && isWithin(real, realpathSync.native(join(root, INBOX_DIR))) ? real : undefined
}

/** Returns a function that reads the complete lines added since its last call. */
export function createTailReader(root: string, name: LogName, stream: 'jsonl' | 'stderr'): () => string[] {
  let offset = 0
  return () => {
    const file = resolveInboxFile(root, logFile(name, stream))
    if (!file) return []
    const added = linesFrom(file, offset)
    offset = added.offset
    return added.lines.filter(Boolean)
  }
}

/** Like `createTailReader`, for the agent's events. */
export function createEventReader(root: string, name: LogName): () => object[] {
  const tail = createTailReader(root, name, 'jsonl')
  return () => tail().flatMap((line) => parseEventLine(line) ?? [])
}

/** A wrapper script may print lines of its own among the agent's. */
export function parseEventLine(line: string): object | undefined {
  return line.startsWith('{') ? parseJson(line) : undefined
}
