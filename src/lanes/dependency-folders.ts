// Distinguishes installed dependencies from other untracked files.
import { existsSync, lstatSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { isWithin } from '../engine/state/paths.ts'
import { untrackedEntries } from '../git/linked-worktrees.ts'
import { topOf } from '../git/root.ts'
import { digest } from '../system/digest.ts'
import { tryOr } from '../system/errors.ts'
import { listFolder } from '../system/files.ts'
import { activeVenv, isVenv } from './venv.ts'

/** Files that package managers write on each install, relative to the dependency folder. */
const INSTALL_RECORDS = [
  '.package-lock.json',
  '.modules.yaml',
  '.yarn-integrity',
  '.yarn-state.yml',
  'composer/installed.json',
]

/** The user's installed dependencies, as paths from the top. */
export async function findDependencies(root: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const top = topOf(root)
  const found = (await untrackedEntries(top))
    .filter((path) => isDependencyFolder(top, path))
    .map((path) => resolve(top, path))
    .filter((path) => existsSync(path))
  const above = found.filter((path) => isWithin(root, dirname(path)))
  const workspaces = above.filter((path) => basename(path) === 'node_modules').map((path) => dirname(path))
  const isOfWorkspace = (path: string): boolean =>
    basename(path) === 'node_modules' && workspaces.some((workspace) => isWithin(path, workspace))
  const wanted = found.filter((path) => isWithin(path, root) || above.includes(path) || isOfWorkspace(path))
  // git does not list one that lies deeper in an untracked folder, as direnv's does.
  const venv = activeVenv(top, env)
  if (venv && isWithin(venv, top)) wanted.push(venv)
  return [...new Set(wanted)].map((path) => relative(top, path)).sort()
}

/** Whether an untracked entry of the working tree at `top` holds installed dependencies. */
export function isDependencyFolder(top: string, pathFromTop: string): boolean {
  const path = resolve(top, pathFromTop)
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(path, name)))
  const name = basename(path)
  const parent = basename(dirname(path))
  if (name === 'node_modules' || /^\.pnp\.(c?js|loader\.mjs|data\.json)$/.test(name)) return true
  // An editable install by setuptools keeps its entry points there.
  if (name.endsWith('.egg-info')) return true
  if (name === '.yarn') return has('cache', 'unplugged', 'install-state.gz')
  if (parent === '.yarn') return ['cache', 'unplugged', 'install-state.gz'].includes(name)
  if (name === 'vendor') return has('composer/installed.json', 'bundle')
  if (name === 'bundle' && parent === 'vendor') return true
  // `.bundle/config` is what points Bundler at `vendor`.
  if (name === '.bundle') return has('../Gemfile', '../gems.rb')
  return isVenv(path) || (name === 'deps' && has('../mix.exs'))
}

/** Changes when the user installs or removes a package, and not when a tool writes its cache. */
export function dependencyFingerprint(root: string, env: NodeJS.ProcessEnv, folders: string[]): string {
  const top = topOf(root)
  const paths = [...folders.map((folder) => join(top, folder)), activeVenv(top, env) ?? []].flat()
  const times = paths.flatMap(installRecordsOf).map((path) => [path, modifiedAt(path)])
  return digest(JSON.stringify([paths, times]))
}

/** When the project was last installed in `venv`, or else any package. */
export function lastInstallIn(venv: string): number {
  const records = installRecordsOf(venv)
  const editable = records.filter((path) => /__editable__|\.egg-link$/.test(path))
  return Math.max(0, ...(editable.length ? editable : records).map(modifiedAt))
}

function installRecordsOf(path: string): string[] {
  if (isVenv(path)) {
    return entriesOf(join(path, 'lib'))
      .flatMap((python) => entriesOf(join(python, 'site-packages')))
      .filter((entry) => /\.(dist-info|egg-info|egg-link|pth)$/.test(entry))
  }
  if (basename(path).startsWith('.pnp.')) return [path]
  const gems = ['ruby', 'bundle/ruby'].flatMap((folder) => entriesOf(join(path, folder)))
  return [
    ...INSTALL_RECORDS.map((name) => join(path, name)),
    ...gems.map((version) => join(version, 'specifications')),
    ...entriesOf(path).filter((entry) => !basename(entry).startsWith('.')),
  ]
}

function entriesOf(folder: string): string[] {
  return listFolder(folder, ['ENOTDIR']).map((name) => join(folder, name))
}

function modifiedAt(path: string): number {
  return tryOr(['ENOENT', 'ENOTDIR'], 0, () => lstatSync(path).mtimeMs)
}
