// A worktree's submodules. git keeps a clone of each for every worktree, and would fetch it from its server.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { hasSafeParents, listFolder, statWithin } from '../system/files.ts'
import { removeFolder } from '../system/temp-folders.ts'
import { git, gitRecords, tryGit } from './git.ts'
import { gitFolderOf, isForeignRepository } from './root.ts'
import { stagedVersions } from './trees.ts'
import { isFile } from './worktree.ts'

interface Submodule {
  name: string
  /** From the top of the worktree that has it. */
  path: string
}

export async function submodulesOf(top: string): Promise<Submodule[]> {
  if (!statWithin(top, '.gitmodules')?.isFile()) return []
  const keys = '^submodule\\..*\\.path$'
  const { stdout } = await tryGit(top, ['config', '-z', '--file', '.gitmodules', '--get-regexp', keys])
  const named = stdout.split('\0').flatMap((row) => {
    const [, name, path] = /^submodule\.(.*)\.path\n(.*)/s.exec(row) ?? []
    return name && path ? { name, path } : []
  })
  const paths = named.map(({ path }) => path)
  const staged = await stagedVersions(top, paths)
  return named.filter(({ path }) => !isFile(staged.get(path) ?? null) && hasSafeParents(top, join(path, '.git')))
}

function isCloned(dir: string): boolean {
  return existsSync(join(dir, '.git'))
}

/** Checks out in the worktree at `top` each submodule of the checkout at `source`, cloning from there. */
export async function updateSubmodules(source: string, top: string): Promise<void> {
  for (const { name, path } of await submodulesOf(top)) {
    const [from, dir] = [join(source, path), join(top, path)]
    // A repository that a command has put there has its own config, which could make git run programs.
    if (isForeignRepository(top, dir)) removeFolder(join(dir, '.git'))
    if (!isCloned(from) && !isCloned(dir)) {
      for (const stray of listFolder(dir)) removeFolder(join(dir, stray))
      continue
    }
    if (isCloned(dir)) rmSync(join(gitFolderOf(dir), 'index.lock'), { force: true })
    // These settings are for this call, since `--init` would write to the config that the user's checkout shares.
    const local = [`submodule.${name}.url=${from}`, `submodule.${name}.active=true`, 'protocol.file.allow=always']
    const update = ['submodule', '--quiet', 'update', '--force', '--checkout', '--', path]
    await git(top, [...local.flatMap((setting) => ['-c', setting]), ...update])
    await git(dir, ['clean', '-ffdq'])
    await updateSubmodules(from, dir)
  }
}

/** The files that differ from what the worktree's submodules have committed, from its top. */
export async function editsInSubmodules(top: string): Promise<string[]> {
  const edits: string[] = []
  for (const { path } of await submodulesOf(top)) {
    const dir = join(top, path)
    const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=dirty']
    const own = isCloned(dir) ? (await gitRecords(dir, status)).map((row) => row.slice(3)) : listFolder(dir)
    const nested = isCloned(dir) ? await editsInSubmodules(dir) : []
    edits.push(...[...own, ...nested].map((file) => `${path}/${file}`))
  }
  return edits
}

/** The paths that tie each submodule to its repository: its `.git`, or the whole folder if it is not cloned. */
export async function linksOfSubmodules(top: string): Promise<string[]> {
  const links: string[] = []
  for (const { path } of await submodulesOf(top)) {
    const dir = join(top, path)
    links.push(...(isCloned(dir) ? [join(dir, '.git'), ...(await linksOfSubmodules(dir))] : [dir]))
  }
  return links
}
