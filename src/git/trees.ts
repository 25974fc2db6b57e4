// Trees, made and compared without touching the user's index.

import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Changes, Version } from '../engine/state.ts'
import { JobFailed } from '../errors.ts'
import { makeScratch } from '../system/scratch.ts'
import { git, tryGit } from './git.ts'
import { linkOf } from './root.ts'

export type Versions = Map<string, Version>

export function objectOf(version: string): string {
  return version.slice(version.indexOf(' ') + 1)
}

export async function withPrivateIndex<T>(use: (index: string) => Promise<T>): Promise<T> {
  const folder = makeScratch()
  try {
    return await use(join(folder, 'index'))
  } finally {
    // This takes milliseconds, in which the caller's next command can be running.
    setImmediate(() => rmSync(folder, { recursive: true, force: true }))
  }
}

export async function gitPath(root: string, name: string): Promise<string> {
  return resolve(root, await git(root, ['rev-parse', '--git-path', name]))
}

/** The commit that `name` stands for, or null if there is none, as for HEAD in a new repository. */
export async function commitOf(root: string, name = 'HEAD'): Promise<string | null> {
  const { ok, stdout } = await tryGit(root, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`])
  return ok ? stdout.trim() : null
}

/** A copy of the user's index spares git from reading every file. */
export function copyIndex(root: string, index: string): void {
  const own = join(linkOf(root) ?? join(root, '.git'), 'index')
  const times = statSync(own, { throwIfNoEntry: false })
  if (!times) return
  copyFileSync(own, index)
  // Its time tells git which entries are too fresh to trust.
  utimesSync(index, times.atime, Math.floor(times.mtimeMs / 1000))
}

/**
 * A tree of the checkout as it is now, with everything that git does not ignore. The files at `suspect` are read even
 * if the user has marked them skip-worktree or assume-unchanged.
 */
export function snapshot(root: string, suspect: string[] = []): Promise<string> {
  return withPrivateIndex(async (index) => {
    copyIndex(root, index)
    await stage(root, await stagedVersions(root, suspect, index), index)
    // One unreadable file, or a nested repository with no commit, must not hide all the others. That gives exit 1.
    const added = await tryGit(root, ['-c', 'core.safecrlf=false', 'add', '--all', '--ignore-errors'], { index })
    if (/^fatal:|No space left/m.test(added.stderr)) throw new JobFailed(`git add failed: ${added.stderr.trim()}`)
    return git(root, ['write-tree'], { index })
  })
}

function records(output: string): string[] {
  return output.split('\0').filter(Boolean)
}

/** The versions of `paths` in a tree or a commit. */
export async function versionsIn(root: string, tree: string | null, paths: string[]): Promise<Versions> {
  const listed = tree && paths.length ? await git(root, ['ls-tree', '-r', '-z', tree, ...pathspec(paths)]) : ''
  return pick(
    paths,
    records(listed).map((record) => /^(\d+) \w+ (\w+)\t(.*)/s.exec(record)),
  )
}

/** The versions of `paths` in the user's index, or in a private one. */
export async function stagedVersions(root: string, paths: string[], index?: string): Promise<Versions> {
  const listed = paths.length ? await git(root, ['ls-files', '--stage', '-z', ...pathspec(paths)], { index }) : ''
  return pick(
    paths,
    records(listed).map((record) => /^(\d+) (\w+) \d\t(.*)/s.exec(record)),
  )
}

/** More than these might not fit on a command line. */
export const MOST_PATHS = 200

function pathspec(paths: string[]): string[] {
  return paths.length > MOST_PATHS ? [] : ['--', ...paths]
}

function pick(paths: string[], rows: (string[] | null)[]): Versions {
  const found = new Map(rows.map((row) => [row?.[3], `${row?.[1]} ${row?.[2]}`]))
  return new Map(paths.map((path) => [path, found.get(path) ?? null]))
}

/** Sets paths in the user's index, or in a private one. */
export async function stage(root: string, versions: Versions, index?: string): Promise<void> {
  const paths = [...versions.keys()]
  // Removals go first, since a file may take the place of a folder.
  const removed = paths.filter((path) => !versions.get(path)).map((path) => `${path}\0`)
  const kept = paths.filter((path) => versions.get(path)).map((path) => `${versions.get(path)}\t${path}\0`)
  if (removed.length)
    await git(root, ['update-index', '--force-remove', '-z', '--stdin'], { index, input: removed.join('') })
  if (kept.length) await git(root, ['update-index', '--replace', '-z', '--index-info'], { index, input: kept.join('') })
}

/** Fills a private index with `base` and then `versions`, and gives its tree. */
export async function fillIndex(root: string, index: string, base: string | null, versions: Versions): Promise<string> {
  await git(root, ['read-tree', ...(base ? ['--reset', '-i', base] : ['--empty'])], { index })
  await stage(root, versions, index)
  return git(root, ['write-tree'], { index })
}

export function treeWith(root: string, base: string | null, versions: Versions): Promise<string> {
  return withPrivateIndex((index) => fillIndex(root, index, base, versions))
}

export interface Difference {
  changes: Changes
  renames: [string, string][]
}

export const RAW = ['-r', '-z', '--raw', '--no-abbrev', '--find-renames']

export async function compareTrees(root: string, from: string, to: string): Promise<Difference> {
  // Two empty files are alike without having anything to do with each other.
  return readDifference(await git(root, ['diff-tree', ...RAW, '--no-rename-empty', from, to]))
}

/** Reads the output of `--raw -z`. `rest` is what another format has added to it. */
export function readDifference(output: string): Difference & { rest: string[] } {
  const fields = output.split('\0')
  const changes = new Map<string, Changes[string]>()
  const renames: Difference['renames'] = []
  const version = (mode = '', id = ''): Version => (Number(mode) ? `${mode} ${id}` : null)
  let at = 0
  while (fields[at]?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, status] = (fields[at++] as string).slice(1).split(' ')
    const [before, after, path] = [version(oldMode, oldId), version(newMode, newId), fields[at++] as string]
    const renamed = status?.startsWith('R') ? fields[at++] : undefined
    changes.set(path, { before, after: renamed ? null : after })
    if (!renamed) continue
    changes.set(renamed, { before: null, after })
    renames.push([path, renamed])
  }
  return { changes: Object.fromEntries(changes), renames, rest: fields.slice(at) }
}

export async function changedPaths(root: string, from: string, to: string): Promise<string[]> {
  return records(await git(root, ['diff-tree', '-r', '-z', '--name-only', from, to]))
}

export interface Lines {
  added: number
  deleted: number
}

/** Trees that have nothing but these versions. */
export function treesOf(root: string, before: Versions, after: Versions): Promise<[string, string]> {
  const treeOf = (versions: Versions): Promise<string> =>
    withPrivateIndex(async (index) => {
      await stage(root, new Map([...versions].filter(([, version]) => version)), index)
      return git(root, ['write-tree'], { index })
    })
  return Promise.all([treeOf(before), treeOf(after)])
}

export async function linesBetween(root: string, from: string, to: string): Promise<Lines> {
  const rows = (await git(root, ['diff-tree', '-r', '--find-renames', '--numstat', from, to])).split('\n')
  // A binary file has dashes for its counts.
  const total = (column: number): number => rows.reduce((sum, row) => sum + (Number(row.split('\t')[column]) || 0), 0)
  return { added: total(0), deleted: total(1) }
}
