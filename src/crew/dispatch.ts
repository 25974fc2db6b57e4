import { changesIn } from '../delivery/changes.ts'
import { hasLostWorktree } from '../delivery/worktree/lost.ts'
import { advance } from '../engine/advance.ts'
import { versionsOf } from '../engine/changes.ts'
import type { Decision } from '../engine/decision.ts'
import { completeRun, dispatch, dueRuns, type Found, isWritingRun } from '../engine/runs.ts'
import { requireTask } from '../engine/select.ts'
import type { Run, Task } from '../engine/state.ts'
import { workspaceOf } from '../engine/worktree.ts'
import { JobFailed } from '../errors.ts'
import { areIntact } from '../git/intact.ts'
import { snapshot } from '../git/trees.ts'
import { Killed } from '../system/program.ts'
import type { Crew } from './crew.ts'

/** Hands out the runs that are due, each with a record of the checkout as it finds it. */
export async function dispatchRuns(crew: Crew): Promise<void> {
  for (const run of dueRuns(crew.state, crew.setup)) {
    try {
      await handOut(crew, run)
    } catch (error) {
      if (!(error instanceof JobFailed) || error instanceof Killed) throw error
      crew.commit((d) => {
        const due = dueRuns(d.state, d.setup).find(({ id }) => id === run.id)
        if (due) completeRun(d, due, { verdict: 'blocked', body: `The workspace could not be read. ${error.message}` })
      })
    }
  }
}

async function handOut(crew: Crew, run: Run): Promise<void> {
  const task = requireTask(crew.state, run.task)
  if (hasLostWorktree(crew, task)) return
  const found = await lookAt(crew.root, task, isWritingRun(task, run))
  crew.commit((d) => dispatch(d, run.id, found))
}

/** The task's workspace as its next run finds it. Git is asked only for a writer, or if the task's files may have changed. */
export async function lookAt(root: string, task: Task, isForWriter: boolean): Promise<Found> {
  const dir = workspaceOf(root, task)
  const known = task.changes
  const isIntact = (): boolean => areIntact(dir, versionsOf(known, 'after'))
  const tree = isForWriter || !isIntact() ? await snapshot(dir) : undefined
  // Asked again, since it has to hold for the time of the snapshot too.
  return { snapshot: tree, known, changes: tree && !isIntact() ? await changesIn(dir, task, tree, 'user') : known }
}

/** Saves a hand-off a journal entry: hands out, with a report, the task's next runs for which `found` is enough. */
export function dispatchWithReport(d: Decision, id: string, found: Found): void {
  advance(d)
  for (const run of dueRuns(d.state, d.setup).filter(({ task }) => task === id)) {
    if (found.snapshot || !isWritingRun(requireTask(d.state, id), run)) dispatch(d, run.id, found)
  }
}
