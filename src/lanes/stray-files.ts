// Stray files are files in a lane that belong to no task. They may be the only copy, so they are backed up in git.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathsWhere, versionsOf } from '../engine/state/changes.ts'
import { writeBlob } from '../git/blobs.ts'
import { git } from '../git/git.ts'
import { CREW_REFS, makeBackupCommit } from '../git/history.ts'
import { isCrewWorktree } from '../git/linked-worktrees.ts'
import { gitFolderOf, locateInRepository } from '../git/root.ts'
import { editsInSubmodules } from '../git/submodules.ts'
import { commitOf, compareTrees, snapshotTree, treeWith, type Versions, versionsIn } from '../git/trees.ts'
import { isFile } from '../git/worktree.ts'
import { readWithin } from '../system/files.ts'
import type { Lane } from './paths.ts'
import { readRecord } from './record.ts'

export interface SavedFiles {
  ref: string
  paths: string[]
}

/** Returns the files that differ from the lane's recorded commit, except copied files and set-up output. */
export async function findStrayFiles(lane: Lane): Promise<Versions> {
  const { commit = 'HEAD', copied = [], made = {} } = readRecord(lane)
  if (!existsSync(join(gitFolderOf(lane.top), 'index'))) return new Map()
  const known = (await commitOf(lane.top, commit)) ?? 'HEAD'
  const { changes } = await compareTrees(lane.dir, known, await snapshotTree(lane.top))
  const paths = pathsWhere(
    changes,
    ({ after }, path) => isFile(after) && !copied.includes(path) && made[path] !== after,
  )
  return versionsOf(changes, 'after', paths)
}

/** `owner` is the id of the task that holds the lane, or else the lane's name. `next` is about to be checked out. */
export async function saveStrayFiles(
  root: string,
  lane: Lane,
  owner: string,
  next?: string,
): Promise<SavedFiles | undefined> {
  if (!isCrewWorktree(root, lane.top)) return undefined
  const strays = await findStrayFiles(lane)
  // A checkout that was killed has written some of its files already.
  const coming = next && strays.size ? await versionsIn(lane.dir, next, [...strays.keys()]) : undefined
  const files = new Map([...strays].filter(([path, version]) => version && version !== coming?.get(path)))
  for (const path of await submoduleEdits(lane)) {
    const bytes = readWithin(lane.top, join(lane.dir, path))
    if (bytes) files.set(path, await writeBlob(root, bytes))
  }
  return files.size ? { ref: await saveToBackupRef(root, owner, files), paths: [...files.keys()] } : undefined
}

/** Lists files in submodules that were changed other than by set-up. The repository cannot commit them. */
export async function submoduleEdits(lane: Lane): Promise<string[]> {
  const { made = {} } = readRecord(lane)
  return (await editsInSubmodules(lane.top))
    .map(locateInRepository(lane.dir).fromTop)
    .filter((path) => !Object.hasOwn(made, path))
}

/** Adds `files`, and the history of `commit`, to the owner's backup ref. Returns the ref. */
export async function saveToBackupRef(
  root: string,
  owner: string,
  files: Versions,
  commit: string | null = null,
): Promise<string> {
  const ref = `${CREW_REFS}left/${owner}`
  const earlier = await commitOf(root, ref)
  const tree = await treeWith(root, earlier, files)
  const backup = await makeBackupCommit(root, tree, [earlier, commit], `Left in the lane by ${owner}`)
  await git(root, ['update-ref', ref, backup])
  return ref
}
