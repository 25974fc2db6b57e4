// Runs `commands.setup` in a lane, unless none of its inputs have changed since the last run.

import { basename, dirname } from 'node:path'
import { gitRecords, tryGit } from '../git/git.ts'
import { locateInRepository } from '../git/root.ts'
import { editsInSubmodules } from '../git/submodules.ts'
import { listTree, objectOf, type Versions, versionsOnDisk } from '../git/trees.ts'
import { checkOut, isFile } from '../git/worktree.ts'
import type { Crew } from '../runtime/crew.ts'
import { digest } from '../system/digest.ts'
import { readWithin, statWithin } from '../system/files.ts'
import { ensureVenv, removeDependencies } from './dependencies.ts'
import { dependencyFingerprint, findDependencies, isDependencyFolder } from './dependency-folders.ts'
import { copyInstalled, runSetUp } from './install.ts'
import { isManifest } from './package-managers.ts'
import type { Lane } from './paths.ts'
import { filesReadDuring } from './reads.ts'
import { readRecord, type SetUpRecord, updateRecord } from './record.ts'
import { type Failure, type RunOptions, runHook } from './run.ts'
import { sandboxModeOf } from './sandbox-mode.ts'
import { removeUntracked, untrackedExcept } from './untracked.ts'

/** By path from the lane's top: a file's version, or the names in a folder. */
type Contents = Map<string, string>

export async function setUp(crew: Crew, lane: Lane, commit: string, options: RunOptions): Promise<Failure | undefined> {
  const { root, setup } = crew
  const command = setup.commands.setup
  const { setUp: last, copied = [] } = readRecord(lane)
  const copies = copied.map(locateInRepository(root).toTop)
  const files = await listTree(lane.top, commit)
  const contents = contentsOf(lane, files, copies)
  // With no command, the lane has the dependencies that the user has.
  const stamp = command ?? dependencyFingerprint(root, process.env, await findDependencies(root, process.env))
  // Outside the sandbox, a package manager links files to the user's own store.
  const manifests = digestOf(contents, [...files.keys()].filter(isManifest), `${sandboxModeOf(crew)} ${stamp}`)
  const hasAllProducts = last?.products.every((path) => statWithin(lane.top, path))
  const isSame = last && hasAllProducts && last.key === digestOf(contents, last.inputs, manifests)
  if (isSame && (await reapplyEdits(lane, last.edits))) return undefined

  updateRecord(lane, { setUp: undefined })
  const lockfiles = Object.entries(last?.edits ?? {}).filter(([path]) => isManifest(path))
  const isWarm =
    hasAllProducts && last?.manifests === manifests && (await reapplyEdits(lane, Object.fromEntries(lockfiles)))
  const dependencies = (last?.products ?? []).filter((path) => isDependencyFolder(lane.top, path))
  if (!isWarm) await removeDependencies(lane.top, dependencies)
  await removeUntracked(lane, [...copies, ...dependencies])
  const fit = isWarm ? 'yes' : await copyInstalled(crew, lane, files)
  await ensureVenv(root, lane.top, process.env, command ?? undefined)
  // As `git worktree add` does, which also goes on if the hook fails.
  await runHook(crew, lane, { name: 'post-checkout', args: ['0'.repeat(commit.length), commit, '1'] }, options)

  let failure: Failure | undefined
  const install = async (): Promise<void> => {
    failure = command ? await runSetUp(crew, lane, command, fit, options) : undefined
  }
  const read = command ? await filesReadDuring(lane.top, [...contents.keys()], install) : []
  await tryGit(lane.top, ['update-index', '-q', '--refresh'])
  if (failure) return failure
  // A lookup of a missing file leaves no access time, so missing paths named in the command count as inputs.
  const absent = (command?.match(/[\w.][\w./-]*/g) ?? [])
    .map(locateInRepository(root).toTop)
    .filter((path) => !contents.has(path))
  const edited = await gitRecords(lane.top, ['diff-files', '--name-only', '--ignore-submodules=dirty', '-z'])
  // Earlier inputs are kept, because a tool with a cache reads only what has changed.
  const all = [...(read ?? []), ...absent, ...edited, ...(last?.inputs ?? [])]
  const inputs = read && last?.inputs !== null ? [...new Set(all)] : null
  // Set-up output in a submodule is removed at each checkout, so set-up must then run every time.
  const key = (await editsInSubmodules(lane.top)).length ? '' : digestOf(contents, inputs, manifests)
  const onDisk = await versionsOnDisk(lane.top, edited, { store: true })
  const edits = Object.fromEntries([...onDisk].filter(([path]) => isFile(files.get(path) ?? null)))
  updateRecord(lane, { setUp: { manifests, key, inputs, edits, products: await untrackedExcept(lane, copies) } })
  return undefined
}

/** Restores set-up's edits to tracked files, which a checkout undoes. Returns false if git has pruned them. */
async function reapplyEdits({ top }: Lane, edits: SetUpRecord['edits']): Promise<boolean> {
  const versions = new Map(Object.entries(edits))
  for (const version of versions.values())
    if (version && !(await tryGit(top, ['cat-file', '-e', objectOf(version)])).ok) return false
  if (versions.size) await checkOut(top, versions)
  return true
}

/** A builder that changed set-up's inputs may also have installed, removed or generated files by hand. */
export function invalidateSetUpIfChanged(root: string, lane: Lane, changed: string[]): void {
  const { setUp: last } = readRecord(lane)
  const paths = changed.map(locateInRepository(root).toTop)
  if (!last || !paths.some((path) => isManifest(path) || (last.inputs?.includes(path) ?? true))) return
  updateRecord(lane, { setUp: { ...last, key: '', ...(paths.some(isManifest) && { manifests: '' }) } })
}

function contentsOf({ top }: Lane, files: Versions, copies: string[]): Contents {
  const folders = new Map<string, Set<string>>()
  for (const file of files.keys()) {
    for (let path = file; path !== '.'; path = dirname(path))
      folders.set(dirname(path), (folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)))
  }
  return new Map([
    ...[...files].map(([path, version]) => [path, version ?? ''] as const),
    ...[...folders].map(([path, names]) => [path, [...names].join('/')] as const),
    ...copies.map((path) => [path, digest(readWithin(top, path)?.toString('latin1') ?? '')] as const),
  ])
}

function digestOf(contents: Contents, paths: string[] | null, more: string): string {
  return digest([more, ...(paths ?? [...contents.keys()]).map((path) => `${path} ${contents.get(path)}`)].join('\0'))
}
