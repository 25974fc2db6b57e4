// Putting versions of files into the checkout.

import { lstatSync, readdirSync, rmdirSync, rmSync, type Stats } from 'node:fs'
import { devNull } from 'node:os'
import { dirname, join } from 'node:path'
import type { Version } from '../engine/state/state.ts'
import { tryOr } from '../system/errors.ts'
import { hasSafeParents } from '../system/files.ts'
import { withTempFolder } from '../system/temp-folders.ts'
import { git, tryGit } from './git.ts'
import { topOf } from './root.ts'
import { gitPath, objectOf, stage, type Versions, withPrivateIndex } from './trees.ts'

const NESTED_REPOSITORY = '160000'

export function isFile(version: Version): boolean {
  return !version?.startsWith(NESTED_REPOSITORY)
}

/**
 * The paths at which `checkOut` would destroy something that `seen` does not have there:
 * a folder in the place of a file, or a file in the place of a folder.
 */
export function obstructedPaths(root: string, versions: Versions, seen: Versions): string[] {
  const statOf = (path: string): Stats | undefined =>
    tryOr(['ENOENT', 'ENOTDIR'], undefined, () => lstatSync(join(root, path)))
  const staysFile = (path: string): boolean => statOf(path)?.isDirectory() === false && versions.get(path) !== null
  const staysInside = (path: string): boolean =>
    statOf(path)?.isDirectory()
      ? readdirSync(join(root, path)).some((name) => staysInside(`${path}/${name}`))
      : staysFile(path)
  const staysAbove = (path: string): boolean => path !== '.' && (staysFile(path) || staysAbove(dirname(path)))
  return [...versions.keys()].filter(
    (path) => versions.get(path) && !seen.get(path) && (staysAbove(dirname(path)) || staysInside(path)),
  )
}

export async function checkOut(root: string, versions: Versions): Promise<void> {
  for (const [path, version] of versions) if (!version) remove(root, path)
  await withPrivateIndex(async (index) => {
    await stage(root, versions, index)
    await git(topOf(root), ['checkout-index', '--all', '--force'], { index })
  })
}

function remove(root: string, path: string): void {
  if (!hasSafeParents(topOf(root), join(root, path))) return
  tryOr(['ENOTDIR', 'ERR_FS_EISDIR'], undefined, () => rmSync(join(root, path), { force: true }))
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (tryOr(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR'], true, () => rmdirSync(join(root, folder)))) return
  }
}

export interface Merged {
  version: string
  /** If false, the version has conflict markers. */
  isClean: boolean
}

/** Merges both sides' changes to `base`. Returns undefined unless both are text files. */
export async function mergeVersions(
  root: string,
  ours: Version,
  base: Version,
  theirs: Version,
  labels: string[],
): Promise<Merged | undefined> {
  if (!ours || !theirs || [ours, base ?? ours, theirs].some((version) => !version.startsWith('100'))) return undefined
  return withTempFolder(async (folder) => {
    const gitDir = `--git-dir=${await gitPath(root, '.')}`
    // Unpack the blobs as git stores them: a checkout would convert their line endings.
    const unpack = async (version: Version): Promise<string> =>
      version ? join(folder, await git(folder, [gitDir, 'unpack-file', objectOf(version)])) : devNull
    const files = await Promise.all([unpack(ours), unpack(base), unpack(theirs)])
    const names = [labels[0], 'base', labels[1]].flatMap((label = '') => ['-L', label])
    const { ok, stderr } = await tryGit(root, ['merge-file', '--quiet', ...names, ...files])
    const merged = await git(root, ['hash-object', '-w', '--no-filters', files[0]])
    // merge-file leaves a binary file unchanged.
    if (!ok && (stderr || merged === objectOf(ours))) return undefined
    const [ourMode, baseMode, theirMode] = [ours, base, theirs].map((version) => version?.split(' ')[0])
    return { version: `${theirMode === baseMode ? ourMode : theirMode} ${merged}`, isClean: ok }
  })
}
