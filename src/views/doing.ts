// What a role is doing now, in a line: its latest tool call or words, from its transcript or its log.

import { statSync } from 'node:fs'
import { agentOf } from '../agents/agent.ts'
import { headlessAgent } from '../agents/headless.ts'
import type { Member } from '../engine/state/member.ts'
import { activeRuns, memberOf, requireTask } from '../engine/state/select.ts'
import type { State } from '../engine/state/state.ts'
import { workspaceOf } from '../engine/state/worktree.ts'
import { logFile, parseEventLine, resolveInboxFile } from '../inbox/run-log.ts'
import { readLaunch } from '../runtime/launch-record.ts'
import { linesFrom } from '../system/lines.ts'
import { withoutSecrets } from '../system/secrets.ts'
import { truncate } from '../system/truncate.ts'

const TAIL_BYTES = 256 * 1024
const MAX_CHARACTERS = 80

export function currentActivityOf(root: string, state: State, role: string): string | null {
  const member = memberOf(state, role)
  const text = (member.status === 'busy' && lastInPane(member)) || lastInLog(root, state, role)
  if (!text) return null
  const folders = activeRuns(state)
    .filter((run) => run.role === role)
    .map((run) => workspaceOf(root, requireTask(state, run.task), run))
  const [first = ''] = withoutSecrets(text, readLaunch(root)?.env).replace(/^> /, '').trim().split('\n', 1)
  const line = [...folders, root].reduce((short, folder) => short.replaceAll(`${folder}/`, ''), first)
  return truncate(line, MAX_CHARACTERS)
}

function lastInPane(member: Member): string | undefined {
  const entry = lastIn(member.conversation?.transcript, (line) => agentOf(member).entriesIn(line))
  return entry?.type === 'call' || entry?.type === 'text' ? entry.text : undefined
}

/** Of the role's newest headless process. */
function lastInLog(root: string, { headless }: State, role: string): string | undefined {
  const [run, process] = Object.entries(headless).findLast(([, other]) => other.role === role) ?? []
  if (!run || !process) return undefined
  const file = resolveInboxFile(root, logFile({ ...process, run }, 'jsonl'))
  return lastIn(file, (line) => headlessAgent(process.agent).describe(parseEventLine(line) ?? {}))
}

function lastIn<T>(file: string | undefined, parse: (line: string) => T[]): T | undefined {
  if (!file) return undefined
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
  for (const line of linesFrom(file, Math.max(0, size - TAIL_BYTES)).lines.reverse()) {
    const found = parse(line).at(-1)
    if (found) return found
  }
  return undefined
}
