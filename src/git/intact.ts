// Tells without starting git that files are still as git last saw them.
import { createHash } from 'node:crypto'
import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Version } from '../engine/state.ts'
import { unless } from '../errors.ts'
import { objectOf, type Versions } from './trees.ts'

/** Past these git is quicker, since its index spares it the reading. */
const MOST = { files: 50, bytes: 256 * 1024 }

/** False means only that git has to be asked: it may convert line ends, for one. */
export function areIntact(root: string, versions: Versions): boolean {
  const isSure = ([path, version]: [string, Version]): boolean =>
    unless(['ENOENT', 'ENOTDIR', 'EACCES'], false, () => isIntact(join(root, path), version))
  return versions.size <= MOST.files && [...versions].every(isSure)
}

function isIntact(file: string, version: Version): boolean {
  const found = lstatSync(file, { throwIfNoEntry: false })
  if (!found || !version) return !found && !version
  if (!found.isFile() || found.size > MOST.bytes) return false
  const hash = createHash(objectOf(version).length === 40 ? 'sha1' : 'sha256')
  const id = hash.update(`blob ${found.size}\0`).update(readFileSync(file)).digest('hex')
  return version === `${found.mode & 0o100 ? '100755' : '100644'} ${id}`
}
