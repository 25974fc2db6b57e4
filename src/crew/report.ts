// Takes a report, with an audit of what its run has really changed.

import { existsSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { type Audit, audit, listPaths } from '../delivery/changes.ts'
import { hasLostWorktree } from '../delivery/worktree/lost.ts'
import { mergeChanges } from '../engine/changes.ts'
import { isWithin, leadsOutside } from '../engine/paths.ts'
import { type Found, isWritingRun, type ReportInput, report, reportableRun, reportText } from '../engine/runs.ts'
import { requireTask, stepOf } from '../engine/select.ts'
import { checkProposals } from '../engine/spawn.ts'
import type { Changes, Run, Task, Version } from '../engine/state.ts'
import { workspaceOf } from '../engine/worktree.ts'
import { BadInput, JobFailed, unless } from '../errors.ts'
import { lastTaskNumber } from '../git/history.ts'
import { commitOf, snapshot, versionsIn } from '../git/trees.ts'
import { endQuiet } from '../inbox/quiet.ts'
import { writeFile } from '../system/files.ts'
import { requireHolder } from './caller.ts'
import type { Crew } from './crew.ts'
import { outputPath, writeDeliverable } from './deliverable.ts'
import { dispatchWithReport, handOver, lookAt } from './dispatch.ts'
import { preparePatch } from './mail/patch.ts'
import { act, settle } from './reconcile.ts'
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
  // No hook runs before the crew's own tools, and this is the last look.
  if (reporter && !run.headless) endQuiet(root, state, reporter, [])
  const isWriting = isWritingRun(task, run)
  const tree = isWriting && task.base ? await snapshot(workspaceOf(root, task)) : undefined
  const auditing = isWriting ? claimChanges(crew, task, run, input.files ?? [], tree) : undefined
  // If this fails, the next assignment makes its own.
  const patch = tree && preparePatch(root, task, tree).catch(() => {})
  const audited = (await auditing)?.changes
  const yields = stepOf(task, run.step).deliverable
  const changes = input.verdict === 'pass' && !yields ? await writeOutput(crew, task, run, text, audited) : audited
  const deliverable = input.verdict === 'pass' && yields && writeDeliverable(root, task, run, text)
  const found = stepOf(task, run.step).output ? undefined : await foundAfter(root, task, input, audited, tree)
  const next = crew.commit((d) => {
    if (reporter && !run.headless) recordUsage(d, root, reporter, task.id)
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

async function claimChanges(crew: Crew, task: Task, run: Run, files: string[], tree?: string): Promise<Audit> {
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

/** A step's `output` is written before its report is journalled, so that no crash can leave a pass without it. */
async function writeOutput(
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
