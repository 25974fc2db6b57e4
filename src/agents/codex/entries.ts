import { parseJson } from '../../system/files.ts'
import { textOf } from '../calls.ts'
import type { Entry } from '../turns.ts'
import type { Payload, RolloutLine } from './rollout.ts'

export function entriesInRollout(json: string): Entry[] {
  const { timestamp = '', payload = {} } = parseJson<RolloutLine>(json) ?? {}
  const { type, role, content, error } = payload
  const at = Date.parse(timestamp)
  if (type === 'turn_aborted') return [{ type: 'end', at, isInterrupted: true }]
  if (type === 'task_complete') return error ? [] : [{ type: 'end', at, isInterrupted: false }]
  if (type?.endsWith('_call')) return [{ type: 'call', at, text: describeCall(payload) }]
  if (type !== 'message' || (role !== 'user' && role !== 'assistant')) return []
  return [{ type: role === 'user' ? 'prompt' : 'text', at, text: textOf(content) }]
}

/** Most models call their tools from a script, so the command, the file or the tool is taken from its source. */
function describeCall({ type = '', name = type, arguments: json = '', input = json }: Payload): string {
  const command = /\bcmd"?:\s*("(?:[^"\\]|\\.)*")/.exec(input)?.[1]
  const file = /\*\*\* (\w+ File: [^\n\\]+)/.exec(input)?.[1]
  const tool = /\btools\.(?:mcp__crew__)?(\w+)/.exec(input)?.[1]
  return `> ${(command && parseJson<string>(command)) ?? file ?? tool ?? name}`
}
