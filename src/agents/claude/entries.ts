import { parseJson } from '../../system/files.ts'
import { textOf } from '../calls.ts'
import type { Entry } from '../turns.ts'
import { describeEvent } from './stream.ts'
import type { TranscriptLine } from './transcript.ts'

/** The model named in messages that Claude Code has written itself, such as an API error. */
const NO_MODEL = '<synthetic>'

export function entriesInTranscript(json: string): Entry[] {
  const line = parseJson<TranscriptLine>(json) ?? {}
  const { type, subtype, message, attachment } = line
  const at = Date.parse(line.timestamp ?? '')
  if (subtype === 'turn_duration') return [{ type: 'end', at, isInterrupted: false }]
  if (attachment?.type === 'hook_stopped_continuation') return [{ type: 'end', at, isInterrupted: true }]
  if (attachment?.type === 'queued_command') return [{ type: 'prompt', at, text: textOf(attachment.prompt) }]
  const text = textOf(message?.content)
  if (type === 'assistant' && message?.model !== NO_MODEL) {
    const blocks = Array.isArray(message?.content) ? message.content : []
    const calls = describeEvent({ message: { content: blocks.filter((block) => block.type === 'tool_use') } })
    return [
      ...(text.trim() ? [{ type: 'text', at, text } as const] : []),
      ...calls.map((call) => ({ type: 'call', at, text: call }) as const),
    ]
  }
  if (type !== 'user' || !text || line.toolUseResult || line.isMeta || line.isCompactSummary) return []
  const isInterrupted = text.startsWith('[Request interrupted by user')
  return [isInterrupted ? { type: 'end', at, isInterrupted } : { type: 'prompt', at, text }]
}
