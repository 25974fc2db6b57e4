import { setTimeout as delay } from 'node:timers/promises'
import { changesIn } from '../delivery/changes.ts'
import { hasLostWorktree } from '../delivery/worktree/lost.ts'
import { advance } from '../engine/advance.ts'
import { versionsOf } from '../engine/changes.ts'
import type { Decision } from '../engine/decision.ts'
import { completeRun, dispatch, dueRuns, type Found, isWritingRun } from '../engine/runs.ts'
import { memberOf, requireTask } from '../engine/select.ts'
import type { Run, Task } from '../engine/state.ts'
import { workspaceOf } from '../engine/worktree.ts'
import { JobFailed } from '../errors.ts'
import { areIntact } from '../git/intact.ts'
import { snapshot } from '../git/trees.ts'
import { Killed } from '../system/program.ts'
import type { Crew } from './crew.ts'
import { carryOut } from './outbox.ts'
import { reconciledUpTo } from './upkeep.ts'

/** About what an agent takes from its mail to its request. Nothing but speed depends on it. */
const WAKE_MS = 120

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
export function dispatchWithReport(d: Decision, id: string, found: Found): Run[] {
  advance(d)
  const runs = dueRuns(d.state, d.setup).filter(
    (run) => run.task === id && (found.snapshot || !isWritingRun(requireTask(d.state, id), run)),
  )
  for (const run of runs) dispatch(d, run.id, found)
  return runs
}

/** Posts the mail that is due. If that wakes an idle pane, it has the machine to itself until its request is out. */
export async function handOver(crew: Crew, runs: Run[]): Promise<void> {
  const { head, state } = crew.journal.read()
  if (!runs.some(({ role }) => role && memberOf(state, role).status === 'idle')) return
  await carryOut(crew, reconciledUpTo(crew), head)
  await delay(WAKE_MS)
}
