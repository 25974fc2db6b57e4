// Which of the workspace's changes are a run's own.
import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { type Audit, audit, listPaths } from '../delivery/changes.ts'
import { isWithin, leadsOutside } from '../engine/paths.ts'
import { reportableRun } from '../engine/runs.ts'
import { stepOf } from '../engine/select.ts'
import type { Changes, Run, Task } from '../engine/state.ts'
import { BadInput } from '../errors.ts'
import type { Crew } from './crew.ts'
import { act } from './reconcile.ts'

/** Refuses a run's first report if files have changed that neither the guard has seen nor `files` lists. */
export async function claimChanges(crew: Crew, task: Task, run: Run, files: string[], tree?: string): Promise<Audit> {
  const { root } = crew
  const claim = { writes: run.writes, addOnly: stepOf(task, run.step).addOnly }
  if (task.worktree) return audit(root, task, { ...claim, listed: [] }, tree)
  const listed = files.filter(Boolean).map((file) => relative(root, resolve(root, file)))
  const stray = listed.find(leadsOutside)
  if (stray) throw new BadInput(`${resolve(root, stray)} is not in the repository.`, 'Report again without it.')
  const audited = await audit(root, task, { ...claim, listed }, tree)
  const { changes, unclaimed } = audited
  // A slip in a name would leave the real file out of the task.
  const unknown = listed.filter((path) => !existsSync(join(root, path)) && !isAmong(path, task.changes, changes))
  if (unknown.length && unclaimed.length) {
    throw new BadInput(
      `Not recorded. There is no such file as:\n${listPaths(unknown)}`,
      `Report again without it. These have changed, and are not listed:\n${listPaths(unclaimed)}`,
    )
  }
  if (!unclaimed.length || run.queried) return audited
  await act(crew, (d) => {
    reportableRun(d.state, d.setup, run.id, run.role)
    d.emit({ type: 'run.queried', task: task.id, run: run.id })
  })
  throw new BadInput(
    `Not recorded yet. These files changed during ${run.id}, and it is not known who changed them:\n${listPaths(unclaimed)}`,
    'Report again, and list in `files` (--file on the command line) those that belong to the task. ' +
      "Leave out the user's own and any that a command merely left behind: they stay uncommitted.",
  )
}

function isAmong(path: string, ...sets: Changes[]): boolean {
  return sets.some((changes) => Object.keys(changes).some((changed) => isWithin(changed, path)))
}
