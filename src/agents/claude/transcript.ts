// A conversation's transcript: one JSON object a line, which Claude Code appends as it goes.
import { readIfExists } from '../../system/files.ts'
import type { DeliveryState } from '../agent.ts'
import type { Block, LimitInfo, StreamEvent } from './stream.ts'

/** A line holds a message in the same form as an event of the stream. */
export interface TranscriptLine extends StreamEvent {
  timestamp?: string
  attachment?: { type?: string; prompt?: Block['content'] }
  toolUseResult?: unknown
  promptId?: string
  origin?: { kind?: string }
  isMeta?: boolean
  isCompactSummary?: boolean
  isApiErrorMessage?: boolean
  quotaLimits?: LimitInfo
}

/** `--resume` exits with an error for a conversation that never had a turn. */
export function canResume(transcript: string): boolean {
  return readIfExists(transcript)?.includes('"type":"user"') ?? false
}

export function deliveryChecker(transcript: string): (text: string) => DeliveryState {
  let lines: string[] | undefined
  return (text) => {
    lines ??= readIfExists(transcript)?.split('\n') ?? []
    const found = lines.filter((line) => line.includes(text) && line.endsWith('}'))
    if (found.some((line) => /"type":"(user|attachment)"/.test(line))) return 'heard'
    return found.length ? 'queued' : undefined
  }
}
