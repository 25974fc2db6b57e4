// Updates the statuses in epics, stories and task lists, both in a landing's commit and in the user's checkout.

import { readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Setup } from '../engine/setup/setup.ts'
import { versionsOf } from '../engine/state/changes.ts'
import { isWithin } from '../engine/state/paths.ts'
import { asksOf, idKey } from '../engine/state/select.ts'
import type { Landing, State, Task } from '../engine/state/state.ts'
import { filesUnder, readBlobs, writeBlob } from '../git/blobs.ts'
import { checkedOutAt } from '../git/linked-worktrees.ts'
import { stage, stagedVersions, type Versions, versionsIn, versionsOnDisk } from '../git/trees.ts'
import { checkOut } from '../git/worktree.ts'
import type { Crew } from '../runtime/crew.ts'
import type { Delivery } from './documents/checklists/complete.ts'
import { outlineOf } from './documents/checklists/outline.ts'
import { hasManagedStatuses, kindOf } from './documents/checklists/paths.ts'
import { type ProgressFacts, withProgress } from './documents/checklists/progress.ts'
import { dependencyPaths, readChecklistFiles } from './documents/checklists/read.ts'
import type { StatusWithReason } from './documents/checklists/status.ts'
import { type LedgerEntry, readLedger } from './ledger.ts'

/** Returns the checklist files in a tree or commit: those in `folder`, and `others` with their dependency files. */
async function checklistsIn(
  root: string,
  tree: string | null,
  folder: string,
  others: string[] = [],
): Promise<Versions> {
  const versions = await filesUnder(root, tree, [folder, ...others, ...dependencyPaths(folder, others)])
  const isHidden = (path: string): boolean =>
    isWithin(path, folder) && /\/(\.|node_modules\/)/.test(path.slice(folder.length))
  return new Map([...versions].filter(([path]) => kindOf(path) && !isHidden(path)))
}

/** Returns the ids of all checklist tasks in a tree or commit. */
export async function checklistIdsIn(root: string, { documents }: Setup, tree: string | null): Promise<Set<string>> {
  const files = documents.checklists ? await readBlobs(root, await checklistsIn(root, tree, documents.folder)) : []
  return new Set(outlineOf(new Map(files), documents.folder).items.map(({ id }) => id))
}

/** Returns the files whose statuses change when `task` lands on `parent`. `ledger` is the ledger after the landing. */
export async function progressFor(
  crew: Crew,
  parent: string | null,
  task: Task,
  ledger: LedgerEntry[],
): Promise<Versions> {
  const { root, setup } = crew
  const { folder } = setup.documents
  const versions = await checklistsIn(root, parent, folder, task.document ? [task.document] : [])
  for (const [path, version] of versionsOf(task.changes, 'after')) {
    if (versions.has(path) || (kindOf(path) && isWithin(path, folder))) versions.set(path, version)
  }
  const changed: Versions = new Map()
  const files = await readBlobs(root, versions)
  for (const [path, bytes] of withProgress(files, folder, await factsOf(crew, task, parent, ledger))) {
    changed.set(path, await writeBlob(root, bytes, versions.get(path)))
  }
  return changed
}

/**
 * Updates the checklists in the user's checkout after a landing. A modified, staged or untracked file keeps the user's
 * edits, and gets the same statuses as the commit. `changed` are the paths that the commit changed.
 */
export async function updateCheckoutProgress(
  crew: Crew,
  task: Task,
  { branch, parent }: Landing,
  changed: string[],
): Promise<void> {
  const { root, setup } = crew
  const { folder } = setup.documents
  const dir = await checkedOutAt(root, branch)
  if (!dir) return
  const files = readChecklistFiles(dir, folder, task.document ? [task.document] : [])
  const isAbove = (path: string): boolean =>
    Boolean(task.document?.startsWith(`${posix.dirname(path).replace(/\/increments$/, '')}/`))
  const own = [...files.keys()].filter((path) => path === task.document || isAbove(path))
  const paths = [...new Set([...changed, ...own])].filter(hasManagedStatuses)
  if (!paths.length) return
  const [before, after, staged, now] = await Promise.all([
    versionsIn(root, parent, paths),
    versionsIn(root, branch, paths),
    stagedVersions(dir, paths),
    versionsOnDisk(dir, paths),
  ])
  const isUserEdited = (versions: Versions, path: string): boolean =>
    !versions.get(path) || ![before.get(path), after.get(path), task.changes[path]?.after].includes(versions.get(path))
  const behind = (versions: Versions): Versions =>
    new Map([...after].filter(([path, version]) => !isUserEdited(versions, path) && versions.get(path) !== version))

  const facts = await factsOf(crew, task, parent, await readLedger(root, branch))
  for (const [path, bytes] of withProgress(files, folder, facts)) {
    // Skip a file that an editor has saved since it was read.
    const isDue =
      paths.includes(path) && isUserEdited(now, path) && files.get(path)?.equals(readFileSync(join(dir, path)))
    if (isDue) writeFileAtomic.sync(join(dir, path), bytes)
  }
  await checkOut(dir, behind(now))
  const index = behind(staged)
  const theirs = await readBlobs(root, new Map([...staged].filter(([path]) => isUserEdited(staged, path))))
  for (const [path, bytes] of theirs.size ? withProgress(new Map([...files, ...theirs]), folder, facts) : []) {
    if (theirs.has(path)) index.set(path, await writeBlob(root, bytes, staged.get(path)))
  }
  await stage(dir, index)
}

async function factsOf(
  { root, state }: Crew,
  task: Task,
  parent: string | null,
  ledger: LedgerEntry[],
): Promise<ProgressFacts> {
  const isOwn = ({ id }: LedgerEntry): boolean => id === task.id
  const removed = task.undoes && parent && !ledger.some(isOwn) && (await readLedger(root, parent)).find(isOwn)
  const others = Object.values(state.tasks).filter(({ document, id }) => document && id !== task.id)
  return {
    delivered: new Map(ledger.map((entry) => [idKey(entry.id), deliveryOf(entry)])),
    begun: new Map(others.flatMap((other) => (other.pinned ? [[idKey(other.id), taskStatus(state, other)]] : []))),
    landing: { id: task.id, paths: Object.keys(task.changes), ...(removed && { undone: deliveryOf(removed) }) },
  }
}

function deliveryOf({ title, at, verdicts, review_packet: packet }: LedgerEntry): Delivery {
  const gates = Object.entries(verdicts ?? {}).map(([step, verdict]) => `${step} ${verdict}`)
  return { title, day: String(at).slice(0, 10), review: packet ? `Approved (${packet})` : gates.join(', ') }
}

/** A task that only waits for the user's approval still counts as in progress. */
function taskStatus(state: State, { id, status, stage }: Task): StatusWithReason {
  const isStuck = asksOf(state, id, 'bound', 'failed', 'blocked').length > 0
  if (status === 'failed' || isStuck) return { status: 'Blocked', why: `stopped at ${stage}` }
  return { status: status === 'running' ? 'In Progress' : 'Not Started' }
}
