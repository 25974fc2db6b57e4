// The patch that an assignment shows. Most runs are given the same one as the run before them, so it is kept.
import { join } from 'node:path'
import type { Changes, Task } from '../../engine/state.ts'
import { patchBetween, patchOf } from '../../git/patch.ts'
import { MOST_PATHS } from '../../git/trees.ts'
import { checksumOf } from '../../inbox/entry.ts'
import { runFile } from '../../inbox/paths.ts'
import { loggedWrites } from '../../inbox/write-log.ts'
import { readIfThere, writeOwnFile } from '../../system/files.ts'

/** Its name follows from the versions alone, so it can never be the wrong one. */
function keptFile(root: string, task: Task, changes: Changes): string {
  const versions = Object.entries(changes).map(([path, { before, after }]) => `${before} ${after} ${path}`)
  return join(root, runFile({ task: task.id, id: checksumOf(versions.sort()) }, 'diff'))
}

export async function patchFor(root: string, task: Task): Promise<string> {
  const file = keptFile(root, task, task.changes)
  const text = readIfThere(file) || (await patchOf(root, task.changes))
  writeOwnFile(file, text)
  return text
}

/** Guesses what a report's audit will find in `tree`, and makes that patch meanwhile. A wrong guess does no harm. */
export async function preparePatch(root: string, task: Task, tree: string): Promise<void> {
  const paths = [...new Set([...loggedWrites(root, task), ...Object.keys(task.changes)])]
  if (!task.origin || !paths.length || paths.length > MOST_PATHS) return
  const { changes, text } = await patchBetween(root, task.origin, tree, paths)
  writeOwnFile(keptFile(root, task, changes), text)
}
