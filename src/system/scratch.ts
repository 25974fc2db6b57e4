// Temporary folders. A process that is killed leaves its own behind, so each bears its maker's id.
import { lstatSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { unless } from '../errors.ts'
import { listFolder } from './files.ts'
import { identify } from './process.ts'

const PREFIX = 'agentcrew-scratch-'
/** A maker in a container that shares the folder cannot be seen from here, and is long done by then. */
const ABANDONED_MS = 24 * 3600_000

export function makeScratch(): string {
  return mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`))
}

export function removeAbandonedScratch(): void {
  for (const name of unless(['EACCES', 'ENOTDIR'], [], () => listFolder(tmpdir()))) {
    const maker = name.startsWith(PREFIX) && Number.parseInt(name.slice(PREFIX.length), 10)
    const found = maker && lstatSync(join(tmpdir(), name), { throwIfNoEntry: false })
    if (!found || found.uid !== process.getuid?.() || Date.now() - found.mtimeMs < ABANDONED_MS) continue
    if (!identify(maker)) rmSync(join(tmpdir(), name), { recursive: true, force: true })
  }
}
