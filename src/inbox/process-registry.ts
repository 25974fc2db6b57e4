// Records which process does each long-running job. The last to register wins, and an older one exits when it notices.

import { rmSync } from 'node:fs'
import { readJson, writePrivateFile } from '../system/files.ts'
import { identifyProcess, isAlive } from '../system/process.ts'
import type { ProcessId } from '../system/process-id.ts'
import { storePath } from './paths.ts'

export type ProcessSlot = 'timer' | 'purge' | 'phone' | `waiter-${string}` | `tools-${string}`

export interface RegisteredProcess extends ProcessId {
  /** The pane or the supervisor that it serves. */
  owner?: number
}

export function registerProcess(root: string, slot: ProcessSlot, owner?: number, pid = process.pid): void {
  const holder = identifyProcess(pid)
  if (holder) writePrivateFile(storePath(root, 'processes', slot), JSON.stringify({ ...holder, owner }))
}

export function clearSlot(root: string, slot: ProcessSlot): void {
  rmSync(storePath(root, 'processes', slot), { force: true })
}

export function registeredProcess(root: string, slot: ProcessSlot): RegisteredProcess | undefined {
  return readJson<RegisteredProcess>(storePath(root, 'processes', slot))
}

export function isSlotTaken(root: string, slot: ProcessSlot): boolean {
  return isAlive(registeredProcess(root, slot))
}

export function isRegistered(root: string, slot: ProcessSlot): boolean {
  return registeredProcess(root, slot)?.pid === process.pid
}
