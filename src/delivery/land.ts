// Makes the task's commit, once, and only of the tree that has passed.
import { isSameChanges, pathsWhere, versionsOf } from '../engine/changes.ts'
import { intendLanding, voidVerdicts } from '../engine/landing.ts'
import { completeRun, type Result } from '../engine/runs.ts'
import type { Landing, Run } from '../engine/state.ts'
import { JobFailed } from '../errors.ts'
import { git, tryGit } from '../git/git.ts'
import { commitOfRun, currentBranch, hasIdentity, makeCommit, operationInProgress } from '../git/history.ts'
import { runHook } from '../git/hooks.ts'
import { commitOf, stage, treeWith, versionsIn } from '../git/trees.ts'
import { missingApprovals } from './approvals.ts'
import { listPaths, othersChanges } from './changes.ts'
import { check } from './check.ts'
import { passHooks } from './commit-hooks.ts'
import type { JobAtHand } from './job.ts'

/** A try starts over after a check, when a hook has rewritten a file, and when the branch has moved. */
const TRIES = 8

/** Gives a result only if there is no commit. */
export async function land(hand: JobAtHand, run: Run): Promise<Result | undefined> {
  for (let tries = 0; tries < TRIES; tries++) {
    const obstacle = hand.task.landing ? undefined : await tryLanding(hand, run)
    if (obstacle) return obstacle
    const { landing } = hand.task
    if (landing && (await conclude(hand, run, landing))) return undefined
  }
  return { verdict: 'blocked', body: 'The files or the branch kept changing while the commit was being made.' }
}

async function tryLanding(hand: JobAtHand, run: Run): Promise<Result | undefined> {
  const { root, setup } = hand.crew
  const changes = await hand.refreshChanges('user')
  const parent = await commitOf(root)
  const committed = await versionsIn(root, parent, Object.keys(changes))
  const unapproved = await missingApprovals(root, hand.task, parent)
  if (unapproved) return unapproved
  if (!pathsWhere(changes, ({ after }, path) => committed.get(path) !== after).length)
    return nothingToLand(hand, parent)
  const voided = voidVerdicts(setup, hand.task, run)
  if (voided) return voided
  const branch = await readyBranch(root)

  const tree = await treeWith(root, parent, versionsOf(changes, 'after'))
  const { checked } = hand.task
  if (checked?.tree !== tree || (checked.verdict === 'unverified' && setup.commands.test)) {
    const result = await check(hand, run)
    // Checks take long enough for everything above to be out of date.
    return result.verdict === 'fail' ? result : undefined
  }
  const message = await passHooks(hand, run, parent)
  // Many hooks fail for no other reason than that they have reformatted a file.
  if (!isSameChanges(await hand.refreshChanges('crew'), changes)) return undefined
  if (typeof message !== 'string') return message

  const commit = await makeCommit(root, tree, parent, message)
  // Hooks and signing take time as well, in which the user may have switched branches or begun a merge.
  if ((await readyBranch(root)) !== branch) return undefined
  const refusal = hand.commit((d) => intendLanding(d, run, tree, { commit, parent, branch }))
  if (refusal) return refusal
  // git moves the branch only if it is still at `parent`.
  const reason = `commit: ${message.split('\n')[0]}`
  const moved = await tryGit(root, ['update-ref', '-m', reason, branch, commit, parent ?? ''])
  if (moved.ok || (await commitOf(root, branch)) !== parent) return undefined
  hand.commit((d) => d.emit({ type: 'land.intended', task: run.task, landing: null }))
  throw new JobFailed(`git would not move ${branch}: ${moved.stderr.trim()}`)
}

async function nothingToLand({ crew, task }: JobAtHand, head: string | null): Promise<Result> {
  if (Object.keys(task.changes).length) return { verdict: 'pass', body: 'The branch has this change already.' }
  const others = task.commits.length ? [] : await othersChanges(crew.root, task, head)
  if (!others.length || task.grants.includes('empty')) return { verdict: 'pass', body: 'There was nothing to commit.' }
  const body = `It would end with no commit. These files have changed meanwhile, but no role has claimed them:\n${listPaths(others)}`
  return { verdict: 'blocked', body, wants: ['empty'] }
}

async function readyBranch(root: string): Promise<string> {
  const [operation, branch, isKnown] = await Promise.all([
    operationInProgress(root),
    currentBranch(root),
    hasIdentity(root),
  ])
  if (operation) throw new JobFailed(`A ${operation} is in progress in the checkout.`, 'Finish or abort it first.')
  if (!branch) throw new JobFailed('HEAD is detached, so a commit could get lost.', 'Run `git switch -c NAME` first.')
  if (!isKnown)
    throw new JobFailed('git does not know who you are.', 'Set user.name and user.email with `git config` first.')
  return branch
}

/** Finds out what came of an intended commit. After a crash this is all that is known of it. */
async function conclude(hand: JobAtHand, run: Run, { branch, parent }: Landing): Promise<boolean> {
  const { crew, task } = hand
  const { root, setup } = crew
  const commit = await commitOfRun(root, run.id, branch, parent)
  if (!commit) {
    hand.commit((d) => d.emit({ type: 'land.intended', task: task.id, landing: null }))
    return false
  }
  // The commit was made beside the user's index, which would now show it as undone.
  if ((await currentBranch(root)) === branch) {
    const before = await versionsIn(root, parent, Object.keys(task.changes))
    const landed = pathsWhere(task.changes, ({ after }, path) => before.get(path) !== after)
    await stage(root, await versionsIn(root, branch, landed))
  }
  const body = await describeCommit(hand, commit, branch)
  hand.commit((d) => {
    d.emit({ type: 'land.complete', task: task.id, commit })
    completeRun(d, run, { verdict: 'pass', body })
  })
  await runHook(root, 'post-commit', { timeoutSeconds: setup.checks.timeoutSeconds })
  return true
}

async function describeCommit({ crew, task }: JobAtHand, commit: string, branch: string): Promise<string> {
  const [summary, others] = await Promise.all([
    git(crew.root, [
      'diff-tree',
      '--root',
      '--abbrev',
      '-r',
      '--find-renames',
      '--stat=80,60,12',
      '--format=%h %s',
      commit,
    ]),
    othersChanges(crew.root, task, commit),
  ])
  const [headline, ...stat] = summary.split('\n').filter(Boolean)
  return [
    `Committed on ${branch.replace('refs/heads/', '')}, and not pushed: ${headline}`,
    task.checked?.verdict === 'pass' ? 'The checks passed on this very tree.' : 'No test has run on it.',
    ...(others.length ? [`Changed meanwhile and left uncommitted:\n${listPaths(others)}`] : []),
    ...stat,
  ].join('\n')
}
