import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { BadInput } from '../errors.ts'

/** The top of the checkout that holds `cwd`. Every command asks, so this starts no process. */
export function findCheckout(cwd: string): string | undefined {
  for (let dir = realpathSync(cwd); ; dir = dirname(dir)) {
    if (existsSync(join(dir, '.git'))) return dir
    if (dir === dirname(dir)) return undefined
  }
}

export function requireCheckout(cwd: string): string {
  const root = findCheckout(cwd)
  if (!root)
    throw new BadInput(`${cwd} is not inside a git repository.`, 'Go to your repository, or run `git init` here.')
  return root
}
