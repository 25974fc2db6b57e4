// The change that an undo starts with: the reverse of what its task landed, merged into the branch as it is now.

import { versionsOf } from '../../engine/state/changes.ts'
import { listPaths } from '../../engine/state/paths.ts'
import { requireTask } from '../../engine/state/select.ts'
import type { Changes, Undoes } from '../../engine/state/state.ts'
import { landingsIn } from '../../engine/tasks/history.ts'
import { endTask } from '../../engine/tasks/steering.ts'
import { git } from '../../git/git.ts'
import { makeBackupCommit, TASK_TRAILER } from '../../git/history.ts'
import { compareTrees, treeWith } from '../../git/trees.ts'
import type { Work } from '../../lanes/branch.ts'
import type { JobContext } from '../job.ts'
import { cherryPickWork } from './rebase.ts'

const MAX_LISTED = 20

/**
 * Reverses the task's own changes, and not its commits: those may be merges, and hold generated files such as the
 * ledger, in which every later landing would be a conflict. On a conflict, ends the undo and aborts the job.
 */
export async function revertedWork(context: JobContext, undoes: Undoes, tip: string): Promise<Work> {
  const { root, state, journal } = context.crew
  const landings = landingsIn(journal.eventsOf(requireTask(state, undoes.task)))
  let head = tip
  for (const [index, commit] of [...undoes.commits.entries()].reverse()) {
    const changes = landings[index]?.changes ?? {}
    const landed = await treeWith(root, commit, versionsOf(changes, 'after'))
    const base = await makeBackupCommit(root, landed, [commit], 'Landed')
    const { tree, conflicts } = await cherryPickWork(context, { base, changes: reversed(changes) }, head, 'Revert')
    if (conflicts.size) await giveUp(context, undoes, `${commit}..${tip}`, [...conflicts.keys()])
    if (tree) head = await makeBackupCommit(root, tree, [head], 'Revert')
  }
  return { base: tip, changes: (await compareTrees(root, tip, head)).changes }
}

function reversed(changes: Changes): Changes {
  return Object.fromEntries(
    Object.entries(changes).map(([path, { before, after }]) => [path, { before: after, after: before }]),
  )
}

/** Resolving a conflict takes judgement, and an undo has no role that could use any. */
async function giveUp(context: JobContext, undoes: Undoes, since: string, paths: string[]): Promise<void> {
  const format = `--format=%h %s %(trailers:key=${TASK_TRAILER},separator=%x20)`
  const search = ['log', '--no-show-signature', '-n', String(MAX_LISTED), format, since]
  const later = await git(context.crew.root, [...search, '--', ...paths.slice(0, MAX_LISTED)])
  const commits = later
    .split('\n')
    .flatMap((line) => line.replace(new RegExp(`${TASK_TRAILER}: (\\S+)$`), '($1)').trim() || [])
  const reason = [
    `Later work conflicts with undoing ${undoes.task}, in:\n${listPaths(paths)}`,
    ...(commits.length ? [`These commits have changed that since:\n${listPaths(commits)}`] : []),
    `Undo the later work first, or add a task that asks the crew to take ${undoes.task} out.`,
  ]
  context.commit((d, task) => endTask(d, task, 'failed', reason.join('\n')))
  context.abort()
  context.signal.throwIfAborted()
}
