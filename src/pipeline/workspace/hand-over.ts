// Writes the files of a task that commits nothing into the user's checkout, as the task's last step.

import { recordChanges } from '../../engine/runs/runs.ts'
import { pathsWhere, versionsOf } from '../../engine/state/changes.ts'
import { listPaths } from '../../engine/state/paths.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { finishTask } from '../../engine/tasks/outcome.ts'
import { shortName } from '../../git/history.ts'
import { versionsOnDisk } from '../../git/trees.ts'
import { checkOut, isFile, obstructedPaths } from '../../git/worktree.ts'
import { JobFailed } from '../../system/errors.ts'
import type { JobContext } from '../job.ts'

export async function handOver(context: JobContext): Promise<void> {
  const { root } = context.crew
  const { changes } = context.task
  const { branch, taken = {} } = worktreeOf(context.task)
  const withheld = pathsWhere(changes, ({ outside, after }) => outside || !isFile(after))
  const paths = Object.keys(changes).filter((path) => !withheld.includes(path))
  const now = await versionsOnDisk(root, paths)
  const outdated = paths.filter((path) => now.get(path) !== changes[path]?.after)
  const due = versionsOf(changes, 'after', outdated)
  const changed = [...due.keys()].filter((path) => ![changes[path]?.before, taken[path]].includes(now.get(path)))
  const inTheWay = [...new Set([...changed, ...obstructedPaths(root, due, now)])]
  if (inTheWay.length) {
    throw new JobFailed(
      `You have changed these meanwhile, so nothing was written:\n${listPaths(inTheWay)}`,
      `Move them away first. The task's versions are on ${shortName(branch)}.`,
    )
  }
  context.commit(() => {})
  await checkOut(root, due)
  const notes = [
    paths.length > 0 && `These are in the checkout, uncommitted:\n${listPaths(paths)}`,
    withheld.length > 0 &&
      `These were not the task's to change, and are on ${shortName(branch)} only:\n${listPaths(withheld)}`,
  ]
  context.commit((d, task) => {
    recordChanges(d, task, Object.fromEntries(Object.entries(changes).filter(([path]) => withheld.includes(path))))
    finishTask(d, task, ...notes.flatMap((note) => note || []))
  })
}
