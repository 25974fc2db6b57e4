// Reading a file that an agent appends to, a line at a time.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { unless } from '../errors.ts'

/** The whole lines after `start`, and where they end. */
export function linesFrom(file: string, start: number): { lines: string[]; offset: number } {
  const descriptor = unless(['ENOENT'], undefined, () => openSync(file, 'r'))
  if (descriptor === undefined) return { lines: [], offset: start }
  try {
    const buffer = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - start))
    readSync(descriptor, buffer, { position: start })
    const end = buffer.lastIndexOf('\n') + 1
    return { lines: buffer.toString('utf8', 0, end).split('\n'), offset: start + end }
  } finally {
    closeSync(descriptor)
  }
}

/** Nothing for half a line, which a process that was killed may have left. */
export function parseLine<T>(line: string): T | undefined {
  try {
    return JSON.parse(line) as T
  } catch {
    return undefined
  }
}
