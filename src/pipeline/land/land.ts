// Makes the task's commit, once, and only of the tree that has passed.

import { dropFixedFailures } from '../../engine/runs/findings.ts'
import { describeChecked, recordLandingIntent } from '../../engine/runs/landing.ts'
import { completeRun, type RunResult } from '../../engine/runs/runs.ts'
import { versionsOf } from '../../engine/state/changes.ts'
import type { Landing, Run } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { git, tryGit } from '../../git/git.ts'
import { commitOfRun, makeCommit, pathsChangedBy, shortName } from '../../git/history.ts'
import { checkedOutAt } from '../../git/linked-worktrees.ts'
import { topOf } from '../../git/root.ts'
import { commitOf, treeWith } from '../../git/trees.ts'
import { runHook } from '../../lanes/run.ts'
import { JobFailed } from '../../system/errors.ts'
import { rebase } from '../branch/rebase.ts'
import { cacheChecks, cachedChecks } from '../check/base.ts'
import { featuresOf } from '../extension.ts'
import type { JobContext } from '../job.ts'
import { parentOn, requireIdentity, requireNoOperation, requireNoOverwrite, updateCheckout } from '../target.ts'
import { checkPreconditions, verifyChange } from './gates.ts'
import { generatedFiles, isOverwritten } from './generated-files.ts'

/** A try is repeated after a check, after a hook rewrites a file, and when the branch has moved. */
const MAX_TRIES = 8

/** Returns a result only if no commit was made. */
export async function land(context: JobContext, run: Run): Promise<RunResult | undefined> {
  const { crew } = context
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    // A task whose landing 0.3.0 began in the checkout has no branch yet.
    context.abortIfSuperseded(crew.state, crew.setup)
    context.signal.throwIfAborted()
    const obstacle = context.task.landing ? undefined : await tryLanding(context, run)
    if (obstacle) return obstacle
    const { landing } = context.task
    if (landing && (await finishLanding(context, run, landing))) return undefined
  }
  return { verdict: 'blocked', body: 'The files or the branch kept changing while the commit was being made.' }
}

async function tryLanding(context: JobContext, run: Run): Promise<RunResult | undefined> {
  const { root } = context.crew
  const { changes } = context.task
  const { target: branch, base, taken } = worktreeOf(context.task)
  const parent = await parentOn(root, branch)
  const blocker = await checkPreconditions(context, run, parent)
  if (blocker) return blocker
  if (parent && parent !== base) return rebase(context, run, parent)
  await requireNoOperation(root, branch)
  await requireIdentity(root)
  const verified = await verifyChange(context, run)
  // Checks and hooks take time, in which the user may have committed or begun a merge.
  if ((await commitOf(root, branch)) !== parent) return undefined
  if (!verified || 'verdict' in verified) return verified
  const { tree, message } = verified

  const generated = await generatedFiles(context.crew, context.task, run, parent)
  const withGenerated = generated.size ? await treeWith(root, tree, generated) : tree
  const commit = await makeCommit(root, withGenerated, [parent], message)
  await requireNoOperation(root, branch)
  const overwritten = [...generated].filter(([path]) => isOverwritten(context.crew, path))
  await requireNoOverwrite(root, branch, parent, new Map([...versionsOf(changes, 'after'), ...overwritten]), taken)
  const refusal = context.commit((d) => recordLandingIntent(d, run, tree, { commit, parent, branch }))
  if (refusal) return refusal
  // git moves the branch only if it is still at `parent`.
  const reason = `commit: ${message.split('\n')[0]}`
  const moved = await tryGit(root, ['update-ref', '-m', reason, branch, commit, parent ?? ''])
  if (moved.ok || (await commitOf(root, branch)) !== parent) return undefined
  context.commit((d) => d.emit({ type: 'land.intended', task: run.task, landing: null }))
  throw new JobFailed(`git would not move ${branch}: ${moved.stderr.trim()}`)
}

/** Completes an intended landing if its commit exists. After a crash, the intent is the only record of it. */
async function finishLanding(context: JobContext, run: Run, { branch, parent }: Landing): Promise<boolean> {
  const { crew, task } = context
  const { root } = crew
  const commit = await commitOfRun(root, run.id, branch, parent)
  if (!commit) {
    context.commit((d) => d.emit({ type: 'land.intended', task: task.id, landing: null }))
    return false
  }
  const work = Object.keys(task.changes)
  const changed = await pathsChangedBy(root, commit)
  const generated = changed.filter((path) => !work.includes(path) && isOverwritten(crew, path))
  await updateCheckout(root, branch, parent, [...work, ...generated], task.worktree?.taken)
  // Its tree differs from the checked one only by generated files.
  const ran = task.checked && (await cachedChecks(crew, task.checked.tree))
  if (ran) await cacheChecks(crew, commit, ran)
  for (const feature of featuresOf(crew)) await feature.afterLanding?.(crew, task, { branch, parent, commit }, changed)
  const body = await describeCommit(context, commit, branch)
  context.commit((d) => {
    dropFixedFailures(d, task)
    d.emit({ type: 'land.complete', task: task.id, commit })
    completeRun(d, run, { verdict: 'pass', body })
  })
  const cwd = await checkedOutAt(root, branch)
  if (cwd) await runHook(crew, cwd, { name: 'post-commit' }, {})
  return true
}

async function describeCommit({ crew, task }: JobContext, commit: string, branch: string): Promise<string> {
  const format = ['--root', '--abbrev', '-r', '--find-renames', '--stat=80,60,12', '--format=%h %s']
  const summary = await git(topOf(crew.root), ['diff-tree', ...format, commit])
  const [headline, ...stat] = summary.split('\n').filter(Boolean)
  return [
    `Committed on ${shortName(branch)}, and not pushed: ${headline}`,
    describeChecked(task),
    ...(task.request?.url ? [`Its request was left as it is. Close it, unless it is merged: ${task.request.url}`] : []),
    ...stat,
  ].join('\n')
}
