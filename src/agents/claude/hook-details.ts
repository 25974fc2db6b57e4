// What Claude Code's hooks leave out, and its transcript has. The transcript is written a moment after a hook fires.
import type { AgentFailure } from '../../engine/roles/failures.ts'
import { parseJson } from '../../system/files.ts'
import { linesFrom } from '../../system/lines.ts'
import { watchTicks } from '../../system/ticks.ts'
import { textOf } from '../calls.ts'
import type { HookInput } from '../hook-io.ts'
import { resetTimeOf } from './stream.ts'
import type { TranscriptLine } from './transcript.ts'

const WRITE_WAIT_MS = 5000

/** Returns the first line that `pick` finds among those that have been added since its last call. */
async function waitForLine(
  transcript: string,
  pick: (lines: string[]) => TranscriptLine | undefined,
): Promise<TranscriptLine | undefined> {
  let offset = 0
  for await (const _ of watchTicks([], 20, AbortSignal.timeout(WRITE_WAIT_MS))) {
    const read = linesFrom(transcript, offset)
    const found = pick(read.lines)
    if (found) return found
    offset = read.offset
  }
  return undefined
}

/** The failure that a StopFailure hook reports. */
export async function failureOf(hook: HookInput, transcript: string): Promise<AgentFailure> {
  const { error = 'unknown', last_assistant_message: message = '' } = hook
  if (error !== 'rate_limit') return { error, message }
  const written = await waitForLine(transcript, (lines) => {
    const last = parseJson<TranscriptLine>(lines.findLast((line) => line.includes('"type":"assistant"')) ?? '')
    return last?.isApiErrorMessage && textOf(last.message?.content).trim() === message.trim() ? last : undefined
  })
  return { error, message, resetsAt: resetTimeOf(written?.quotaLimits) }
}

/**
 * Whether the user typed a prompt. Claude Code also submits prompts of its own, which can read like any other: for a
 * scheduled task, or to go on after a usage limit. `turn` is the id of the turn that the prompt starts, if it starts one.
 */
export async function wasTyped(prompt: string, turn: string | undefined, transcript: string): Promise<boolean> {
  if (prompt.startsWith('<task-notification>')) return false
  // A prompt that joins a turn is written only once the model gets it. Claude Code wraps its own in a tag there.
  if (!turn) return !/^<[a-z-]+[\s>]/.test(prompt)
  const written = await waitForLine(transcript, (lines) =>
    lines
      .flatMap((line) => (line.includes(turn) && parseJson<TranscriptLine>(line)) || [])
      .find(({ type, promptId }) => type === 'user' && promptId === turn),
  )
  return !written?.isMeta && (written?.origin?.kind ?? 'human') === 'human'
}
