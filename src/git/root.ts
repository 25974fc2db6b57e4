import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { BadInput, unless } from '../errors.ts'

/** In git's own folder for a worktree of the crew's: the checkout that it belongs to. */
export const OWNER_FILE = 'agentcrew-owner'

function read(path: string): string | undefined {
  return unless(['ENOENT', 'EISDIR', 'ENOTDIR'], undefined, () => readFileSync(path, 'utf8'))
}

/** git's own folder for the linked worktree at `dir`. */
export function linkOf(dir: string): string | undefined {
  const folder = /^gitdir: (.+)/s.exec(read(join(dir, '.git')) ?? '')?.[1]
  return folder && resolve(dir, folder.replace(/\n$/, ''))
}

export function ownerOf(dir: string): string | undefined {
  const folder = linkOf(dir)
  return folder && read(join(folder, OWNER_FILE))
}

/** The top of the checkout that holds `cwd`, or owns its worktree. Every command asks, so this starts no process. */
export function findCheckout(cwd: string): string | undefined {
  for (let dir = realpathSync.native(cwd); ; dir = dirname(dir)) {
    // Not any `.git`: Codex's sandbox leaves an empty one in the folders that it may write to, such as /tmp.
    if (existsSync(join(dir, '.git', 'HEAD')) || linkOf(dir)) return ownerOf(dir) || dir
    if (dir === dirname(dir)) return undefined
  }
}

export function requireCheckout(cwd: string): string {
  if (!existsSync(cwd)) throw new BadInput(`There is no folder ${cwd}.`, 'Give the path of your repository.')
  const root = findCheckout(cwd)
  if (!root)
    throw new BadInput(`${cwd} is not inside a git repository.`, 'Go to your repository, or run `git init` here.')
  return root
}
