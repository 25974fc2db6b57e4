// A repository that ends at one commit of the user's, and the places on this machine that hold what came later.

import { existsSync, mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { isWithin } from '../engine/state/paths.ts'
import { git, tryGit } from '../git/git.ts'
import { topOf } from '../git/root.ts'
import { submodulesOf } from '../git/submodules.ts'
import { cacheFolderOf } from '../lanes/policy.ts'
import { packagePath } from '../package.ts'
import { listFolder, realPath } from '../system/files.ts'

const BRANCH = 'refs/heads/main'

/** A fetch sends only what the commit reaches, where a local clone would link every object. */
export async function copyRepository(source: string, top: string, commit: string): Promise<void> {
  mkdirSync(top, { recursive: true })
  const format = await git(source, ['rev-parse', '--show-object-format'])
  await git(top, ['init', '--quiet', '--template=', '--initial-branch=main', `--object-format=${format}`])
  const settings = {
    'user.name': 'agentcrew eval',
    'user.email': 'eval@localhost',
    'commit.gpgSign': 'false',
    // The user's global hooks must not fire, and a reflog would name their checkout.
    'core.hooksPath': join(top, '.git', 'hooks'),
    'core.logAllRefUpdates': 'false',
  }
  for (const setting of Object.entries(settings)) await git(top, ['config', ...setting])
  await fetchFrom(source, top, `${commit}:${BRANCH}`)
  await git(top, ['read-tree', '--reset', '-u', '--no-recurse-submodules', 'HEAD'])
  for (const { path } of await submodulesOf(top)) {
    if (existsSync(join(source, path, '.git')))
      await copyRepository(join(source, path), join(top, path), await git(top, ['rev-parse', `HEAD:${path}`]))
  }
}

export async function fetchFrom(source: string, top: string, refspec: string): Promise<void> {
  // Only version 2 serves a commit that no ref points to.
  const settings = ['-c', 'protocol.version=2', '-c', 'protocol.file.allow=always']
  const flags = ['--update-shallow', '--update-head-ok', '--no-write-fetch-head', '--no-recurse-submodules']
  await git(top, [...settings, 'fetch', '--quiet', '--no-auto-gc', ...flags, source, refspec])
}

/** The user's checkout, its other worktrees, its git folders, its local remotes and its crew's build caches. */
export async function pathsWithLaterWork(root: string, copy: string): Promise<string[]> {
  const top = topOf(root)
  const valuesIn = (text: string, line: RegExp): string[] => [...text.matchAll(line)].map(([, value = '']) => value)
  const remotes = await tryGit(top, ['config', '--get-regexp', '^remote\\..*\\.url$'])
  const paths = [
    top,
    await git(top, ['rev-parse', '--git-common-dir']),
    ...valuesIn(await git(top, ['worktree', 'list', '--porcelain']), /^worktree (.*)/gm),
    ...valuesIn(await git(top, ['-c', 'core.quotePath=false', 'count-objects', '-v']), /^alternate: (.*)/gm),
    ...valuesIn(remotes.stdout, /^\S+ (?:file:\/\/)?(.*)/gm),
    cacheFolderOf(root),
  ]
  const existing = paths.map((path) => resolve(top, path)).filter(existsSync)
  const found = [...new Set(existing.map(realPath))]
  const outermost = found.filter((path) => !found.some((other) => other !== path && isWithin(path, other)))
  // agentcrew or Node may be installed in the checkout, and the sandbox runs them.
  const installed = /^.*?\/node_modules(?=\/)/.exec(packagePath())?.[0]
  const programs = installed ? [installed] : ['package.json', 'dist', 'templates'].map((name) => packagePath(name))
  return outermost.flatMap((path) => allBut(path, [copy, process.execPath, ...programs].map(realPath)))
}

function allBut(path: string, needed: string[]): string[] {
  if (needed.includes(path)) return []
  if (!needed.some((other) => isWithin(other, path))) return [path]
  return listFolder(path).flatMap((name) => allBut(join(path, name), needed))
}
