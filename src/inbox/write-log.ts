// The paths that the guard has seen roles write since a task's changes were last recorded.
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Task } from '../engine/state.ts'
import { readIfThere } from '../system/files.ts'
import { inboxPath } from './paths.ts'

function logOf(root: string, task: Task): string {
  return inboxPath(root, task.id, 'runs', 'writes.log')
}

export function logWrites(root: string, task: Task, paths: string[]): void {
  const log = logOf(root, task)
  mkdirSync(dirname(log), { recursive: true })
  // Each line starts with its own break, so that one which a full disk cut short spoils no other.
  appendFileSync(log, paths.map((path) => `\n${task.base} ${encodeURIComponent(path)} .`).join(''))
}

export function loggedWrites(root: string, task: Task): string[] {
  const lines = (readIfThere(logOf(root, task)) ?? '').split('\n').map((line) => line.split(' '))
  return lines.flatMap(([base, path = '', end]) => (base === task.base && end ? decodeURIComponent(path) : []))
}
