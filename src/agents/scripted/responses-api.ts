// The part of the Responses API that Codex needs from the scripted model. Tool calls are translated for Codex.
import { randomUUID } from 'node:crypto'
import { quote } from 'shell-quote'
import type { Content } from '../calls.ts'
import type { Api, ModelRequest, ToolCall } from './model.ts'

interface Item {
  type: string
  role?: string
  content?: Content
  output?: Content
  tools?: Tool[]
}

interface Tool {
  name?: string
  description?: string
  tools?: Tool[]
}

interface Body {
  model: string
  reasoning?: { effort?: string }
  instructions?: string
  tools?: Tool[]
  input: Item[]
}

const CREW = 'mcp__crew'
const YIELD_TIME_MS = 600_000
/** Matches context that Codex itself sends as user messages. */
const CONTEXT = /^(<\w+>|# AGENTS\.md)/
const SUMMARY = 'Another language model started to solve this problem'

export const responsesApi: Api<Body> = {
  describe(body, headers) {
    const metadata = JSON.parse(String(headers['x-codex-turn-metadata'] ?? '{}')) as Record<string, string>
    if (metadata.request_kind !== 'turn' || metadata.thread_source === 'thread_title') return undefined
    const { model, reasoning, instructions = '', input } = body
    const messages = input.filter(({ role, content }) => role !== 'developer' && !CONTEXT.test(textOf(content)))
    const fresh = messages.slice(messages.findLastIndex(isByModel) + 1)
    return {
      agent: 'codex',
      model,
      effort: reasoning?.effort,
      conversation: metadata.thread_id ?? '',
      system: `${instructions}\n${textIn(input.filter(({ role }) => role === 'developer'))}`,
      tools: toolsOf(body).map((name) => ({ name })),
      fresh: textIn(fresh),
      history: textIn(messages),
      results: fresh.flatMap(({ output }) => (output === undefined ? [] : resultOf(textOf(output)))),
    }
  },

  answer(body, reply, usage) {
    const id = randomUUID().replaceAll('-', '')
    const text = typeof reply === 'string' ? reply : reply.says
    const message = { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] }
    const items = [
      ...(text === undefined ? [] : [message]),
      ...(typeof reply === 'string'
        ? []
        : [{ call_id: `call_${id}`, ...callOf(reply, toolsOf(body).includes('exec')) }]),
    ]
    const total_tokens = usage.input_tokens + usage.output_tokens
    return [
      { type: 'response.created', response: { id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id, usage: { ...usage, total_tokens } } },
    ]
  },
}

function isByModel({ type, role, content }: Item): boolean {
  return role === 'assistant' || type.endsWith('_call') || textOf(content).startsWith(SUMMARY)
}

function textOf(content: Content = ''): string {
  return typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('\n')
}

function textIn(items: Item[]): string {
  return items.map(({ content, output }) => textOf(content ?? output)).join('\n')
}

/** A model that calls tools from JavaScript finds them in the description of `exec`. */
function toolsOf({ tools = [], input }: Body): string[] {
  const namesIn = ({ name = '', description = '', tools: inner }: Tool): string[] =>
    inner?.flatMap(namesIn).map((own) => (name === CREW ? `${CREW}__${own}` : own)) ?? [
      name,
      ...(description.match(/(?<=^### `)\w+/gm) ?? []),
    ]
  return [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap(namesIn)
}

function callOf({ tool, input }: ToolCall, hasJavaScript: boolean): object {
  const { file_path: path = '', content = '', command = '', patch = '' } = input as Record<string, string | undefined>
  const custom = (name: string, text: string): object => ({ type: 'custom_tool_call', name, input: text })
  const call = (name: string, args: object): object => ({
    type: 'function_call',
    name,
    arguments: JSON.stringify(args),
  })
  const shell = (cmd: string): object => call('exec_command', { cmd, login: false, yield_time_ms: YIELD_TIME_MS })
  if (tool === 'Bash') return shell(command)
  if (tool === 'Read') return shell(quote(['cat', path]))
  if (tool === 'apply_patch') return custom(tool, patch)
  if (tool === 'Write') {
    const lines = content.match(/[^\n]*\n|[^\n]+/g)?.map((line) => `+${line.replace('\n', '')}\n`) ?? []
    return custom('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n${lines.join('')}*** End Patch\n`)
  }
  const [namespace, name] = tool.split('.')
  if (name) return { namespace, ...call(name, input) }
  if (!tool.startsWith(CREW)) return call(tool, input)
  if (!hasJavaScript) return { namespace: CREW, ...call(tool.slice(CREW.length + 2), input) }
  const source = `const { isError, content } = await tools.${tool}(${JSON.stringify(input)})
    text(\`Exit code: \${isError ? 1 : 0}\\nOutput:\\n\${content[0].text}\`)`
  return custom('exec', `// @exec: {"yield_time_ms": ${YIELD_TIME_MS}}\n${source}`)
}

/** Codex has no error flag on results. A refused call has no heading, and other failures show in the heading. */
function resultOf(output: string): ModelRequest['results'][number] {
  const [, heading, text = output] = /^((?:(?:[^\n]*\n){1,5}?Output:\n\n?){1,2})(.*)$/s.exec(output) ?? []
  return { text, isError: !heading || /code:? [1-9]|Script failed/.test(heading) }
}
