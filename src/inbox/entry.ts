// The format of one journal file: the events of one decision, which count all together or not at all.
import { createHash } from 'node:crypto'
import type { Event } from '../engine/events.ts'
import { JobFailed } from '../errors.ts'

const JOURNAL_VERSION = 1

export function checksumOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)
}

export function formatEntry(events: Event[]): string {
  return `${JSON.stringify({ version: JOURNAL_VERSION, events, checksum: checksumOf(events) })}\n`
}

/** The events in `text`, or undefined if it is damaged. */
export function parseEntry(text: string): Event[] | undefined {
  let entry: { version?: number; events?: Event[]; checksum?: string } | null
  try {
    entry = JSON.parse(text)
  } catch {
    return undefined
  }
  if (Number(entry?.version) > JOURNAL_VERSION) {
    throw new JobFailed('A newer agentcrew has written this journal.', 'Upgrade agentcrew. Nothing was changed.')
  }
  return entry?.events && entry.checksum === checksumOf(entry.events) ? entry.events : undefined
}
