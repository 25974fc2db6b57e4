// The gates that a change must pass before it is committed, locally or for a request.

import { currentProof } from '../../engine/runs/findings.ts'
import { checkStaleVerdicts, needsLedgerEntry, objectionToProof } from '../../engine/runs/landing.ts'
import type { RunResult } from '../../engine/runs/runs.ts'
import { hasWork, pathsWhere } from '../../engine/state/changes.ts'
import { forgeOf } from '../../engine/state/request.ts'
import { modeOf } from '../../engine/state/select.ts'
import type { Run, Task } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { shortName } from '../../git/history.ts'
import { versionsIn } from '../../git/trees.ts'
import { treeOf } from '../../lanes/branch.ts'
import { missingApprovals } from '../check/approvals.ts'
import { check } from '../check-step.ts'
import { askFeatures } from '../extension.ts'
import type { JobContext } from '../job.ts'
import { runCommitHooks } from './commit-hooks.ts'
import { describeLanding } from './describe-landing.ts'
import { generatedFiles } from './generated-files.ts'

export interface VerifiedChange {
  tree: string
  message: string
}

/** The checks that can be made before any rebase or test run. Returns a result if the landing ends here. */
export async function checkPreconditions(
  context: JobContext,
  run: Run,
  parent: string | null,
): Promise<RunResult | undefined> {
  const { crew, task } = context
  const { root, setup } = crew
  const early = await askFeatures(crew, (feature) => feature.beforeLanding?.(crew, task, parent))
  if (early) return early
  const { base } = worktreeOf(task)
  const committed = await versionsIn(root, base, Object.keys(task.changes))
  const isEmpty = !pathsWhere(task.changes, ({ after }, path) => committed.get(path) !== after).length
  const staleVerdicts = checkStaleVerdicts(setup, task, run)
  // On a forge, the user's merge is their approval.
  const isSupervised = modeOf(setup, task) === 'supervised' && !forgeOf(setup, task) && !staleVerdicts && !isEmpty
  const describe = isSupervised ? () => describeLanding(crew, task, run, parent) : undefined
  // The user has asked for exactly this change.
  const unapproved = task.undoes ? undefined : await missingApprovals(root, task, committed, describe)
  if (unapproved) return unapproved
  // A ticket whose files are gone already may still be in the ledger.
  if (isEmpty && task.undoes && (await generatedFiles(crew, task, run, parent)).size) return undefined
  if (!needsLedgerEntry(task)) return isEmpty ? nothingToLand(task) : staleVerdicts
  // A plan alone is not the work.
  if (hasWork(task) || task.grants.includes('empty')) return staleVerdicts
  return {
    verdict: 'blocked',
    body: 'The ticket has changed no file. Record it as delivered all the same?',
    wants: ['empty'],
  }
}

function nothingToLand({ changes }: Task): RunResult {
  const body = Object.keys(changes).length ? 'The branch has this change already.' : 'There was nothing to commit.'
  return { verdict: 'pass', body }
}

/** Runs the checks and the commit hooks on the change. If this returns undefined, the caller starts over. */
export async function verifyChange(context: JobContext, run: Run): Promise<VerifiedChange | RunResult | undefined> {
  const { crew, task } = context
  const { checked } = task
  const tree = await treeOf(crew.root, task)
  if (checked?.tree !== tree || !currentProof(task) || (checked.verdict === 'unverified' && crew.setup.commands.test)) {
    const result = await check(context, run)
    // Checks take so long that the preconditions may be out of date, so start over.
    if (result.verdict === 'pass' || result.verdict === 'unverified') return undefined
    const { rebases, target } = worktreeOf(task)
    if (result.verdict !== 'fail' || !rebases) return result
    const body = `${shortName(target)} has moved on, and the workspace now builds on it. Together they fail.\n\n${result.body}`
    return { ...result, body, raced: true }
  }
  const objection = objectionToProof(crew, task, run)
  if (objection) return objection
  const message = await runCommitHooks(context, run)
  return typeof message === 'string' ? { tree, message } : message
}
