// Putting versions of files into the checkout.
import { rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Version } from '../engine/state.ts'
import { unless } from '../errors.ts'
import { git, tryGit } from './git.ts'
import { stage, type Versions, withPrivateIndex } from './trees.ts'

const NESTED_REPOSITORY = '160000'

export function isFile(version: Version): boolean {
  return !version?.startsWith(NESTED_REPOSITORY)
}

export async function checkOut(root: string, versions: Versions): Promise<void> {
  for (const [path, version] of versions) if (!version) remove(root, path)
  await withPrivateIndex(async (index) => {
    await stage(root, versions, index)
    await git(root, ['checkout-index', '--all', '--force'], { index })
  })
}

function remove(root: string, path: string): void {
  unless(['ENOTDIR', 'ERR_FS_EISDIR'], undefined, () => rmSync(join(root, path), { force: true }))
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    if (unless(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR'], true, () => rmdirSync(join(root, folder)))) return
  }
}

/** The version that has both sides' changes to `base`, or undefined if they conflict. */
export async function mergeVersions(
  root: string,
  ours: Version,
  base: Version,
  theirs: Version,
): Promise<string | undefined> {
  if (!ours || !base || !theirs || [ours, base, theirs].some((version) => !version.startsWith('100'))) return undefined
  return withPrivateIndex(async (index) => {
    const folder = dirname(index)
    const sides = new Map(Object.entries({ ours, base, theirs }))
    await stage(root, sides, index)
    await git(root, ['-c', 'core.autocrlf=false', 'checkout-index', '--all', `--prefix=${folder}/`], { index })
    const files = [...sides.keys()].map((name) => join(folder, name))
    if (!(await tryGit(root, ['merge-file', ...files])).ok) return undefined
    return `${theirs.split(' ')[0]} ${await git(root, ['hash-object', '-w', '--no-filters', join(folder, 'ours')])}`
  })
}
