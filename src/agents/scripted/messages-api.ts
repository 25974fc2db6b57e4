// The part of the Messages API that Claude Code needs from the scripted model.
import { randomUUID } from 'node:crypto'
import { type Block, blocksOf } from '../claude/stream.ts'
import type { Api } from './model.ts'

type Content = string | Block[]

interface Body {
  model: string
  output_config?: { effort?: string }
  stream?: boolean
  system?: Content
  tools?: { name: string }[]
  messages: { role: string; content: Content }[]
}

export const messagesApi: Api<Body> = {
  describe({ model, output_config: output, system, tools = [], messages }, headers) {
    if (!tools.length) return undefined
    const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    const blocks = fresh.flatMap(({ content }) => blocksOf(content))
    return {
      agent: 'claude',
      model,
      effort: output?.effort,
      conversation: String(headers['x-claude-code-session-id']),
      system: textOf(system),
      tools,
      fresh: textOf(blocks),
      history: messages.map(({ content }) => textOf(content)).join('\n'),
      results: blocks
        .filter(({ type }) => type === 'tool_result')
        .map((block) => ({ text: textOf(block.content), isError: Boolean(block.is_error) })),
    }
  },

  answer({ model, stream }, reply, usage) {
    const id = randomUUID().replaceAll('-', '')
    const isText = typeof reply === 'string'
    const calls = isText ? [] : [reply, ...(reply.beside ?? [])]
    const text = isText ? reply : reply.says
    const blocks = [
      ...(text === undefined ? [] : [{ type: 'text', text }]),
      ...calls.map(({ tool, input }, index) => ({ type: 'tool_use', id: `toolu_${id}${index}`, name: tool, input })),
    ]
    const stop = { stop_reason: isText ? 'end_turn' : 'tool_use', stop_sequence: null }
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage }
    if (!stream) return { ...message, content: blocks, ...stop }
    const deltaOf = (block: (typeof blocks)[number]): object =>
      'text' in block
        ? { type: 'text_delta', text: block.text }
        : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
    return [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...blocks.flatMap((block, index) => [
        {
          type: 'content_block_start',
          index,
          content_block: { ...block, ...('text' in block ? { text: '' } : { input: {} }) },
        },
        { type: 'content_block_delta', index, delta: deltaOf(block) },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: stop, usage: { output_tokens: usage.output_tokens } },
      { type: 'message_stop' },
    ]
  },
}

function textOf(content?: Content): string {
  return blocksOf(content)
    .map((block) => block.text ?? textOf(block.content))
    .join('\n')
}
