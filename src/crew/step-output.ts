// A step's `output`: the text of its report, as a file among the task's changes.
import { join } from 'node:path'
import { mergeChanges } from '../engine/changes.ts'
import { reportableRun } from '../engine/runs.ts'
import { stepOf } from '../engine/select.ts'
import type { Changes, Run, Task, Version } from '../engine/state.ts'
import { workspaceOf } from '../engine/worktree.ts'
import { JobFailed, unless } from '../errors.ts'
import { commitOf, snapshot, versionsIn } from '../git/trees.ts'
import { writeFile } from '../system/files.ts'
import type { Crew } from './crew.ts'
import { outputPath } from './deliverable.ts'

/** Comes before the report is journalled, so that no crash can leave a pass without it. */
export async function writeOutput(
  crew: Crew,
  task: Task,
  run: Run,
  text: string,
  audited?: Changes,
): Promise<Changes | undefined> {
  const root = workspaceOf(crew.root, task)
  const path = outputPath(task, stepOf(task, run.step).output ?? '')
  if (!path) return audited
  const versionIn = async (tree: string | null): Promise<Version> =>
    (await versionsIn(root, tree, [path])).get(path) ?? null
  const isRecorded = task.pinned?.workspace !== 'none'
  const found = isRecorded ? await versionIn(await snapshot(root)) : null
  // The audit took a while, and a run that was withdrawn meanwhile must leave no file.
  reportableRun(crew.state, crew.setup, run.id, run.role)
  if (unless(['EISDIR', 'ENOTDIR'], true, () => writeFile(join(root, path), `${text}\n`))) {
    throw new JobFailed(`The step's output cannot be written to ${path}.`, 'Move what is in its way, and report again.')
  }
  if (!isRecorded) return audited
  const after = await versionIn(await snapshot(root))
  // The file has this text already if an earlier try died after writing it.
  const before = found === after ? await versionIn(task.worktree?.base ?? (await commitOf(root))) : found
  return mergeChanges(audited ?? task.changes, { [path]: { before, after, output: true, outside: undefined } })
}
