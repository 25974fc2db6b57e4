// Collects the tool calls of a run that is being reported, from every process and conversation that has held it.

import { agents } from '../../agents/agent.ts'
import type { Call } from '../../agents/calls.ts'
import { headlessAgent } from '../../agents/headless.ts'
import { memberOf } from '../../engine/state/select.ts'
import type { Run } from '../../engine/state/state.ts'
import { createEventReader } from '../../inbox/run-log.ts'
import type { Crew } from '../../runtime/crew.ts'
import { readLaunch } from '../../runtime/launch-record.ts'
import { watchTicks } from '../../system/ticks.ts'

const FLUSH = { pollMs: 25, timeoutMs: 5000 }

/**
 * An agent's log is written late but in order, so it is complete once it contains the pending `report` call.
 * Returns undefined if that call never appears, as when logging is off or the format is unknown.
 */
export async function callsOfRun(crew: Crew, run: Run): Promise<Call[] | undefined> {
  const readers = run.headless ? processReaders(crew, run) : conversationReaders(crew, run)
  const readLatest = readers.pop()
  if (!readLatest) return undefined
  for await (const _ of watchTicks([], FLUSH.pollMs, AbortSignal.timeout(FLUSH.timeoutMs))) {
    const latest = readLatest()
    if (!latest.some((call) => !call.result && isReport(call))) continue
    // A resumed conversation may repeat the calls of the one before it.
    return [...new Map([...readers.flatMap((read) => read()), ...latest].map((call) => [call.id, call])).values()]
  }
  return undefined
}

function isReport({ tool, input }: Call): boolean {
  return tool === 'mcp__crew__report' || /\bagentcrew report\b/.test(String(input.command))
}

function conversationReaders({ state }: Crew, { id, role = '', earlierConversations = [] }: Run): (() => Call[])[] {
  const { conversation } = memberOf(state, role)
  return (conversation ? [...earlierConversations, conversation] : []).map(
    ({ agent = 'claude', transcript }) =>
      () =>
        agents[agent].readCalls(transcript, id),
  )
}

function processReaders({ root, state, setup }: Crew, { id, task, role = '' }: Run): (() => Call[])[] {
  const current = state.headless[id]
  if (!current) return []
  const env = { ...readLaunch(root)?.env, ...setup.roles[role]?.env }
  return Array.from({ length: current.number }, (_, index) => () => {
    const events = createEventReader(root, { task, run: id, number: index + 1 })()
    return headlessAgent(current.agent).readCalls(events, id, env)
  })
}
