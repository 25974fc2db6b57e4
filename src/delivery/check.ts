// Runs the project's own commands, and binds their outcome to the tree that would be committed.
import { join } from 'node:path'
import { pathsWhere, versionsOf } from '../engine/changes.ts'
import { type Check, checksOf, grantToRun, isApproved } from '../engine/checks.ts'
import type { Result } from '../engine/runs.ts'
import type { Run, Task } from '../engine/state.ts'
import { commitOf, treeWith } from '../git/trees.ts'
import { runFile } from '../inbox/paths.ts'
import { runCommand } from '../system/command.ts'
import { writeFile } from '../system/files.ts'
import { quarantine } from './approvals.ts'
import { listPaths } from './changes.ts'
import { excerpt } from './excerpt.ts'
import type { JobAtHand } from './job.ts'
import { checkpoint, sweep } from './worktree/keep.ts'
import { unresolved } from './worktree/rebase.ts'

/** A linter that fixes files makes a new tree, which needs a round of its own. */
const ROUNDS = 3

export async function check(hand: JobAtHand, run: Run): Promise<Result> {
  const { root } = hand.crew
  let changes = await hand.refreshChanges('user')
  const objection = quarantine(hand.task) ?? unapprovedCheck(hand.task)
  if (objection) return objection
  await sweep(hand, 'strays')
  for (let round = 1; ; round++) {
    const { task } = hand
    const tree = await treeWith(root, task.worktree?.base ?? (await commitOf(root)), versionsOf(changes, 'after'))
    const marked = await unresolved(root, task, tree)
    if (marked.length)
      return { verdict: 'fail', body: `These files still have conflict markers:\n${listPaths(marked)}` }
    if (task.worktree) await checkpoint(hand)
    const checks = checksOf(hand.crew.state, hand.crew.setup, task)
    const { verdict, body } = await runChecks(root, checks, hand.place, runFile(run, 'log'))
    const after = await hand.refreshChanges('crew')
    await sweep(hand, 'litter')
    const rewritten = pathsWhere(changes, (change, path) => after[path]?.after !== change.after)
    if (verdict !== 'pass' && verdict !== 'unverified') return { verdict, body }
    if (!rewritten.length) {
      hand.commit((d) => d.emit({ type: 'tree.checked', task: run.task, checked: { tree, verdict } }))
      return { verdict, body }
    }
    if (round === ROUNDS) {
      const advice = 'If they are only output, delete them, and leave them out of `files`.'
      return {
        verdict: 'fail',
        body: `These files change each time the checks run. ${advice}\n${listPaths(rewritten)}`,
      }
    }
    changes = after
  }
}

function unapprovedCheck(task: Task): Result | undefined {
  if (!task.check || isApproved(task)) return undefined
  const body = `${task.document} has a check that you have not approved. It would run in a shell:\n${task.check}`
  return { verdict: 'blocked', body, wants: [grantToRun(task.check)] }
}

/** All of them, so that one return to the builder shows everything that is wrong. */
export async function runChecks(
  root: string,
  checks: Check[],
  place: JobAtHand['place'],
  log: string,
): Promise<Result> {
  const lines: string[] = []
  const failures: string[] = []
  let whole = ''
  for (const { name, command, kind } of checks) {
    const { failure, output } = await runCommand(root, command, place)
    whole += `$ ${command}\n${output}\n`
    writeFile(join(root, log), whole)
    lines.push(`- ${name}: \`${command}\` ${failure ?? 'passed'}`)
    if (failure) failures.push(`### ${name}\n\n${excerpt(output)}`)
    // The tests would only fail for the same reason.
    if (failure && kind === 'prepares') break
  }
  const summary = lines.join('\n')
  const whereLog = `The whole output is in ${place.cwd === root ? log : join(root, log)}.`
  if (failures.length) return { verdict: 'fail', body: [summary, ...failures, whereLog].join('\n\n') }
  if (checks.some(({ kind }) => kind === 'tests')) return { verdict: 'pass', body: summary }
  return {
    verdict: 'unverified',
    body: `No test command is configured, so no test has run on this change.\n${summary}`.trim(),
  }
}
