// gstack is a third-party pack of Claude Code skills. QA can start from its /qa-only.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export const GSTACK_QA = '/qa-only'

/** As its README gives it. */
export const GSTACK_INSTALL =
  'git clone --single-branch --depth 1 https://github.com/garrytan/gstack.git ~/.claude/skills/gstack && cd ~/.claude/skills/gstack && ./setup'

export function hasGstack(root: string): boolean {
  return [homedir(), root].some((folder) => existsSync(join(folder, '.claude', 'skills', 'gstack')))
}

/** Runs in the user's terminal, since its set-up asks questions of its own. */
export function installGstack(): boolean {
  return spawnSync('sh', ['-c', GSTACK_INSTALL], { stdio: 'inherit' }).status === 0
}
