// Takes a report, with an audit of what its run has really changed.

import { hasLostWorktree } from '../delivery/worktree/lost.ts'
import { type Found, isWritingRun, type ReportInput, report, reportableRun, reportText } from '../engine/runs.ts'
import { requireTask, stepOf } from '../engine/select.ts'
import { checkProposals } from '../engine/spawn.ts'
import type { Changes, Task } from '../engine/state.ts'
import { workspaceOf } from '../engine/worktree.ts'
import { JobFailed } from '../errors.ts'
import { lastTaskNumber } from '../git/history.ts'
import { snapshot } from '../git/trees.ts'
import { endQuiet } from '../inbox/quiet.ts'
import { requireHolder } from './caller.ts'
import { claimChanges } from './claim.ts'
import type { Crew } from './crew.ts'
import { writeDeliverable } from './deliverable.ts'
import { dispatchWithReport, handOver, lookAt } from './dispatch.ts'
import { preparePatch } from './mail/patch.ts'
import { settle } from './reconcile.ts'
import { writeOutput } from './step-output.ts'
import { recordUsage } from './usage.ts'

export interface Submission extends ReportInput {
  /** Files and folders, from the repository's root, that the run changed without the guard seeing it. */
  files?: string[]
}

/** `reporter` is the role that calls, or undefined for the user. */
export async function submitReport(crew: Crew, input: Submission, reporter: string | undefined): Promise<void> {
  const { root, state, setup } = crew
  const run = reportableRun(state, setup, input.run, reporter)
  if (reporter) requireHolder(state, run)
  const task = requireTask(state, run.task)
  const text = reportText(task, run, input)
  const isSpawning = checkProposals(state, setup, task, run, input).length > 0
  const lastInHistory = isSpawning ? await lastTaskNumber(root) : undefined
  if (hasLostWorktree(crew, task)) {
    await settle(crew)
    throw new JobFailed(
      `The worktree of ${task.id} has been deleted, and is being made again.`,
      'Redo what this run changed, then report.',
    )
  }

  const paneRole = run.headless ? undefined : reporter
  // No hook runs before the crew's own tools, and this is the last look.
  if (paneRole) endQuiet(root, state, paneRole, [])
  const isWriting = isWritingRun(task, run)
  const tree = isWriting && task.base ? await snapshot(workspaceOf(root, task)) : undefined
  const auditing = isWriting ? claimChanges(crew, task, run, input.files ?? [], tree) : undefined
  // If this fails, the next assignment makes its own.
  const patch = tree && preparePatch(root, task, tree).catch(() => {})
  const audited = (await auditing)?.changes

  const step = stepOf(task, run.step)
  const isPass = input.verdict === 'pass'
  const changes = isPass && !step.deliverable ? await writeOutput(crew, task, run, text, audited) : audited
  const deliverable = isPass && step.deliverable && writeDeliverable(root, task, run, text)

  const found = step.output ? undefined : await foundAfter(root, task, input, audited, tree)
  const next = crew.commit((d) => {
    if (paneRole) recordUsage(d, root, paneRole, task.id)
    if (deliverable) d.emit({ type: 'task.yielded', task: task.id, deliverable })
    report(d, { ...input, lastInHistory }, reporter, changes)
    return found ? dispatchWithReport(d, task.id, found) : []
  })
  await patch
  // What fails here is tried again, and told of, by `settle`.
  await handOver(crew, next).catch(() => {})
  await settle(crew)
}

/** The workspace as the next run will find it. If git fails here the report still stands, and that run is the one to say so. */
async function foundAfter(
  root: string,
  task: Task,
  { verdict }: Submission,
  audited?: Changes,
  tree?: string,
): Promise<Found | undefined> {
  if (audited) return tree ? { snapshot: tree, known: audited, changes: audited } : undefined
  const goesBack = verdict === 'fail' && task.pinned?.workspace !== 'none'
  return lookAt(root, task, goesBack).catch(() => undefined)
}
