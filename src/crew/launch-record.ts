// How the crew was launched. Every later start uses it. It holds the environment, so it lies outside the repository.
import { mkdirSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { isNestingVariable } from '../agents/claude/nesting.ts'
import { inboxPath } from '../inbox/paths.ts'
import { readIfThere, readJson, writeFile } from '../system/files.ts'
import { crewId } from '../system/identity.ts'

export interface Launch {
  /** Readable by the user alone. The roles' generated files lie here too. */
  folder: string
  node: string
  tmux: string
  claude: string
  env: Record<string, string>
}

const PRIVATE = 0o600
/** These describe the launching shell itself, or the git hook from which it was run. */
const OF_THE_SHELL = /^(AGENTCREW_.*|_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|GIT_(DIR|WORK_TREE|INDEX_FILE))$/

export function inheritedEnv(): Record<string, string> {
  const kept = Object.entries(process.env).filter(([name]) => !OF_THE_SHELL.test(name) && !isNestingVariable(name))
  return Object.fromEntries(kept) as Record<string, string>
}

function ownFolder(root: string): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'agentcrew', crewId(root))
}

/** Another shell may have another home, so the inbox says where the folder is. A copied inbox does not count. */
function folderOf(root: string): string {
  const noted = readIfThere(inboxPath(root, 'launch-folder'))
  return noted && basename(noted) === crewId(root) ? noted : ownFolder(root)
}

export function readLaunch(root: string): Launch | undefined {
  return readJson<Launch>(join(folderOf(root), 'launch.json'))
}

export function recordLaunch(root: string, programs: Pick<Launch, 'tmux' | 'claude'>): void {
  const folder = ownFolder(root)
  if (folderOf(root) !== folder) forgetLaunch(root)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const launch: Launch = { folder, node: process.execPath, ...programs, env: inheritedEnv() }
  writePrivate(join(folder, 'launch.json'), JSON.stringify(launch))
  writeFile(inboxPath(root, 'launch-folder'), folder)
}

export function forgetLaunch(root: string): void {
  rmSync(folderOf(root), { recursive: true, force: true, maxRetries: 3 })
}

export function writePrivate(path: string, text: string): void {
  writeFile(path, text, PRIVATE)
}
