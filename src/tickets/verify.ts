// Verifies a delivery using only git, so that it also works in a fresh clone.

import type { RunResult } from '../engine/runs/runs.ts'
import { findTask, idKey } from '../engine/state/select.ts'
import type { Task } from '../engine/state/state.ts'
import { checksWith } from '../engine/tasks/checks.ts'
import { git, gitRecords } from '../git/git.ts'
import { containsCommit, TASK_TRAILER } from '../git/history.ts'
import { inboxPath } from '../inbox/paths.ts'
import { withCheckLane } from '../lanes/locks.ts'
import { failureKeysOf } from '../pipeline/check/known-failures.ts'
import { logTo, resultOf, runChecks } from '../pipeline/check/run-checks.ts'
import type { Crew } from '../runtime/crew.ts'
import type { Ticket } from './documents/tickets.ts'
import { commitOfEntry } from './entry-commit.ts'
import { type LedgerEntry, readLedger } from './ledger.ts'

/** A task that is no ticket. */
export type PlainTask = Pick<Task, 'id' | 'title' | 'commits'>

export interface TicketCommit {
  id: string
  title: string
  state: 'delivered' | 'not delivered' | 'no commit' | 'reverted' | 'ticked by hand'
  commit: string | null
}

/** Finds the commits in the history of `tip`: a ticket's through its ledger entry, and any other task's by its trailer. */
export async function findCommits(
  root: string,
  tip: string,
  tickets: Ticket[],
  tasks: PlainTask[],
): Promise<TicketCommit[]> {
  const ledger = new Map((await readLedger(root, tip)).map((entry): [string, LedgerEntry] => [idKey(entry.id), entry]))
  const search = ['--grep=Crew-Run: ', '--grep=This reverts commit ', '--no-show-signature', '-z', '--format=%H%n%B']
  const log = await gitRecords(root, ['log', ...search, tip, '--'])
  const commits = new Map<string, string>()
  const reverted = new Set<string>()
  // Newest first, so that a revert that was itself reverted does not count.
  for (const [commit = '', ...lines] of log.map((entry) => entry.split('\n').map((line) => line.trim()))) {
    for (const line of lines) {
      const undone = /^This reverts commit (\w+)/.exec(line)?.[1]
      if (undone && !reverted.has(commit)) reverted.add(undone)
      else if (!commits.has(line)) commits.set(line, commit)
    }
  }
  const proofs: TicketCommit[] = []
  for (const { id, title } of tickets) {
    const entry = ledger.get(idKey(id))
    const commit = entry ? (commits.get(entry.trailer) ?? (await commitOfEntry(root, tip, entry.trailer))) : null
    const state = !entry ? 'not delivered' : !commit ? 'no commit' : reverted.has(commit) ? 'reverted' : 'delivered'
    proofs.push({ id, title, state, commit })
  }
  for (const { id, title, commits: landed } of tasks) {
    // A forge's squash may have dropped the trailer.
    const last = landed.at(-1)
    const commit =
      last && (await containsCommit(root, tip, last)) ? last : (commits.get(`${TASK_TRAILER}: ${id}`) ?? null)
    const state = !commit ? (last ? 'no commit' : 'not delivered') : reverted.has(commit) ? 'reverted' : 'delivered'
    proofs.push({ id, title, state, commit })
  }
  return proofs
}

/** Runs the project's checks and the tickets' own on `tip`, in the checks' lane. */
export async function checkCommit(crew: Crew, tip: string, tickets: Ticket[], signal: AbortSignal): Promise<RunResult> {
  const checks = checksWith(crew.setup, tickets)
  const log = inboxPath(crew.root, 'verify.log')
  const options = { signal, onOutput: logTo(log) }
  const ran = await withCheckLane(crew, signal, (lane) => runChecks(crew, lane, tip, checks, options))
  const areKnown = failureKeysOf(ran).every((key) => crew.state.baseline.includes(key))
  return resultOf(checks, ran.failures, log, areKnown)
}

/** The tasks among `words` that are no tickets. A fresh clone has no journal, and knows them by their trailers. */
export async function plainTasksAmong(crew: Crew, tip: string, words: string[]): Promise<PlainTask[]> {
  const delivered = new Set((await readLedger(crew.root, tip)).map(({ id }) => idKey(id)))
  const found = words.map(async (word) => {
    const task = findTask(crew.state, word)
    if (task) return task.document ? [] : [task]
    if (!/^[A-Z]+-\d+$/i.test(word) || delivered.has(idKey(word))) return []
    const grep = `--grep=^${TASK_TRAILER}: ${idKey(word)}$`
    const title = await git(crew.root, ['log', '--no-show-signature', '-n', '1', '--format=%s', grep, tip, '--'])
    return title ? [{ id: idKey(word), title, commits: [] }] : []
  })
  return (await Promise.all(found)).flat()
}
