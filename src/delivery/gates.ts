// What a change has to pass before it becomes a commit, wherever that is to go.
import { isSameChanges, pathsWhere, versionsOf } from '../engine/changes.ts'
import { voidVerdicts } from '../engine/landing.ts'
import { forgeOf } from '../engine/request.ts'
import type { Result } from '../engine/runs.ts'
import { modeOf } from '../engine/select.ts'
import type { Run } from '../engine/state.ts'
import { LEDGER_FILE } from '../engine/writes.ts'
import { treeWith, versionsIn } from '../git/trees.ts'
import { missingApprovals } from './approvals.ts'
import { entersLedger } from './books.ts'
import { listPaths, othersChanges } from './changes.ts'
import { check } from './check.ts'
import { passHooks } from './commit-hooks.ts'
import type { JobAtHand } from './job.ts'
import { deliveredOn } from './ledger.ts'

export interface Vetted {
  tree: string
  message: string
}

/** What can be said before anything is rebased or checked. */
export async function gate(hand: JobAtHand, run: Run, parent: string | null): Promise<Result | undefined> {
  const { crew, task } = hand
  const { root, setup } = crew
  if (parent && entersLedger(task) && (await deliveredOn(root, parent)).has(task.id)) {
    return { verdict: 'pass', body: `${LEDGER_FILE} has this ticket already, so nothing was committed.` }
  }
  const base = task.worktree?.base ?? parent
  const committed = await versionsIn(root, base, Object.keys(task.changes))
  const isEmpty = !pathsWhere(task.changes, ({ after }, path) => committed.get(path) !== after).length
  const voided = voidVerdicts(setup, task, run)
  // On a forge, the user's merge is their approval.
  const isSupervised = modeOf(setup, task) === 'supervised' && !forgeOf(setup, task) && !voided && !isEmpty
  const unapproved = await missingApprovals(root, task, committed, isSupervised)
  if (unapproved) return unapproved
  if (!entersLedger(task)) return isEmpty ? nothingToLand(hand, parent) : voided
  // A plan alone is not the work.
  if (pathsWhere(task.changes, ({ output }) => !output).length || task.grants.includes('empty')) return voided
  return {
    verdict: 'blocked',
    body: 'The ticket has changed no file. Record it as delivered all the same?',
    wants: ['empty'],
  }
}

async function nothingToLand({ crew, task }: JobAtHand, head: string | null): Promise<Result> {
  if (Object.keys(task.changes).length) return { verdict: 'pass', body: 'The branch has this change already.' }
  const others = task.commits.length ? [] : await othersChanges(crew.root, task, head)
  if (!others.length || task.grants.includes('empty')) return { verdict: 'pass', body: 'There was nothing to commit.' }
  const body = `It would end with no commit. These files have changed meanwhile, but no role has claimed them:\n${listPaths(others)}`
  return { verdict: 'blocked', body, wants: ['empty'] }
}

/** Has the checks and the commit hooks pass the change on `parent`. With no answer, the caller starts over. */
export async function vet(hand: JobAtHand, run: Run, parent: string | null): Promise<Vetted | Result | undefined> {
  const { root, setup } = hand.crew
  const { changes } = hand.task
  const tree = await treeWith(root, parent, versionsOf(changes, 'after'))
  const { checked } = hand.task
  if (checked?.tree !== tree || (checked.verdict === 'unverified' && setup.commands.test)) {
    const result = await check(hand, run)
    // Checks take long enough for everything above to be out of date.
    return result.verdict === 'pass' || result.verdict === 'unverified' ? undefined : result
  }
  const message = await passHooks(hand, run, parent)
  // Many hooks fail for no other reason than that they have reformatted a file.
  if (!isSameChanges(await hand.refreshChanges('crew'), changes)) return undefined
  return typeof message === 'string' ? { tree, message } : message
}
