// Trees, made and compared without touching the user's index.

import { copyFileSync, statSync, utimesSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Changes, Version } from '../engine/state/state.ts'
import { JobFailed } from '../system/errors.ts'
import { statWithin } from '../system/files.ts'
import { runProgram } from '../system/program.ts'
import { UNLOCK_FOLDER, withTempFolder } from '../system/temp-folders.ts'
import { git, gitRecords, tryGit } from './git.ts'
import { gitFolderOf, isForeignRepository, locateInRepository, topOf } from './root.ts'

export type Versions = Map<string, Version>

export function objectOf(version: string): string {
  return version.slice(version.indexOf(' ') + 1)
}

export function withPrivateIndex<T>(use: (index: string) => Promise<T>): Promise<T> {
  return withTempFolder((folder) => use(join(folder, 'index')))
}

export async function gitPath(root: string, name: string): Promise<string> {
  return resolve(root, await git(root, ['rev-parse', '--git-path', name]))
}

/** The commit that `name` stands for, or null if there is none, as for HEAD in a new repository. */
export async function commitOf(root: string, name = 'HEAD'): Promise<string | null> {
  const { ok, stdout } = await tryGit(root, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`])
  return ok ? stdout.trim() : null
}

/** Starting from a copy of the user's index saves git from reading every file. */
export function copyIndex(root: string, index: string): void {
  const own = join(gitFolderOf(root), 'index')
  const times = statSync(own, { throwIfNoEntry: false })
  if (!times) return
  copyFileSync(own, index)
  // git uses the index's mtime to decide which entries are too recent to trust.
  utimesSync(index, times.atime, Math.floor(times.mtimeMs / 1000))
}

/** Unlocks inaccessible folders, on which git fails, and removes FIFOs named like .gitignore, on which it hangs. */
export async function unblockLane(top: string): Promise<void> {
  const fifos = ['-type', 'p', '-name', '.git*', '-exec', 'rm', '-f', '{}', ';']
  // Most of a lane's files are in node_modules, which git does not enter.
  await runProgram('find', [top, ...UNLOCK_FOLDER, '-name', 'node_modules', '-prune', '-o', ...fifos])
}

/** `git add` runs `git status` in each staged repository, which would run the filters of one that a command created. */
async function unstageForeignRepositories(top: string, index: string): Promise<void> {
  const staged = await gitRecords(top, ['ls-files', '--stage', '-z'], { index })
  const nested = staged.flatMap((row) => /^160000 \w+ \d\t(.*)/s.exec(row)?.[1] ?? [])
  const foreign = nested.filter((path) => isForeignRepository(top, join(top, path)))
  await stage(top, new Map(foreign.map((path) => [path, null])), index)
}

/** Writes a tree of a lane's current files, except ignored ones. Never call this on the user's checkout. */
export function snapshotTree(dir: string): Promise<string> {
  const root = topOf(dir)
  return withPrivateIndex(async (index) => {
    copyIndex(root, index)
    await Promise.all([unblockLane(root), unstageForeignRepositories(root, index)])
    // One unreadable file, or a nested repository with no commit, must not hide all the others. That gives exit 1.
    const added = await tryGit(root, ['-c', 'core.safecrlf=false', 'add', '--all', '--ignore-errors'], { index })
    if (/^fatal:|No space left/m.test(added.stderr)) throw new JobFailed(`git add failed: ${added.stderr.trim()}`)
    return git(root, ['write-tree'], { index })
  })
}

/**
 * The versions that git would give these files as they are on disk, ignored or not, whatever the index says of them.
 * Nothing else is read, and without `store` no object is written.
 */
export function versionsOnDisk(dir: string, paths: string[], { store = false } = {}): Promise<Versions> {
  const { top, toTop } = locateInRepository(dir)
  // git refuses a path that leads through a link, and a FIFO.
  const files = paths.filter((path) => {
    const found = statWithin(top, toTop(path))
    return found?.isFile() || found?.isSymbolicLink()
  })
  return withPrivateIndex(async (index) => {
    // The index supplies the file modes where the file system has none.
    await stage(dir, await stagedVersions(dir, files), index)
    const read = ['-c', 'core.safecrlf=false', 'update-index', '--add', '--replace', ...(store ? [] : ['--info-only'])]
    const input = files.map((path) => `${toTop(path)}\0`).join('')
    if (files.length) await git(top, [...read, '-z', '--stdin'], { index, input })
    return pick(paths, await stagedVersions(dir, files, index))
  })
}

/** The versions of `paths` in a tree or a commit. */
export async function versionsIn(root: string, tree: string | null, paths: string[]): Promise<Versions> {
  return pick(paths, tree && paths.length ? await listTree(root, tree, paths) : new Map())
}

/** The files of a tree or a commit: all of them, or at least those at `paths`. */
export async function listTree(root: string, tree: string, paths: string[] = []): Promise<Versions> {
  return listVersions(root, ['ls-tree', '-r', '-z', tree], paths, /^(\d+) \w+ (\w+)\t(.*)/s)
}

/** The versions of `paths` in the user's index, or in a private one. */
export async function stagedVersions(root: string, paths: string[], index?: string): Promise<Versions> {
  if (!paths.length) return new Map()
  return pick(paths, await listVersions(root, ['ls-files', '--stage', '-z'], paths, /^(\d+) (\w+) \d\t(.*)/s, index))
}

/** More than these might not fit on a command line. */
const MAX_PATH_ARGS = 200

async function listVersions(
  root: string,
  args: string[],
  paths: string[],
  row: RegExp,
  index?: string,
): Promise<Versions> {
  const { top, toTop, fromTop } = locateInRepository(root)
  const named = paths.length > MAX_PATH_ARGS ? [] : paths.map(toTop)
  const rows = (await gitRecords(top, [...args, '--', ...named], { index })).map((record) => row.exec(record) ?? [])
  return new Map(rows.map(([, mode, id, path = '']) => [fromTop(path), `${mode} ${id}`]))
}

function pick(paths: string[], found: Versions): Versions {
  return new Map(paths.map((path) => [path, found.get(path) ?? null]))
}

/** Sets paths in the user's index, or in a private one. */
export async function stage(root: string, versions: Versions, index?: string): Promise<void> {
  const { top, toTop } = locateInRepository(root)
  const paths = [...versions.keys()]
  // Removals go first, since a file may take the place of a folder.
  const removed = paths.filter((path) => !versions.get(path)).map((path) => `${toTop(path)}\0`)
  const kept = paths.filter((path) => versions.get(path)).map((path) => `${versions.get(path)}\t${toTop(path)}\0`)
  if (removed.length)
    await git(top, ['update-index', '--force-remove', '-z', '--stdin'], { index, input: removed.join('') })
  if (kept.length) await git(top, ['update-index', '--replace', '-z', '--index-info'], { index, input: kept.join('') })
}

const knownTrees = new Map<string, string>()

/** `commit` must be an id and not a name, since its tree is remembered. */
export async function treeIn(root: string, commit: string): Promise<string> {
  if (!knownTrees.has(commit)) knownTrees.set(commit, await git(root, ['rev-parse', `${commit}^{tree}`]))
  return knownTrees.get(commit) as string
}

export function treeWith(root: string, base: string | null, versions: Versions): Promise<string> {
  if (base && !versions.size) return treeIn(root, base)
  return withPrivateIndex(async (index) => {
    if (base) await git(root, ['read-tree', '--reset', '-i', base], { index })
    // An empty index has nothing to remove.
    await stage(root, base ? versions : new Map([...versions].filter(([, version]) => version)), index)
    return git(root, ['write-tree'], { index })
  })
}

export interface Difference {
  changes: Changes
  renames: [string, string][]
}

export async function compareTrees(root: string, from: string, to: string): Promise<Difference> {
  const { top, fromTop } = locateInRepository(root)
  // Two empty files are identical without being related, so they must not count as a rename.
  const format = ['-r', '-z', '--raw', '--no-abbrev', '--find-renames', '--no-rename-empty', '--ignore-submodules=none']
  const fields = (await git(top, ['diff-tree', ...format, from, to])).split('\0')
  const changes = new Map<string, Changes[string]>()
  const renames: Difference['renames'] = []
  const version = (mode = '', id = ''): Version => (Number(mode) ? `${mode} ${id}` : null)
  let at = 0
  while (fields[at]?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, status] = (fields[at++] as string).slice(1).split(' ')
    const [before, after, path] = [version(oldMode, oldId), version(newMode, newId), fromTop(fields[at++] as string)]
    const renamed = status?.startsWith('R') ? fromTop(fields[at++] as string) : undefined
    changes.set(path, { before, after: renamed ? null : after })
    if (!renamed) continue
    changes.set(renamed, { before: null, after })
    renames.push([path, renamed])
  }
  return { changes: Object.fromEntries(changes), renames }
}

export async function changedPaths(root: string, from: string, to: string): Promise<string[]> {
  const { top, fromTop } = locateInRepository(root)
  return (await gitRecords(top, ['diff-tree', '-r', '-z', '--name-only', from, to])).map(fromTop)
}

export interface LineCounts {
  added: number
  deleted: number
}

/** Trees that have nothing but these versions. */
export function treesOf(root: string, before: Versions, after: Versions): Promise<[string, string]> {
  return Promise.all([treeWith(root, null, before), treeWith(root, null, after)])
}

export async function linesBetween(root: string, from: string, to: string): Promise<LineCounts> {
  const rows = (await git(topOf(root), ['diff-tree', '-r', '--find-renames', '--numstat', from, to])).split('\n')
  // A binary file has dashes for its counts.
  const total = (column: number): number => rows.reduce((sum, row) => sum + (Number(row.split('\t')[column]) || 0), 0)
  return { added: total(0), deleted: total(1) }
}
