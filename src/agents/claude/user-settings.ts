// The user's own Claude Code files. They are only ever read.
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Member } from '../../engine/state.ts'
import { readJson } from '../../system/files.ts'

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

export interface Activity {
  /** `waiting` is an open dialog. */
  status: 'idle' | 'busy' | 'waiting'
  statusUpdatedAt: number
}

/** What Claude Code says of itself. Esc and an answer in the pane fire no hook, so only this tells of them. */
export function activityOf({ process: agent, conversation }: Member): Activity | undefined {
  if (!agent || !conversation) return undefined
  // A transcript lies at <config folder>/projects/<project>/<id>.jsonl.
  const folder = dirname(dirname(dirname(conversation.transcript)))
  return readJson<Activity>(join(folder, 'sessions', `${agent.pid}.json`))
}

/** The journal has the role in a turn, and Claude Code has been idle for `ms` or longer. */
export function wasInterrupted(member: Member, ms: number): boolean {
  const activity = member.status === 'busy' ? activityOf(member) : undefined
  return activity?.status === 'idle' && Date.now() - Math.max(activity.statusUpdatedAt, member.since) >= ms
}
