// The user's own Claude Code files. They are only ever read.

import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { Member } from '../../engine/state/member.ts'
import { topOf } from '../../git/root.ts'
import { readIfExists, readJson } from '../../system/files.ts'
import type { Activity } from '../agent.ts'

export function configFolder(env: NodeJS.ProcessEnv = process.env): string {
  return env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), '.claude')
}

/** In order of precedence. */
export function settingsFiles(root: string, env: NodeJS.ProcessEnv = process.env): string[] {
  const inProject = ['settings.local.json', 'settings.json'].map((name) => join(root, '.claude', name))
  return [...inProject, join(configFolder(env), 'settings.json')]
}

export function usersStatusLine(root: string, env: NodeJS.ProcessEnv): string | undefined {
  const commandIn = (file: string): unknown =>
    readJson<{ statusLine?: { command?: unknown } }>(file)?.statusLine?.command
  return settingsFiles(root, env)
    .map(commandIn)
    .find((command) => typeof command === 'string')
}

/** Whether one of the user's `ask` rules could have caused a dialog about `command`. */
export function usersRulesAskAbout(root: string, command: string): boolean {
  const rules = settingsFiles(root).flatMap(
    (file) => readJson<{ permissions?: { ask?: string[] } }>(file)?.permissions?.ask ?? [],
  )
  const starts = rules.flatMap((rule) => /^Bash(?:$|\(([^*]*?)[ :]?[*)])/.exec(rule)?.slice(1) ?? [])
  return starts.some((start = '') => command.includes(start))
}

/** Trust extends from a repository to its worktrees, but not from a parent folder to a repository. */
export function isTrusted(root: string, env: NodeJS.ProcessEnv = process.env): boolean {
  type Answers = { projects?: Record<string, { hasTrustDialogAccepted?: boolean } | null> }
  const answers = readJson<Answers>(join(env.CLAUDE_CONFIG_DIR || (env.HOME ?? homedir()), '.claude.json'))
  const link = readIfExists(join(topOf(root), '.git'), ['EISDIR'])
  const main = /^gitdir: (.*)\/\.git\/worktrees\//.exec(link ?? '')?.[1] ?? '.'
  return [root, resolve(topOf(root), main)].some(
    (folder) => answers?.projects?.[folder]?.hasTrustDialogAccepted === true,
  )
}

/** Reads Claude Code's status file. Esc and answers in the pane fire no hook, so they show up only here. */
export function activityOf({ process: agent, conversation }: Member): Activity | undefined {
  if (!agent || !conversation) return undefined
  // A transcript lies at <config folder>/projects/<project>/<id>.jsonl.
  const folder = dirname(dirname(dirname(conversation.transcript)))
  return readJson<Activity>(join(folder, 'sessions', `${agent.pid}.json`))
}
