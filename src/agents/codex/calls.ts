// Reads tool calls from a rollout. What the model asks for is a response item there, and what Codex then runs is an
// event. Neither is enough: a script's commands appear only as events, and a command that is still running, or that
// the sandbox has refused, may have none.

import { parseJson } from '../../system/files.ts'
import { linesFrom } from '../../system/lines.ts'
import { type Call, linesOfRun, textOf } from '../calls.ts'
import { withoutPrelude } from './prelude-line.ts'
import type { Item, Payload, RolloutLine } from './rollout.ts'

/** What Codex puts before a result's own text. */
const HEADING = /^(?:[^\n]*\n){1,5}?Output:\n/

export function callsInRollout(rollout: string, run: string): Call[] {
  const lines = linesOfRun(linesFrom(rollout, 0).lines, run, (line) => payloadOf(line).role === 'user')
  const calls = new Map<string, Call>()
  let script: string | undefined
  for (const payload of lines.map(payloadOf)) {
    const { type, call_id: id = '', item, output } = payload
    const completed = type === 'item_completed' && item && completedCall(item)
    const known = calls.get(id)
    if (completed) {
      // The script is listed in place of its commands only until one of them is recorded.
      if (script && completed.tool === 'Bash' && calls.get(script)?.tool === 'Bash') calls.delete(script)
      calls.set(completed.id, completed)
    } else if (type === 'function_call' || type === 'custom_tool_call') {
      script = payload.name === 'exec' ? id : undefined
      calls.set(id, { id, ...requestedCall(payload) })
    } else if (known && output !== undefined && !known.result?.output) known.result = resultOf(textOf(output))
    // A script may also call `report`, so list that call as pending until the script returns.
    if (type === 'custom_tool_call' && payload.input?.includes('mcp__crew__report'))
      calls.set(`${id}.report`, { id: `${id}.report`, tool: 'mcp__crew__report', input: {} })
    if (type === 'custom_tool_call_output') calls.delete(`${id}.report`)
  }
  return [...calls.values()]
}

function payloadOf(line: string): Payload {
  return parseJson<RolloutLine>(line)?.payload ?? {}
}

function requestedCall({ namespace, name = '', arguments: json = '', input: source }: Payload): Omit<Call, 'id'> {
  const input = parseJson<Call['input']>(json) ?? {}
  if (name === 'exec_command') return { tool: 'Bash', input: { command: input.cmd } }
  if (name === 'exec' && source?.includes('tools.exec_command')) return { tool: 'Bash', input: { command: source } }
  if (name === 'spawn_agent' || (name === 'exec' && source?.includes('spawn_agent'))) return { tool: 'Agent', input }
  return { tool: namespace ? `${namespace}__${name}` : name, input }
}

function completedCall(item: Item): Call | undefined {
  const { type, id, command = [], aggregated_output: output = '', result, error } = item
  const failed = item.status !== 'completed'
  if (type === 'CommandExecution')
    return { id, tool: 'Bash', input: { command: withoutPrelude(command.at(-1) ?? '') }, result: { output, failed } }
  if (type !== 'McpToolCall') return undefined
  return {
    id,
    tool: `mcp__${item.server}__${item.tool}`,
    input: item.arguments ?? {},
    result: { output: error?.message ?? textOf(result?.content), failed },
  }
}

/** A call that was refused has no heading. */
function resultOf(text: string): Call['result'] {
  const [heading] = HEADING.exec(text) ?? []
  return { output: text.slice(heading?.length), failed: !heading || /code [1-9]|Script failed/.test(heading) }
}
