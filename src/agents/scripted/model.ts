// A stand-in for the Messages API on loopback, whose answers come from a script. The demo and the tests run on it.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface ModelRequest {
  role: string
  /** Tells apart the processes of one role. */
  conversation: string
  system: string
  tools: { name: string }[]
  /** Everything since the model last spoke, and the whole conversation. */
  fresh: string
  history: string
  /** The outcomes of the tools that the model last called. */
  results: { text: string; isError: boolean }[]
  /** The client has gone, so an answer would reach nobody. */
  abandoned: AbortSignal
}

export interface ToolCall {
  tool: string
  input: object
}

export type Reply = string | ToolCall | { status: number; error: string }

export interface ScriptedModel {
  url: string
  close: () => void
}

interface Block {
  type: string
  text?: string
  content?: Content
  is_error?: boolean
}
type Content = string | Block[]

interface Body {
  model: string
  stream?: boolean
  system?: Content
  tools?: { name: string }[]
  messages: { role: string; content: Content }[]
}

export const SCRIPTED_USAGE = { input_tokens: 1000, output_tokens: 50 }

export async function startScriptedModel(script: (request: ModelRequest) => Promise<Reply>): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    serve(request, response, script).catch((error: Error) =>
      refuse(response, 400, 'invalid_request_error', error.message),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}

async function serve(
  request: IncomingMessage,
  response: ServerResponse,
  script: (request: ModelRequest) => Promise<Reply>,
): Promise<void> {
  if (request.url?.split('?')[0] !== '/v1/messages') return refuse(response, 404, 'not_found_error', 'Not scripted.')
  const body = (await json(request)) as Body
  const gone = new AbortController()
  response.once('close', () => gone.abort())
  // A request without tools is Claude Code's own, such as one for a title.
  const reply = body.tools?.length ? await script(describe(body, request, gone.signal)) : '{"title":"Scripted"}'
  if (typeof reply === 'object' && 'status' in reply)
    return refuse(response, reply.status, reply.error, 'Scripted failure.')
  answer(response, body, reply)
}

function blocksOf(content: Content = []): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content
}

function textOf(content?: Content): string {
  return blocksOf(content)
    .map((block) => block.text ?? textOf(block.content))
    .join('\n')
}

function describe(
  { system, tools = [], messages }: Body,
  request: IncomingMessage,
  abandoned: AbortSignal,
): ModelRequest {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  const blocks = fresh.flatMap(({ content }) => blocksOf(content))
  return {
    role: /^Your name in the crew is `(.+?)`/m.exec(textOf(system))?.[1] ?? '',
    conversation: String(request.headers['x-claude-code-session-id']),
    system: textOf(system),
    tools,
    fresh: textOf(blocks),
    history: messages.map(({ content }) => textOf(content)).join('\n'),
    results: blocks
      .filter(({ type }) => type === 'tool_result')
      .map((block) => ({ text: textOf(block.content), isError: Boolean(block.is_error) })),
    abandoned,
  }
}

function refuse(response: ServerResponse, status: number, type: string, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ type: 'error', error: { type, message } }))
}

function answer(response: ServerResponse, { model, stream }: Body, reply: string | ToolCall): void {
  const id = randomUUID().replaceAll('-', '')
  const isText = typeof reply === 'string'
  const block = isText
    ? { type: 'text', text: reply }
    : { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: reply.input }
  const stop = { stop_reason: isText ? 'end_turn' : 'tool_use', stop_sequence: null }
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage: SCRIPTED_USAGE }
  response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' })
  const delta = isText
    ? { type: 'text_delta', text: reply }
    : { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) }
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...(isText ? { text: '' } : { input: {} }) } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: stop, usage: { output_tokens: SCRIPTED_USAGE.output_tokens } },
    { type: 'message_stop' },
  ]
  const streamed = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  response.end(stream ? streamed : JSON.stringify({ ...message, content: [block], ...stop }))
}
