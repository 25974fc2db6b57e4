// Accepts a report, and audits what its run has really changed.

import { join } from 'node:path'
import { dueJob } from '../engine/runs/jobs.ts'
import { type ReportInput, report, reportableRun, reportText } from '../engine/runs/report.ts'
import { mergeChanges } from '../engine/state/changes.ts'
import { hasWorkspace, usesLane } from '../engine/state/lanes.ts'
import { activeRunsOf, isAgent, isWritingRun, requireTask, stepOf } from '../engine/state/select.ts'
import type { Changes, Run, Task } from '../engine/state/state.ts'
import { checkProposals } from '../engine/tasks/spawn.ts'
import { lastTaskNumber } from '../git/history.ts'
import { outputChangeAt, readWork, requireCommittable, saveChanges } from '../lanes/audit.ts'
import { withLaneFilesLock } from '../lanes/locks.ts'
import { detectLostLane } from '../lanes/lost.ts'
import { laneOf } from '../lanes/paths.ts'
import { findStrayFiles, submoduleEdits } from '../lanes/stray-files.ts'
import { outputPath, writeDeliverable, writeInCheckout } from '../roles/deliverable.ts'
import { dispatchWithReport } from '../roles/dispatch.ts'
import { recordUsage } from '../roles/usage.ts'
import { requireRunHolder } from '../runtime/caller.ts'
import type { Crew } from '../runtime/crew.ts'
import { tryReconcile } from '../runtime/reconcile.ts'
import { JobFailed } from '../system/errors.ts'
import { writeWithin } from '../system/files.ts'
import { evidenceOf } from './evidence/evidence.ts'

/** `reporter` is the role that calls, or undefined for the user. */
export async function submitReport(crew: Crew, input: ReportInput, reporter: string | undefined): Promise<void> {
  const { root, state, setup } = crew
  const run = reportableRun(state, setup, input.run, reporter)
  if (reporter) requireRunHolder(state, run)
  const task = requireTask(state, run.task)
  const text = reportText(task, run, input)
  const isSpawning = checkProposals(state, setup, task, run, input).length > 0
  const lastInHistory = isSpawning ? await lastTaskNumber(root) : undefined
  if (detectLostLane(crew, task) || !hasWorkspace(task, run)) {
    await tryReconcile(crew)
    // Wait for the new lane, because anything written there before it is ready would be removed.
    for await (const now of crew.follow()) if (dueJob(now, setup, requireTask(now, task.id))?.kind !== 'prepare') break
    throw new JobFailed(
      `The lane of ${task.id} has been deleted, and had to be made again.`,
      'Redo what this run changed, then report.',
    )
  }

  const paneRole = run.headless ? undefined : reporter
  const step = stepOf(task, run.step)
  const isPass = input.verdict === 'pass'
  const evidence =
    step.judge && reporter && isAgent(setup, reporter) ? await evidenceOf(crew, run, reporter) : undefined
  const isClean = await isLaneUnchanged(crew, task, run)
  const record = (changes?: Changes): void => {
    const deliverable = isPass && step.deliverable && writeDeliverable(root, task, run, text)
    crew.commit((d) => {
      if (paneRole) recordUsage(d, root, paneRole, task.id)
      if (deliverable) d.emit({ type: 'task.yielded', task: task.id, deliverable })
      if (isClean) d.emit({ type: 'worktree.clean', task: task.id })
      report(d, { ...input, lastInHistory }, reporter, changes, evidence)
      dispatchWithReport(d, task.id)
    })
  }
  const output = isPass && !step.deliverable ? outputPath(task, step.output ?? '') : ''
  if (output && !usesLane(task) && !writeInCheckout(root, output, `${text}\n`)) throw cannotWrite(output)
  const readsLane = usesLane(task) && (output || isWritingRun(task, run))
  if (readsLane)
    await withLaneFilesLock(root, laneOf(crew, task), async () =>
      record(await saveReportedWork(crew, run, isPass, output, text)),
    )
  else record()
  await tryReconcile(crew)
}

/** If the judges left the lane unchanged, the next role can use it without a reset. */
async function isLaneUnchanged(crew: Crew, task: Task, run: Run): Promise<boolean> {
  const isLast = activeRunsOf(task).length === 1 && !run.lane && !isWritingRun(task, run)
  if (!isLast || task.worktree?.status !== 'ready' || !task.worktree.isVisited) return false
  const lane = laneOf(crew, task)
  return !(await findStrayFiles(lane)).size && !(await submoduleEdits(lane)).length
}

/** Commits the task's changes and the step's `output` to its branch, before the report is journalled. */
async function saveReportedWork(crew: Crew, run: Run, isPass: boolean, output: string, text: string): Promise<Changes> {
  const { root, state, setup } = crew
  // Check again: if the run was withdrawn meanwhile, its lane may belong to another task by now.
  reportableRun(state, setup, run.id, run.role)
  const task = requireTask(state, run.task)
  const lane = laneOf(crew, task)
  const work = isWritingRun(task, run) ? await readWork(root, lane, task) : task.changes
  if (isPass && isWritingRun(task, run)) await requireCommittable(lane, work)
  if (output && !writeWithin(lane.top, join(lane.dir, output), `${text}\n`)) throw cannotWrite(output)
  const changes = output ? mergeChanges(work, await outputChangeAt(lane.dir, task, output)) : work
  await saveChanges(root, lane, { ...task, changes })
  return changes
}

function cannotWrite(path: string): JobFailed {
  return new JobFailed(`The step's output cannot be written to ${path}.`, 'Move what is in its way, and report again.')
}
