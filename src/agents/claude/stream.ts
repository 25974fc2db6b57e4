// What `claude -p --output-format stream-json` prints.
import { addSpend, NO_SPEND } from '../../engine/state/spend.ts'
import type { Spend } from '../../engine/state/state.ts'
import { textOf } from '../calls.ts'
import type { HeadlessResult } from '../headless.ts'

export interface Block {
  type?: string
  text?: string
  id?: string
  tool_use_id?: string
  name?: string
  input?: Record<string, unknown>
  content?: string | Block[]
  is_error?: boolean
}

export type Usage = Partial<
  Record<`${'input' | 'output' | 'cache_read_input' | 'cache_creation_input'}_tokens`, number>
>
type ModelUsage = Partial<Record<`${'input' | 'output' | 'cacheReadInput' | 'cacheCreationInput'}Tokens`, number>>

/** A subscription's usage limit. `resetsAt` is in seconds. */
export interface LimitInfo {
  status?: string
  resetsAt?: number
}

export interface StreamEvent {
  type?: string
  subtype?: string
  message?: { id?: string; model?: string; content?: string | Block[]; usage?: Usage }
  /** The kind of API error. Set on the message that reports the error, and on retry events. */
  error?: string
  rate_limit_info?: LimitInfo
  parent_tool_use_id?: string | null
  /** The remaining fields belong to result events. Totals are cumulative for the process and include subagents. */
  is_error?: boolean
  result?: string
  errors?: string[]
  terminal_reason?: string
  total_cost_usd?: number
  usage?: Usage
  modelUsage?: Record<string, ModelUsage>
}

export function readEvents(events: StreamEvent[]): HeadlessResult {
  // When a background command ends it starts another turn, which has its own result event.
  const at = events.findLastIndex(({ type }) => type === 'result')
  const result = events[at]
  const answers = events.filter(({ type, parent_tool_use_id: parent }) => type === 'assistant' && !parent)
  const said = answers.map(({ message }) => textOf(message?.content)).findLast(Boolean) ?? result?.result ?? ''
  const spend = addSpend(result && spendIn(result), spendOfMessages(events.slice(at + 1)))
  // On SIGINT, Claude Code prints an error result and exits 0.
  const interrupted = Boolean(result?.terminal_reason?.startsWith('aborted'))
  const resetsAt = resetTimeOf(events.findLast(({ rate_limit_info: limit }) => limit)?.rate_limit_info)
  const failed = (error = 'unknown', message: string): HeadlessResult => ({
    interrupted,
    failure: { error, message, resetsAt: error === 'rate_limit' ? resetsAt : undefined },
    said,
    spend,
  })
  if (!result || interrupted) {
    const last = events.findLast(({ type, subtype }) => type === 'assistant' || subtype === 'api_retry')
    return last?.error ? failed(last.error, `Its requests failed with ${last.error}.`) : { interrupted, said, spend }
  }
  if (!result.is_error && !result.subtype?.startsWith('error')) return { interrupted, said, spend }
  const message = result.result || result.errors?.join('\n') || (result.subtype ?? 'an unnamed error')
  if (result.subtype === 'error_max_budget_usd') return { interrupted, reachedBudget: true, said: message, spend }
  return failed(answers.at(-1)?.error, message)
}

export function resetTimeOf(limit: LimitInfo | undefined): number | undefined {
  return limit?.status === 'rejected' && limit.resetsAt ? limit.resetsAt * 1000 : undefined
}

function spendIn({ modelUsage, usage, total_cost_usd: usd = 0 }: StreamEvent): Spend {
  const models = Object.values(modelUsage ?? {}).map((model) => ({
    input: model.inputTokens ?? 0,
    output: model.outputTokens ?? 0,
    cacheRead: model.cacheReadInputTokens ?? 0,
    cacheWrite: model.cacheCreationInputTokens ?? 0,
    usd: 0,
  }))
  return { ...(models.length ? models.reduce((sum, spend) => addSpend(sum, spend)) : spendOf(usage)), usd }
}

/** Each block of a message is an event that repeats the message's usage. Only result events report cost. */
function spendOfMessages(events: StreamEvent[]): Spend {
  const latest = new Map(events.map(({ message }) => [message?.id, message?.usage]))
  return [...latest.values()].reduce((sum: Spend, usage) => addSpend(sum, spendOf(usage)), NO_SPEND)
}

export function spendOf(usage: Usage = {}): Spend {
  return {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
    usd: 0,
  }
}

export function describeEvent({ type, subtype, message, error }: StreamEvent): string[] {
  if (subtype === 'api_retry') return [`! ${error}, trying again`]
  return blocksOf(message?.content).flatMap((block) => {
    if (block.type === 'tool_use') return `> ${block.name?.replace(/^mcp__crew__/, '')} ${subjectOf(block)}`.trimEnd()
    if (block.is_error) return `! ${firstLine(textOf(block.content))}`
    return (type === 'assistant' && block.text) || []
  })
}

function subjectOf({ input = {} }: Block): string {
  const subject = input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.verdict ?? input.description
  return firstLine(String(subject ?? ''))
}

function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0] ?? ''
}

export function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === 'string' ? [{ text: content }] : content
}
