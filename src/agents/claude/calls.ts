// Reads tool calls from Claude Code's transcripts and event streams, which hold messages of the same form.
import { parseJson } from '../../system/files.ts'
import { linesFrom } from '../../system/lines.ts'
import { type Call, linesOfRun, textOf } from '../calls.ts'
import { unmarkedInput } from './shell.ts'
import type { StreamEvent } from './stream.ts'
import { subagentTranscriptsOf } from './subagents.ts'
import type { TranscriptLine } from './transcript.ts'

export function callsInEvents(events: StreamEvent[]): Call[] {
  const blocks = events.flatMap(({ message }) => (Array.isArray(message?.content) ? message.content : []))
  const results = new Map(blocks.map((block) => [block.tool_use_id, block]))
  const uses = blocks.filter(({ type }) => type === 'tool_use')
  return uses.map(({ id = '', name = '', input = {} }) => {
    const block = results.get(id)
    const result = block && { output: textOf(block.content), failed: Boolean(block.is_error) }
    return { id, tool: name, input: unmarkedInput(input), result }
  })
}

export function callsInTranscript(transcript: string, run: string): Call[] {
  const own = entriesIn(linesOfRun(linesFrom(transcript, 0).lines, run, isPrompt))
  const start = own[0]?.timestamp
  if (!start) return []
  const ofSubagents = subagentTranscriptsOf(transcript)
    .flatMap((file) => entriesIn(linesFrom(file, 0).lines))
    .filter(({ timestamp = '' }) => timestamp >= start)
  return callsInEvents([...own, ...ofSubagents].sort((a, b) => (a.timestamp ?? '').localeCompare(b.timestamp ?? '')))
}

function entriesIn(lines: string[]): TranscriptLine[] {
  return lines
    .flatMap((line) => parseJson<TranscriptLine>(line) ?? [])
    .filter(({ type }) => type !== 'api-request-blob')
}

/** Mail that arrives in the middle of a turn is an attachment. */
function isPrompt(line: string): boolean {
  const { type, attachment, toolUseResult, isCompactSummary } = parseJson<TranscriptLine>(line) ?? {}
  return attachment?.type === 'queued_command' || (type === 'user' && !toolUseResult && !isCompactSummary)
}
