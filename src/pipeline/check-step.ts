// Runs the project's own commands on the tree that would be committed, and binds their outcome to that tree.

import { join } from 'node:path'
import { listFindings } from '../engine/runs/findings.ts'
import type { RunResult } from '../engine/runs/runs.ts'
import { pathsWhere, versionsOf } from '../engine/state/changes.ts'
import { listPaths } from '../engine/state/paths.ts'
import type { Changes, CheckedTree, Run, Task } from '../engine/state/state.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { checksOf, grantToRun, isApproved } from '../engine/tasks/checks.ts'
import { git } from '../git/git.ts'
import { locateInRepository } from '../git/root.ts'
import { stagedVersions, treeIn, versionsOnDisk } from '../git/trees.ts'
import { isFile } from '../git/worktree.ts'
import { runFile } from '../inbox/paths.ts'
import { commitToBranch } from '../lanes/branch.ts'
import { withCheckLane } from '../lanes/locks.ts'
import { isManifest } from '../lanes/package-managers.ts'
import type { Lane } from '../lanes/paths.ts'
import { findUnresolvedConflicts } from './branch/rebase.ts'
import { rebaseOntoLatest } from './branch/start-work.ts'
import { quarantine } from './check/approvals.ts'
import { cacheChecks, cachedChecks } from './check/base.ts'
import { classifyFailures, failsOnlyAsBase, failureKeysOf } from './check/known-failures.ts'
import { type CheckRun, logTo, resultOf, runChecks } from './check/run-checks.ts'
import { failedAmong } from './check/run-tests.ts'
import type { JobContext } from './job.ts'
import { readChangedFiles } from './proof/diff/changed-files.ts'
import { flakyFailureOfTask } from './proof/failures.ts'
import { prove } from './proof/prove.ts'
import type { CheckedChange } from './proof/trial.ts'

/** A linter that fixes files makes a new tree, which needs a round of its own. */
const MAX_ROUNDS = 3
const MAX_LISTED = 100
const FLAKY =
  'A test that this task has added or changed is flaky: it failed, and then passed with nothing changed. Make it reliable.'

export async function check(context: JobContext, run: Run): Promise<RunResult> {
  const { crew, signal } = context
  const { root } = crew
  const blocker = quarantine(context.task) ?? unapprovedCheck(context.task)
  if (blocker) return blocker
  const log = join(root, runFile(run, 'log'))
  const options = { signal, onOutput: logTo(log), onRefused: context.noteRefusals }
  for (let round = 1; ; round++) {
    const { task } = context
    const commit = await commitToBranch(root, task)
    const marked = await findUnresolvedConflicts(root, task, commit)
    if (marked.length)
      return { verdict: 'fail', body: `These files still have conflict markers:\n${listPaths(marked)}` }
    const checks = checksOf(crew.state, crew.setup, task)
    const base = await cachedChecks(crew, worktreeOf(task).base)
    const shouldRetry = (failed: CheckRun): boolean => !base || !failsOnlyAsBase(failed, base)
    const { ran, rewrites } = await withCheckLane(crew, signal, async (lane) => ({
      ran: await runChecks(crew, lane, commit, checks, { ...options, shouldRetry }),
      rewrites: await editsByChecks(lane, task),
    }))
    if (ran.failures.length) {
      const failed = resultOf(checks, ran.failures, log)
      const cause = await classifyFailures(context, ran, failed)
      if (cause === 'new') return failed
      // The target may have been fixed since the task began. A landing has already rebased onto it.
      if (round === 1 && context.job.kind === 'check' && (await rebaseOntoLatest(context))) continue
      if (cause !== 'known') return cause
    }
    if (!Object.keys(rewrites).length) {
      const files = await readChangedFiles(root, task.changes)
      const flaky = flakyFailureOfTask(ran, files, base)
      if (flaky) return { verdict: 'fail', body: `${FLAKY}\n\n${resultOf(checks, [flaky], log).body}` }
      return recordPass(
        { context, commit, files, ran, onOutput: options.onOutput },
        resultOf(checks, ran.failures, log, true),
      )
    }
    if (round === MAX_ROUNDS) {
      const advice = 'If they are only output, delete them, and have git ignore them.'
      return {
        verdict: 'fail',
        body: `These files change each time the checks run. ${advice}\n${listPaths(Object.keys(rewrites))}`,
      }
    }
    await context.amend(rewrites)
  }
}

/** Binds the outcome to the tree, with all else that code can establish about it. */
async function recordPass(change: CheckedChange, { verdict, body }: RunResult): Promise<RunResult> {
  const { context, commit, ran } = change
  const { crew, task } = context
  await cacheChecks(crew, commit, ran)
  const [tree, proof, failing] = [await treeIn(crew.root, commit), await prove(change), failureKeysOf(ran)]
  const checked = { tree, verdict: verdict as CheckedTree['verdict'], proof, ...(failing.length && { failing }) }
  context.commit((d) => d.emit({ type: 'tree.checked', task: task.id, checked }))
  const failed = (failing.length ? failedAmong(ran.tests) : []).slice(0, MAX_LISTED)
  const sections = [
    body,
    proof.shown.join(' '),
    proof.findings.length > 0 && `### Findings\n${listFindings(proof.findings)}`,
    failed.length > 0 && `### Tests that fail on the base too\n${failed.map(({ id }) => `- ${id}`).join('\n')}`,
    proof.notChecked.length > 0 && `### Not checked\n${proof.notChecked.map((text) => `- ${text}`).join('\n')}`,
  ]
  return { verdict, body: sections.filter(Boolean).join('\n\n') }
}

function unapprovedCheck(task: Task): RunResult | undefined {
  if (!task.check || isApproved(task)) return undefined
  const body = `${task.document} has a check that you have not approved. It would run in a shell:\n${task.check}`
  return { verdict: 'blocked', body, wants: [grantToRun(task.check)] }
}

/** Returns the edits that checks or hooks made to the task's files, and to lockfiles if it changes a manifest. */
export async function editsByChecks({ top, dir }: Lane, { changes }: Task): Promise<Changes> {
  const { toTop, fromTop } = locateInRepository(dir)
  const own = pathsWhere(changes, ({ after }) => after && isFile(after))
  const hasManifest = own.map(toTop).some(isManifest)
  const edited = hasManifest
    ? (await git(top, ['diff-files', '--name-only', '--ignore-submodules=dirty', '-z'])).split('\0')
    : []
  const locks = await stagedVersions(dir, edited.filter(isManifest).map(fromTop))
  const known = new Map([...locks, ...versionsOf(changes, 'after', own)])
  const now = await versionsOnDisk(dir, [...known.keys()], { store: true })
  const rewritten = [...now].filter(([path, after]) => after && after !== known.get(path))
  return Object.fromEntries(rewritten.map(([path, after]) => [path, { before: known.get(path) ?? null, after }]))
}
