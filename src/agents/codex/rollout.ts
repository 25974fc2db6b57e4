// A conversation's transcript, which Codex calls its rollout: one JSON object a line, appended as it goes.
import { homedir } from 'node:os'
import { join } from 'node:path'
import { addSpend, NO_SPEND } from '../../engine/state/spend.ts'
import type { Spend } from '../../engine/state/state.ts'
import { listFolder, parseJson } from '../../system/files.ts'
import { linesFrom } from '../../system/lines.ts'
import type { DeliveryState } from '../agent.ts'
import type { Call, Content } from '../calls.ts'

export type Usage = Partial<Record<`${'input' | 'cached_input' | 'cache_write_input' | 'output'}_tokens`, number>>

export interface RolloutLine {
  type?: string
  timestamp?: string
  payload?: Payload
}

export interface Payload {
  type?: string
  role?: string
  content?: Content
  usage?: Usage
  error?: unknown
  call_id?: string
  namespace?: string
  name?: string
  /** A function's arguments as JSON, or the source of a script or a patch. */
  arguments?: string
  input?: string
  output?: Content
  item?: Item
}

export interface Item {
  type: string
  id: string
  status?: string
  command?: string[]
  aggregated_output?: string
  server?: string
  tool?: string
  arguments?: Call['input']
  result?: { content?: Content }
  error?: { message?: string }
}

const DAY_MS = 86_400_000

/** Codex includes cached tokens in its input count, and reports no cost. */
export function spendOf(usage: Usage = {}): Spend {
  const { cached_input_tokens: cacheRead = 0, cache_write_input_tokens: cacheWrite = 0 } = usage
  const input = Math.max(0, (usage.input_tokens ?? 0) - cacheRead - cacheWrite)
  return { ...NO_SPEND, input, output: usage.output_tokens ?? 0, cacheRead, cacheWrite }
}

export function readSpend(rollout: string, from = 0): { spend: Spend; offset: number } {
  const { lines, offset } = linesFrom(rollout, from)
  const records = linesOf('token_usage_record', lines)
  return { spend: records.reduce((sum, { payload }) => addSpend(sum, spendOf(payload?.usage)), NO_SPEND), offset }
}

/** Whatever is in no prompt counts as queued, because the relay requeues what Codex drops. */
export function deliveryChecker(rollout: string): (text: string) => DeliveryState {
  let all: string[] | undefined
  return (text) => {
    all ??= linesFrom(rollout, 0).lines
    const found = all.filter((line) => line.includes(text))
    return linesOf('response_item', found).some(({ payload }) => payload?.role === 'user') ? 'heard' : 'queued'
  }
}

function linesOf(type: string, lines: string[]): RolloutLine[] {
  const likely = lines.filter((line) => line.includes(`"${type}"`))
  return likely.flatMap((line) => parseJson<RolloutLine>(line) ?? []).filter((line) => line.type === type)
}

/** A thread's id begins with the time of its start, and its rollout is filed under that day in Codex's time zone. */
export function findRollout(thread: string, env: NodeJS.ProcessEnv): string | undefined {
  const sessions = join(env.CODEX_HOME || join(env.HOME ?? homedir(), '.codex'), 'sessions')
  const started = Number.parseInt(thread.replace('-', '').slice(0, 12), 16) || 0
  return [0, -DAY_MS, DAY_MS]
    .map((shift) => join(sessions, ...new Date(started + shift).toISOString().slice(0, 10).split('-')))
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)))
    .find((path) => path.endsWith(`${thread}.jsonl`))
}
