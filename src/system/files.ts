import {
  constants,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { hasCode, tryOr } from './errors.ts'

/** An error with one of the codes `alsoAbsent` counts as absence too, here and in `listFolder`. */
export function readIfExists(path: string, alsoAbsent: string[] = []): string | undefined {
  return tryOr(['ENOENT', ...alsoAbsent], undefined, () => readFileSync(path, 'utf8'))
}

export function listFolder(path: string, alsoAbsent: string[] = []): string[] {
  return tryOr(['ENOENT', ...alsoAbsent], [], () => readdirSync(path))
}

/** For files that can be regenerated: one that is corrupt, as after a power cut, counts as absent. */
export function readJson<T>(path: string): T | undefined {
  return parseJson(readIfExists(path))
}

/** Returns undefined for invalid JSON, such as the partial line that a killed process may have left. */
export function parseJson<T>(text: string | undefined, reviver?: Parameters<JSON['parse']>[1]): T | undefined {
  try {
    return text === undefined ? undefined : (JSON.parse(text, reviver) as T)
  } catch {
    return undefined
  }
}

/** Replaces a file atomically, unless it already has this text. */
export function writeFile(path: string, text: string, mode?: number): void {
  if (readIfExists(path) === text) return
  mkdirSync(dirname(path), { recursive: true })
  writeFileAtomic.sync(path, text, { fsync: false, mode })
}

/** Like `writeFile`, for the crew's own files. With no symlink or mode to preserve, it is six times as fast. */
export function writePrivateFile(path: string, text: string, triesLeft = 3): void {
  if (readIfExists(path) === text) return
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  const tempFile = `${path}.${process.pid}`
  try {
    writeFileSync(tempFile, text, { mode: 0o600 })
    renameSync(tempFile, path)
  } catch (error) {
    rmSync(tempFile, { force: true })
    // `git clean` or a purge may be removing the folder just now.
    if (!hasCode(error, 'ENOENT') || triesLeft === 0) throw error
    writePrivateFile(path, text, triesLeft - 1)
  }
}

/** Resolves the symlinks in `path`, even if the file or its folder does not exist yet. */
export function realPath(path: string): string {
  const real = tryOr(['ENOENT', 'ENOTDIR'], undefined, () => realpathSync.native(path))
  if (real) return real
  const link = tryOr(['ENOENT', 'ENOTDIR', 'EINVAL'], undefined, () => readlinkSync(path))
  const folder = realPath(dirname(path))
  return link ? realPath(resolve(folder, link)) : join(folder, basename(path))
}

// The functions below are for a folder `top` that sandboxed commands write in. This code runs outside the sandbox, so
// it must not follow their symlinks or block on their FIFOs. `path` is absolute, or relative to `top`.

function lstatIfExists(path: string): Stats | undefined {
  return tryOr(['EACCES', 'ENOTDIR'], undefined, () => lstatSync(path, { throwIfNoEntry: false }))
}

/** Whether every existing parent of `path` below `top` is a real folder, and not a symlink or a file. */
export function hasSafeParents(top: string, path: string): boolean {
  let folder = top
  for (const name of relative(top, resolve(top, path)).split('/').slice(0, -1)) {
    folder = join(folder, name)
    if (name === '..' || lstatIfExists(folder)?.isDirectory() === false) return false
  }
  return true
}

export function statWithin(top: string, path: string): Stats | undefined {
  return hasSafeParents(top, path) ? lstatIfExists(resolve(top, path)) : undefined
}

export function isRegularOrAbsent(top: string, path: string): boolean {
  return hasSafeParents(top, path) && statWithin(top, path)?.isFile() !== false
}

/** Returns undefined for anything but a regular file. */
export function readWithin(top: string, path: string): Buffer | undefined {
  if (!statWithin(top, path)?.isFile()) return undefined
  // Node takes a number here, though its types do not say so.
  const flag = (constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK) as unknown as string
  return tryOr(['ENOENT', 'EACCES', 'ELOOP'], undefined, () => readFileSync(resolve(top, path), { flag }))
}

/** Replaces a symlink or a FIFO at `path`. Returns false if anything else is in the way. */
export function writeWithin(top: string, path: string, text: string): boolean {
  const [file, found] = [resolve(top, path), statWithin(top, path)]
  if (!hasSafeParents(top, path) || found?.isDirectory()) return false
  return tryOr(['EACCES'], false, () => {
    if (found && !found.isFile()) unlinkSync(file)
    writeFile(file, text)
    return true
  })
}
