// Removes the inbox while other processes, such as a dashboard, still read and write it.
import { renameSync, rmSync } from 'node:fs'
import { tryOr } from '../system/errors.ts'
import { inboxPath, storePath } from './paths.ts'
import { isSlotTaken, registerProcess } from './process-registry.ts'

/** From now until `removeInbox` or the death of this process, no reconcile writes or starts anything. */
export function beginPurge(root: string): void {
  registerProcess(root, 'purge')
}

export function isBeingPurged(root: string): boolean {
  return isSlotTaken(root, 'purge')
}

/** Each folder is renamed first, so that nobody sees half of a journal or adds a file to a folder that is being emptied. */
export function removeInbox(root: string): void {
  // The journal's copy goes first, or the journal would be restored from it.
  const folders = [storePath(root), inboxPath(root)]
  const removeRenamed = (): void => {
    for (const folder of folders) rmSync(`${folder}.removed`, { recursive: true, force: true, maxRetries: 3 })
  }
  removeRenamed()
  for (const folder of folders) tryOr(['ENOENT'], undefined, () => renameSync(folder, `${folder}.removed`))
  removeRenamed()
}
