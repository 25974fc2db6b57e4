// Runs the project's own commands, and binds their outcome to the tree that would be committed.
import { join } from 'node:path'
import { pathsWhere, versionsOf } from '../engine/changes.ts'
import type { Result } from '../engine/runs.ts'
import type { Run } from '../engine/state.ts'
import { commitOf, treeWith } from '../git/trees.ts'
import { runFile } from '../inbox/paths.ts'
import { runCommand } from '../system/command.ts'
import { writeFile } from '../system/files.ts'
import { listPaths } from './changes.ts'
import { excerpt } from './excerpt.ts'
import type { JobAtHand } from './job.ts'

const CHECKS = ['lint', 'build', 'test'] as const
/** A linter that fixes files makes a new tree, which needs a round of its own. */
const ROUNDS = 3

export async function check(hand: JobAtHand, run: Run): Promise<Result> {
  const { root } = hand.crew
  let changes = await hand.refreshChanges('user')
  for (let round = 1; ; round++) {
    const tree = await treeWith(root, await commitOf(root), versionsOf(changes, 'after'))
    const { verdict, body } = await runCommands(hand, run)
    const after = await hand.refreshChanges('crew')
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

/** All of them, so that one return to the builder shows everything that is wrong. */
async function runCommands({ crew, signal }: JobAtHand, run: Run): Promise<Result> {
  const { commands, checks } = crew.setup
  const log = runFile(run, 'log')
  const lines: string[] = []
  const failures: string[] = []
  let whole = ''
  for (const name of CHECKS) {
    const command = commands[name]
    if (!command) continue
    const { failure, output } = await runCommand(crew.root, command, { timeoutSeconds: checks.timeoutSeconds, signal })
    whole += `$ ${command}\n${output}\n`
    writeFile(join(crew.root, log), whole)
    lines.push(`- ${name}: \`${command}\` ${failure ?? 'passed'}`)
    if (failure) failures.push(`### ${name}\n\n${excerpt(output)}`)
    // The tests would only fail for the same reason.
    if (failure && name === 'build') break
  }
  const summary = lines.join('\n')
  if (failures.length)
    return { verdict: 'fail', body: [summary, ...failures, `The whole output is in ${log}.`].join('\n\n') }
  if (commands.test) return { verdict: 'pass', body: summary }
  return {
    verdict: 'unverified',
    body: `No test command is configured, so no test has run on this change.\n${summary}`.trim(),
  }
}
