// Detects that the user merged a task's branch with git instead of answering its ask, and completes the landing.

import { needsLedgerEntry } from '../../engine/runs/landing.ts'
import { completeRun } from '../../engine/runs/runs.ts'
import type { Step } from '../../engine/setup/flow.ts'
import { isSameChanges } from '../../engine/state/changes.ts'
import type { Decision } from '../../engine/state/decision.ts'
import { asksWhere, openTasks, requireTask, runId } from '../../engine/state/select.ts'
import type { Run, State, Task } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { git } from '../../git/git.ts'
import { mergeBase, shortName } from '../../git/history.ts'
import { commitOf, versionsIn } from '../../git/trees.ts'
import type { Crew } from '../../runtime/crew.ts'

/** Throttled because the timer ticks every second, possibly all night. */
const POLL_MS = 5000
/** Enough to find the commit by, and few enough for a command line. */
const MAX_PATHS = 100
let polledAt = 0

export async function detectManualMerges(crew: Crew): Promise<void> {
  const waiting = openTasks(crew.state).filter((task) => awaitedLanding(crew.state, task))
  if (!waiting.length || Math.abs(Date.now() - polledAt) < POLL_MS) return
  polledAt = Date.now()
  for (const task of waiting) {
    const commit = await findMergeCommit(crew.root, task)
    if (commit) crew.commit((d) => recordMerge(d, task, commit))
  }
}

/** Returns the `land` step at which the task waits. Excludes tickets, whose ledger entry still needs a yes. */
function awaitedLanding(state: State, task: Task): Step | undefined {
  const isAsked = asksWhere(state, (ask) => ask.task === task.id && Boolean(ask.resume)).length > 0
  if (!isAsked || task.worktree?.status !== 'resting' || needsLedgerEntry(task) || task.request) return undefined
  return task.pinned?.steps.find(({ stage, action }) => stage === task.stage && action === 'land')
}

/** The commit that has brought the task's work to its target: a merge, a fast-forward or a squash. */
async function findMergeCommit(root: string, task: Task): Promise<string | undefined> {
  const { branch, target, base } = worktreeOf(task)
  const tip = await commitOf(root, target)
  const own = tip && tip !== base && (await commitOf(root, branch))
  if (!tip || !own) return undefined
  const paths = Object.keys(task.changes)
  const [theirs, ours] = await Promise.all([versionsIn(root, tip, paths), versionsIn(root, own, paths)])
  // A branch that the user has reset is in the target's history too.
  const worked = paths.filter((path) => ours.get(path) !== task.changes[path]?.before)
  if (!worked.length) return undefined
  const isThere =
    paths.every((path) => theirs.get(path) === ours.get(path)) || (await mergeBase(root, tip, own)) === own
  if (!isThere) return undefined
  const search = ['rev-list', '--first-parent', '--max-count=1', tip, `^${base}`]
  return (await git(root, [...search, '--', ...worked.slice(0, MAX_PATHS)])) || own
}

function recordMerge(d: Decision, { id, changes }: Task, commit: string): void {
  const task = requireTask(d.state, id)
  const step = awaitedLanding(d.state, task)
  if (!step || !isSameChanges(task.changes, changes)) return
  const { branch, target } = worktreeOf(task)
  const attempt = (task.attempts[step.name] ?? 0) + 1
  const run = runId(id, step.name, attempt)
  d.drop((ask) => ask.task === id)
  d.emit({ type: 'task.moved', task: id, stage: step.stage })
  d.emit({ type: 'run.started', task: id, run, step: step.name, attempt, writes: [[]], serve: false })
  d.emit({ type: 'land.complete', task: id, commit })
  const body = `The user has merged ${shortName(branch)} into ${shortName(target)}, as ${commit.slice(0, 7)}. No check has run on the merge.`
  completeRun(d, task.runs[0] as Run, { verdict: 'pass', body })
}
