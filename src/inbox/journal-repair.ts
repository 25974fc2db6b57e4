// Mends each of an entry's two copies from the other, and finds the entries that have no sound copy.
import { relative } from 'node:path'
import { readIfExists } from '../system/files.ts'
import { type Journal, JournalDamaged } from './journal.ts'
import { isBeingPurged } from './purge.ts'

/** Reading all would make `status` slower as the journal grows. */
const RECENT_ENTRIES = 32

/** Returns the paths of the entries that are lost, relative to the repository's root. */
export function repairEntries(journal: Journal, numbers: number[]): string[] {
  // The newest first, since a backup of entry 1 implies all others.
  const lost = [...new Set(numbers)].sort((a, b) => b - a).filter((number) => !mend(journal, number))
  return lost.reverse().map((number) => relative(journal.root, journal.file(number)))
}

function mend(journal: Journal, number: number): boolean {
  try {
    const events = journal.entry(number)
    if (events) journal.writeBackup(number, events)
    return events !== undefined
  } catch (error) {
    if (error instanceof JournalDamaged) return false
    throw error
  }
}

/** Mends the recent entries, and any older one that a process has failed to read. Returns those that are lost. */
export function repairRecentEntries(journal: Journal): string[] {
  if (isBeingPurged(journal.root)) return []
  const { head } = journal.read()
  const recent = Array.from({ length: Math.min(head, RECENT_ENTRIES) }, (_, index) => head - index)
  const noted = Number(readIfExists(journal.damageFile))
  return repairEntries(journal, noted > 0 && noted <= head ? [...recent, noted] : recent)
}
