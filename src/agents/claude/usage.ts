// Reads a conversation's usage since the last count: tokens from its transcripts, cost from its status line.
import { basename } from 'node:path'
import type { UsageCursor } from '../../engine/state/member.ts'
import { addSpend, NO_SPEND } from '../../engine/state/spend.ts'
import type { Spend } from '../../engine/state/state.ts'
import { parseJson } from '../../system/files.ts'
import { linesFrom } from '../../system/lines.ts'
import type { UsageReading } from '../agent.ts'
import { spendOf, type Usage } from './stream.ts'
import { subagentTranscriptsOf } from './subagents.ts'

type Position = UsageCursor['transcripts'][string]

interface Message {
  id: string
  usage?: Usage
}

export function readUsage(meter: UsageCursor, transcript: string, costLog: string): UsageReading {
  const { usd, cost } = readCost(costLog, meter.cost)
  let spend = { ...NO_SPEND, usd }
  const transcripts: UsageCursor['transcripts'] = {}
  for (const file of [transcript, ...subagentTranscriptsOf(transcript)]) {
    const key = basename(file)
    const read = readTokens(file, meter.transcripts[key] ?? { offset: 0, message: null, output: 0 })
    spend = addSpend(spend, read.spend)
    transcripts[key] = read.position
  }
  return { spend, meter: { transcripts, cost } }
}

function readTokens(file: string, from: Position): { spend: Spend; position: Position } {
  const { lines, offset } = linesFrom(file, from.offset)
  let spend = NO_SPEND
  let { message, output } = from
  for (const { id, usage } of lines.flatMap(messageIn)) {
    // Each block of a message is a line that repeats the message's usage, with the output so far.
    if (id !== message) {
      spend = addSpend(spend, { ...spendOf(usage ?? {}), output: 0 })
      message = id
      output = 0
    }
    const more = Math.max(0, (usage?.output_tokens ?? 0) - output)
    spend = addSpend(spend, { ...NO_SPEND, output: more })
    output += more
  }
  return { spend, position: { offset, message, output } }
}

function messageIn(line: string): Message[] {
  const parsed = line.includes('"usage"') ? parseJson<{ type: string; message: Message }>(line) : undefined
  return parsed?.type === 'assistant' ? [parsed.message] : []
}

/** Each reading is the conversation's running total. It drops after `kill -9`, so only increases are summed. */
function readCost(log: string, from: UsageCursor['cost']): { usd: number; cost: UsageCursor['cost'] } {
  const { lines, offset } = linesFrom(log, from.offset)
  let { session, usd: total } = from
  let usd = 0
  for (const [id = '', reading] of lines.map((line) => line.split(' '))) {
    if (!reading || !Number.isFinite(Number(reading))) continue
    usd += Math.max(0, Number(reading) - (id === session ? total : 0))
    session = id
    total = Number(reading)
  }
  return { usd, cost: { offset, session, usd: total } }
}
