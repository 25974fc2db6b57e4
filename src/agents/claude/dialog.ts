// Claude Code does not end a permission hook whose dialog is answered in the pane, so the hook has to notice.
import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Member } from '../../engine/state/member.ts'
import { parseJson } from '../../system/files.ts'
import { linesFrom } from '../../system/lines.ts'
import type { HookInput } from '../hook-io.ts'
import { unmarkedInput } from './shell.ts'
import { subagentTranscriptsOf } from './subagents.ts'
import type { TranscriptLine } from './transcript.ts'
import { activityOf } from './user-settings.ts'

/**
 * Returns a function that tests whether the dialog opened at `since` has closed. The role's status detects this while
 * the call still runs. Between consecutive dialogs the status stays `waiting`, so the call's result is checked too. For
 * a subagent's call only the result counts, because the role keeps running meanwhile.
 */
export function watchDialog(hook: HookInput, since: number): (member: Member) => boolean {
  const hasResult = watchCall(hook, since)
  if (hook.agent_id) return hasResult
  return (member) => {
    const activity = activityOf(member)
    return (activity !== undefined && activity.status !== 'waiting' && activity.statusUpdatedAt > since) || hasResult()
  }
}

/** The hook gets no call id, so the call is matched by tool and input. The hook's input may have extra fields. */
function watchCall({ transcript_path, agent_id, tool_name, tool_input = {} }: HookInput, since: number): () => boolean {
  const input = unmarkedInput(tool_input)
  let file = agent_id ? undefined : transcript_path
  const matchingCalls = new Set<string | undefined>()
  let offset = 0
  let hasEnded = false
  return () => {
    file ??= subagentTranscriptsOf(transcript_path).find((path) => basename(path) === `agent-${agent_id}.jsonl`)
    if (!file) return false
    const read = linesFrom(file, offset)
    offset = read.offset
    for (const line of read.lines) {
      const { timestamp = '', message } = parseJson<TranscriptLine>(line) ?? {}
      for (const block of Array.isArray(message?.content) ? message.content : []) {
        if (block.type === 'tool_use' && block.name === tool_name) {
          if (isDeepStrictEqual({ ...input, ...block.input }, input)) matchingCalls.add(block.id)
        } else if (block.type === 'tool_result' && matchingCalls.has(block.tool_use_id)) {
          hasEnded ||= Date.parse(timestamp) > since
        }
      }
    }
    return hasEnded
  }
}
