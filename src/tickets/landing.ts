// The generated files in a ticket's landing commit: the ledger entry, context packets and checklist statuses.

import { needsLedgerEntry } from '../engine/runs/landing.ts'
import type { RunResult } from '../engine/runs/runs.ts'
import type { Run, Task } from '../engine/state/state.ts'
import { LEDGER_FILE } from '../engine/state/writes.ts'
import type { Versions } from '../git/trees.ts'
import type { Crew } from '../runtime/crew.ts'
import { deliveredOn, entryFor, readLedger, withEntry } from './ledger.ts'
import { packetsFor } from './packets.ts'
import { progressFor } from './progress.ts'

export async function alreadyDelivered({ root }: Crew, task: Task, parent: string): Promise<RunResult | undefined> {
  if (!(await deliveredOn(root, parent)).has(task.id)) return undefined
  return { verdict: 'pass', body: `${LEDGER_FILE} has this ticket already, so nothing was committed.` }
}

/** Returns the generated files as they should be once `task` has landed on `parent`. */
export async function generatedFilesFor(crew: Crew, task: Task, run: Run, parent: string | null): Promise<Versions> {
  const { root, setup } = crew
  const { packets: folder, checklists } = setup.documents
  const packets = folder ? await packetsFor(crew, folder, parent, task) : undefined
  const files: Versions = new Map(packets?.versions)
  const entry = needsLedgerEntry(task) ? entryFor(task, run, packets?.review) : undefined
  const ledger = entry && (await withEntry(root, parent, task.id, entry))
  if (ledger) files.set(LEDGER_FILE, ledger.version)
  if (!checklists) return files
  const delivered = ledger?.delivered ?? (parent ? await readLedger(root, parent) : [])
  return new Map([...files, ...(await progressFor(crew, parent, task, delivered))])
}
