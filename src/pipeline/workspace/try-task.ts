// Gives the user access to a task's files, for `agentcrew try`.

import { requireTask } from '../../engine/state/select.ts'
import { closeShells, openShell } from '../../engine/state/shells.ts'
import type { Task } from '../../engine/state/state.ts'
import { isWorkInJournal } from '../../engine/state/worktree.ts'
import { tryGit } from '../../git/git.ts'
import { makeBackupCommit, shortName } from '../../git/history.ts'
import { commitOf, treeWith } from '../../git/trees.ts'
import { withLaneFilesLock } from '../../lanes/locks.ts'
import { type Lane, laneNamed, laneOf } from '../../lanes/paths.ts'
import { populateLane } from '../../lanes/populate.ts'
import { readRecord, updateRecord } from '../../lanes/record.ts'
import { findStrayFiles, saveToBackupRef } from '../../lanes/stray-files.ts'
import type { Crew } from '../../runtime/crew.ts'
import { commitAndReconcile } from '../../runtime/reconcile.ts'
import { BadInput } from '../../system/errors.ts'
import { isAlive, thisProcess } from '../../system/process.ts'
import { describeFailure } from '../check/run-checks.ts'
import { waitForJobs } from '../tasks.ts'

/** For a task that has no lane. */
const TRY_LANE = 'try'

interface TryOptions {
  signal: AbortSignal
  log: (text: string) => void
}

/** No other task is given the lane until `work` is done. */
export async function withTaskLane<T>(
  crew: Crew,
  id: string,
  options: TryOptions,
  work: (lane: Lane) => Promise<T>,
): Promise<T> {
  // The task may be acquiring or releasing its lane.
  await waitForJobs(crew, id, ['prepare', 'release', 'remove'])
  const task = requireTask(crew.state, id)
  const lane = task.worktree?.status === 'ready' ? laneOf(crew, task) : laneNamed(crew, TRY_LANE)
  const shell = { task: task.id, lane: lane.name, process: thisProcess() }
  const isFirst = crew.commit((d) => openShell(d, shell, isAlive))
  try {
    if (lane.name !== TRY_LANE) {
      options.log(`${task.id} is at work here. What you change joins it only while a builder is at work too.`)
      return await work(lane)
    }
    if (isFirst) await populateTryLane(crew, lane, task, options)
    const result = await work(lane)
    await withLaneFilesLock(crew.root, lane, () => saveUserEdits(crew, lane, task.id, options))
    return result
  } finally {
    await commitAndReconcile(crew, (d) => closeShells(d, ({ pid }) => pid === process.pid))
  }
}

async function populateTryLane(crew: Crew, lane: Lane, task: Task, { signal, log }: TryOptions): Promise<void> {
  const { id, worktree, commits } = task
  const commit = (worktree && (await commitOf(crew.root, worktree.branch))) ?? commits.at(-1)
  if (!commit) throw new BadInput(`${id} has no files to try.`, `Run \`agentcrew task show ${id}\` to see where it is.`)
  const failure = await populateLane(crew, lane, commit, { signal, strays: { owner: `lane-${lane.name}` } })
  if (failure) log(describeFailure(failure))
}

async function saveUserEdits(crew: Crew, lane: Lane, id: string, { log }: TryOptions): Promise<void> {
  const { root } = crew
  const edits = await findStrayFiles(lane)
  const { commit: from = '' } = readRecord(lane)
  if (!edits.size) return
  const task = requireTask(crew.state, id)
  const commit = await makeBackupCommit(root, await treeWith(root, from, edits), [from], `The user's edits to ${id}`)
  // Edits join the branch only for a stopped task, because the branch is reread only when the task resumes.
  const branch = !isWorkInJournal(task) && task.status !== 'done' && task.worktree?.branch
  const hasJoined = branch && (await tryGit(root, ['update-ref', branch, commit, from])).ok
  const ref = hasJoined ? shortName(branch) : await saveToBackupRef(root, id, edits)
  updateRecord(lane, { commit })
  log(
    hasJoined
      ? `Your edits are on ${ref}. They are checked and judged when ${id} goes on.`
      : `${id} is not waiting for you, so your edits are no part of it. They are saved as ${ref}.`,
  )
}
