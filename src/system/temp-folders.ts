// Temporary folders. A killed process leaves its folders behind, so each name includes the creator's pid.
import { spawnSync } from 'node:child_process'
import { lstatSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { JobFailed, tryOr } from './errors.ts'
import { listFolder } from './files.ts'
import { identifyProcess } from './process.ts'
import { isOwnedFolder } from './runtime-folder.ts'

const PREFIX = 'agentcrew-scratch-'
/** A creator in a container that shares the temp folder is invisible from here, but has finished after this long. */
const STALE_MS = 24 * 3600_000

export function makeTempFolder(): string {
  return mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`))
}

export async function withTempFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeTempFolder()
  try {
    return await use(folder)
  } finally {
    removeFolder(folder)
  }
}

/** A temporary folder that several processes find by name, and that stays until it is explicitly removed. */
export function persistentTempFolder(...names: string[]): string {
  const userFolder = join(realpathSync.native(tmpdir()), `agentcrew-work-${process.getuid?.()}`)
  mkdirSync(userFolder, { recursive: true, mode: 0o700 })
  if (!isOwnedFolder(userFolder))
    throw new JobFailed(`${userFolder} is not a folder of yours alone.`, 'Remove it, or set TMPDIR to another folder.')
  mkdirSync(join(userFolder, ...names), { recursive: true })
  return join(userFolder, ...names)
}

/** A `find` expression that gives the owner full access to a folder. `chmod -R` would follow a symlink argument. */
export const UNLOCK_FOLDER = ['-type', 'd', '(', '-perm', '-700', '-o', '-exec', 'chmod', 'u+rwx', '{}', ';', ')']

/** Removes a folder that the project's commands wrote in. Some, such as Go's, leave read-only folders. */
export function removeFolder(folder: string): void {
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  if (!tryOr(['EACCES', 'EPERM'], true, remove)) return
  spawnSync('find', [folder, ...UNLOCK_FOLDER], { stdio: 'ignore' })
  remove()
}

export function removeStaleTempFolders(): void {
  for (const name of listFolder(tmpdir(), ['EACCES', 'ENOTDIR'])) {
    const creatorPid = name.startsWith(PREFIX) && Number.parseInt(name.slice(PREFIX.length), 10)
    const found = creatorPid && lstatSync(join(tmpdir(), name), { throwIfNoEntry: false })
    if (!found || found.uid !== process.getuid?.() || Date.now() - found.mtimeMs < STALE_MS) continue
    if (!identifyProcess(creatorPid)) removeFolder(join(tmpdir(), name))
  }
}
