// Runs the repository's hooks as `git commit` would: with the change staged, on its target branch.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RunResult } from '../../engine/runs/runs.ts'
import { forgeOf } from '../../engine/state/request.ts'
import type { Run } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { grantFor } from '../../engine/tasks/allowances.ts'
import { builderReportsIn } from '../../engine/tasks/history.ts'
import { git } from '../../git/git.ts'
import { recentSubjects } from '../../git/history.ts'
import { mayHaveHooks } from '../../git/hooks.ts'
import { attachHead, detachHead } from '../../git/linked-worktrees.ts'
import { gitFolderOf } from '../../git/root.ts'
import { commitToBranch } from '../../lanes/branch.ts'
import { withCheckLane } from '../../lanes/locks.ts'
import type { Lane } from '../../lanes/paths.ts'
import { populateLane } from '../../lanes/populate.ts'
import { runHook } from '../../lanes/run.ts'
import { JobFailed } from '../../system/errors.ts'
import { readWithin } from '../../system/files.ts'
import { withTempFolder } from '../../system/temp-folders.ts'
import { describeFailure } from '../check/run-checks.ts'
import { editsByChecks } from '../check-step.ts'
import { excerpt } from '../excerpt.ts'
import type { JobContext } from '../job.ts'
import { allowancesFor, sandboxAdvice } from '../sandbox-advice.ts'
import { subjectOf, trailersOf } from './message.ts'
import { bodyOf, withoutAnySecrets } from './message-body.ts'

const HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg']

/** Returns the commit message, or a hook's failure. Returns undefined if a hook rewrote the change. */
export async function runCommitHooks(context: JobContext, run: Run): Promise<string | RunResult | undefined> {
  const { crew, task, signal } = context
  const events = crew.journal.eventsOf(task)
  const reports = builderReportsIn(events).map(({ body }) => body)
  const subject = subjectOf(task, await recentSubjects(crew.root, worktreeOf(task).base), reports)
  const message = `${[withoutAnySecrets(crew, subject), bodyOf(crew, task, events), trailersOf(run)].filter(Boolean).join('\n\n')}\n`
  if (!(await mayHaveHooks(crew.root, HOOKS))) return message
  const commit = await commitToBranch(crew.root, task)
  const { outcome, rewrites } = await withCheckLane(crew, signal, async (lane) => {
    const failure = await populateLane(crew, lane, commit, { signal })
    if (failure) throw new JobFailed(`The lane for the commit hooks could not be set up.\n${describeFailure(failure)}`)
    const outcome = await withTempFolder((scratch) =>
      onBranch(context, lane, commit, () => runHooks(context, lane, run, message, scratch)),
    )
    return { outcome, rewrites: await editsByChecks(lane, task) }
  })
  // Many hooks fail for no other reason than that they have reformatted a file.
  if (!Object.keys(rewrites).length) return outcome
  await context.amend(rewrites)
  return undefined
}

/** Hooks inspect the staged diff, so HEAD must be a branch at the parent. The task's own branch is past it. */
async function onBranch<T>(
  { crew, task }: JobContext,
  { top }: Lane,
  commit: string,
  work: () => Promise<T>,
): Promise<T> {
  const { branch, target, base } = worktreeOf(task)
  const tempBranch = forgeOf(crew.setup, task) && `${branch}-commit`
  if (tempBranch) await git(top, ['update-ref', tempBranch, base])
  await attachHead(top, tempBranch || target)
  try {
    return await work()
  } finally {
    await detachHead(top, commit)
    if (tempBranch) await git(top, ['update-ref', '-d', tempBranch])
  }
}

async function runHooks(
  context: JobContext,
  lane: Lane,
  run: Run,
  proposed: string,
  scratch: string,
): Promise<string | RunResult> {
  const { crew, signal } = context
  const [subject = ''] = proposed.split('\n')
  const file = join(scratch, 'COMMIT_EDITMSG')
  // Some hooks look for it in git's folder, which they cannot write.
  for (const path of [file, join(gitFolderOf(lane.top), 'COMMIT_EDITMSG')]) writeFileSync(path, proposed)
  const argsOf: Record<string, string[]> = { 'prepare-commit-msg': [file, 'message'], 'commit-msg': [file] }
  for (const name of HOOKS) {
    const args = argsOf[name] ?? []
    const ran = await runHook(crew, lane, { name, args, scratch }, { signal, onRefused: context.noteRefusals })
    if (!ran?.failure) continue
    const body = `The repository's ${name} hook ${ran.failure}.\n\n${excerpt(ran.output)}`
    // A builder cannot fix a sandbox refusal.
    if (ran.refused.length)
      return { verdict: 'blocked', body: `${sandboxAdvice(ran)}\n\n${body}`, wants: allowancesFor(ran).map(grantFor) }
    const advice = args.length
      ? `\n\nThe subject was "${subject}". To give another, put a line \`Commit: <subject>\` in the report, and for another body a paragraph \`Summary: <text>\`.`
      : ''
    return { verdict: 'fail', body: body + advice }
  }
  const message = readWithin(scratch, file)?.toString().trim() || subject
  // Recovery finds the commit by its trailers, so restore them if a hook removed them.
  return message.includes(trailersOf(run)) ? `${message}\n` : `${message}\n\n${trailersOf(run)}\n`
}
