// The ledger lists the tickets delivered on a branch. It is committed with the work, unlike the journal.

import { dirname } from 'node:path'
import { rejectNewerFormat, VERSIONS } from '../config/versions.ts'
import type { Setup } from '../engine/setup/setup.ts'
import type { Run, Task, Version } from '../engine/state/state.ts'
import { LEDGER_FILE } from '../engine/state/writes.ts'
import { fileAt, writeBlob } from '../git/blobs.ts'
import { RUN_TRAILER, shortName } from '../git/history.ts'
import { versionsIn } from '../git/trees.ts'
import { BadInput, JobFailed } from '../system/errors.ts'

export interface LedgerEntry {
  id: string
  title: string
  document: string
  /** The trailer of its commit. A commit cannot hold its own hash, and a trailer also survives a rebase. */
  trailer: string
  at: string
  /** The verdict of each check and judge that the landing was based on. */
  verdicts: Record<string, string>
  /** The id of the context packet that holds its review. */
  review_packet?: string
}

interface Ledger {
  version: number
  delivered: LedgerEntry[]
}

interface WrittenLedger {
  version: Version
  delivered: LedgerEntry[]
}

function parse(text: string | undefined, ref: string): Ledger {
  if (text === undefined) return { version: VERSIONS.ledger, delivered: [] }
  const advice = `Restore it from \`git log -- ${LEDGER_FILE}\` and commit it, so that nothing is delivered twice.`
  const damaged = (why: string): JobFailed => new JobFailed(`${LEDGER_FILE} on ${shortName(ref)} ${why}.`, advice)
  let ledger: Partial<Ledger> | null
  try {
    ledger = JSON.parse(text)
  } catch (error) {
    throw damaged(`is not JSON (${(error as Error).message})`)
  }
  const { version = 1, delivered } = ledger ?? {}
  rejectNewerFormat('ledger', `${LEDGER_FILE} on ${shortName(ref)}`, version)
  if (!Number.isInteger(version) || version < 1) throw damaged('has a "version" that is no whole number from 1 up')
  if (!Array.isArray(delivered) || delivered.some((entry) => typeof entry?.id !== 'string')) {
    throw damaged('has no list "delivered" of entries with an id')
  }
  return { ...ledger, version, delivered }
}

export async function readLedger(root: string, ref: string): Promise<LedgerEntry[]> {
  return parse(await fileAt(root, ref, LEDGER_FILE), ref).delivered
}

/** The ledger of the branch that tickets land on. */
export function targetLedger(root: string, { delivery }: Setup): Promise<LedgerEntry[]> {
  return readLedger(root, delivery.branch ? `refs/heads/${delivery.branch}` : 'HEAD')
}

/** The ids of the tickets that the branch or commit `ref` has. */
export async function deliveredOn(root: string, ref: string): Promise<Set<string>> {
  return new Set((await readLedger(root, ref)).map(({ id }) => id))
}

export function requireLedgerFolder(root: string, tip: string): Promise<void> {
  return requireFolder(root, tip, dirname(LEDGER_FILE), LEDGER_FILE)
}

/** Throws if `folder` or a parent exists but is not a folder, since committing `what` there would replace it. */
export async function requireFolder(root: string, tip: string | null, folder: string, what: string): Promise<void> {
  const folders = folder.split('/').map((_, depth, names) => names.slice(0, depth + 1).join('/'))
  const [taken] = [...(await versionsIn(root, tip, folders))].find(([, version]) => version) ?? []
  if (taken)
    throw new BadInput(`${taken} is a link, a submodule or a file, so it cannot hold ${what}.`, 'Make it a folder.')
}

export function entryFor(task: Task, run: Run, reviewPacket?: string): LedgerEntry {
  const gates = task.pinned?.steps.filter(
    ({ name, judge, action }) => task.reports[name] && (judge || action === 'check'),
  )
  return {
    id: task.id,
    title: task.title,
    document: task.document ?? '',
    trailer: `${RUN_TRAILER}: ${run.id}`,
    at: new Date(run.since).toISOString(),
    verdicts: Object.fromEntries(gates?.map(({ name }) => [name, task.reports[name]?.verdict ?? '']) ?? []),
    review_packet: reviewPacket,
  }
}

/** Returns the ledger of `parent` with `entry` for the ticket `id`, or with none. */
export async function withEntry(
  root: string,
  parent: string | null,
  id: string,
  entry?: LedgerEntry,
): Promise<WrittenLedger> {
  const [text, manifest] = await Promise.all([LEDGER_FILE, 'package.json'].map((path) => fileAt(root, parent, path)))
  const ledger = parse(text, parent ?? 'HEAD')
  const delivered = ledger.delivered.filter((other) => other.id !== id).concat(entry ?? [])
  // No check runs on the ledger before it lands, so copy the project's indentation to satisfy its formatter.
  const indent = /^[ \t]+(?=")/m.exec(text ?? manifest ?? '')?.[0] ?? 2
  const input = `${JSON.stringify({ ...ledger, delivered }, null, indent)}\n`
  return { version: await writeBlob(root, Buffer.from(input)), delivered }
}
