// Measures the part of a transcript that the agent sends with each model request.
import { statSync } from 'node:fs'
import type { Member } from '../engine/state/member.ts'
import { parseJson } from '../system/files.ts'
import { linesFrom } from '../system/lines.ts'
import type { TranscriptLine } from './claude/transcript.ts'
import type { RolloutLine } from './codex/rollout.ts'

type Line = TranscriptLine & RolloutLine

/** Excludes what the agent adds to every conversation, such as its skill list, since a new one has that too. */
function sentPartOf({ type, message, attachment, payload }: Line): unknown {
  if (type === 'response_item') return payload?.role === 'developer' ? undefined : payload
  return message?.content ?? attachment?.prompt
}

/** Whether the prompts, answers and tool results since the last compaction exceed `bytes`. */
export function isLargerThan({ transcript }: NonNullable<Member['conversation']>, bytes: number): boolean {
  if ((statSync(transcript, { throwIfNoEntry: false })?.size ?? 0) <= bytes) return false
  let size = 0
  for (const text of linesFrom(transcript, 0).lines.reverse()) {
    const line = parseJson<Line>(text) ?? {}
    if (line.subtype === 'compact_boundary' || line.type === 'compacted') break
    size += Buffer.byteLength(JSON.stringify(sentPartOf(line)) ?? '')
    if (size > bytes) return true
  }
  return false
}
