// Keeps the files of manual reports out of lanes, since everything in a lane is committed with its task.

import { existsSync, realpathSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { leadsOutside } from '../../engine/state/paths.ts'
import { requireTask, stepOf } from '../../engine/state/select.ts'
import type { Run } from '../../engine/state/state.ts'
import { laneFolderOf } from '../../engine/state/worktree.ts'
import { ignoredAmong } from '../../git/ignored.ts'
import { untrackedFiles } from '../../git/linked-worktrees.ts'
import { runFile } from '../../inbox/paths.ts'
import { outputPath } from '../../roles/deliverable.ts'
import type { Crew } from '../../runtime/crew.ts'
import { BadInput } from '../../system/errors.ts'

/** Returns a path for a report's body that is outside every task's changes. */
export function reportBodyFile(root: string, run: Run): string {
  return resolve(root, runFile(run, 'md').replace(/\.md$/, '.report.md'))
}

/** `notes` are the files that the report was read from, and `claimed` those given with --file. All are absolute. */
export async function refuseReportFilesInLane(
  { root, state }: Crew,
  run: Run,
  notes: string[],
  claimed: string[],
): Promise<void> {
  const task = requireTask(state, run.task)
  const tree = laneFolderOf(task)
  if (!tree || !existsSync(tree)) return
  const inTree = (files: string[]): string[] =>
    files.map((file) => relative(realpathSync.native(tree), file)).filter((path) => !leadsOutside(path))
  const output = outputPath(task, stepOf(task, run.step).output ?? '')
  const meant = [output, ...Object.keys(task.changes), ...inTree(claimed)]
  const unmeant = inTree(notes).filter((path) => !meant.includes(path))
  const added = await untrackedFiles(tree, unmeant)
  const ignored = added.length ? await ignoredAmong(tree, added) : []
  const stray = added.find((path) => !ignored.includes(path))
  if (!stray) return
  throw new BadInput(
    `Not recorded. ${stray} lies in the lane of ${task.id}, so it would be committed with it.`,
    `Move it out, as to ${reportBodyFile(root, run)}, and report again. If it belongs to the change, name it with --file too.`,
  )
}
