// Ends a headless process and journals its outcome. Each step is idempotent.

import { rmSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { type HeadlessResult, headlessAgent } from '../../agents/headless.ts'
import { type AgentFailure, failureKind } from '../../engine/roles/failures.ts'
import { openHeadlessRun, processEnded } from '../../engine/runs/headless.ts'
import type { ExitCause, HeadlessProcess } from '../../engine/state/headless-process.ts'
import { clearSlot } from '../../inbox/process-registry.ts'
import { createTailReader, logFile, parseEventLine } from '../../inbox/run-log.ts'
import { clearStartMarker } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { readLaunch } from '../../runtime/launch-record.ts'
import { killProcesses } from '../../system/crew-processes.ts'
import { isAlive, isEndingSignal, sendSignal } from '../../system/process.ts'
import { watchTicks } from '../../system/ticks.ts'
import { removeScratch } from '../sandbox/scratch.ts'
import { saveUnreportedWork } from '../unreported.ts'
import { folderOf } from './agent-process.ts'

/** What the supervisor observed that the logs do not show. No `cause` means that the agent exited by itself. */
export interface ObservedExit {
  cause?: ExitCause
  why?: string
  exit?: number | string
}

export const KILLED_MESSAGE = 'The user ended this run with `agentcrew runs kill`.'

const INTERRUPT_MS = 3000
const QUOTE_LIMITS = { lines: 20, characters: 2000 }

/** Sends SIGINT, the only signal after which an agent still reports its usage. */
export async function interrupt({ child }: HeadlessProcess): Promise<void> {
  if (!child || !isAlive(child)) return
  // Signal the process group, as Ctrl-C does, since a wrapper script would not forward it.
  sendSignal(-child.pid, 'SIGINT')
  for await (const _ of watchTicks([], 20, AbortSignal.timeout(INTERRUPT_MS))) if (!isAlive(child)) return
}

export async function endProcesses(root: string, headlessProcess: HeadlessProcess): Promise<void> {
  await interrupt(headlessProcess)
  await killProcesses({ root, role: headlessProcess.role, owner: headlessProcess.process.pid })
}

/** Ends the run's processes and records the end, on behalf of a supervisor that died. */
export async function finalizeProcess(crew: Crew, id: string): Promise<void> {
  const headlessProcess = crew.state.headless[id]
  if (headlessProcess && !isAlive(headlessProcess.process)) {
    await endProcesses(crew.root, headlessProcess)
    await recordEnd(crew, id, headlessProcess, { cause: 'died', why: 'The process that supervised it was killed.' })
  }
  clearStartMarker(crew.root, 'end-run', id)
}

/** Waits until the end of the run's current process is in the journal. */
export async function waitForProcessEnd(crew: Crew, id: string): Promise<void> {
  const number = crew.state.headless[id]?.number
  for await (const { headless } of crew.follow()) {
    if (!number || headless[id]?.number !== number) return
    if (!isAlive(headless[id].process)) await finalizeProcess(crew, id)
  }
}

export async function recordEnd(
  crew: Crew,
  id: string,
  headlessProcess: HeadlessProcess,
  observed: ObservedExit,
): Promise<void> {
  const { root, setup } = crew
  const { task, role, number } = headlessProcess
  const name = { task, run: id, number }
  const launch = readLaunch(root)
  const agent = headlessAgent(headlessProcess.agent)
  const lines = createTailReader(root, name, 'jsonl')()
  const events = lines.flatMap((line) => parseEventLine(line) ?? [])
  const read = agent.read(events, { ...launch?.env, ...setup.roles[role]?.env })
  const result = observed.cause === 'timeout' ? { ...read, failure: read.failure ?? read.stall } : read
  const ownCause = causeOf(result, observed.exit)
  // An agent may retry until the run's timeout. One that has given up may be so slow to exit that it is taken for dead.
  const followsFailure = result.failure && (observed.cause === 'died' || observed.cause === 'timeout')
  const cause = observed.cause && !followsFailure ? observed.cause : ownCause
  const run = openHeadlessRun(crew.state, id)
  const { changes, remark } = run ? await saveUnreportedWork(crew, run) : {}
  const otherOutput = [...lines.filter((line) => !parseEventLine(line)), ...createTailReader(root, name, 'stderr')()]
  const summaryParts = [
    cause === 'login' ? `${role} is not logged in. ${agent.loginHint}.` : headline(role, id, observed, result),
    result.failure ? quote('The error', result.failure.message) : quote('Its last words', result.said),
    quote('It also printed', otherOutput.slice(-QUOTE_LIMITS.lines).join('\n')),
    remark,
    events.length > 0 && `Its events are in ${logFile(name, 'jsonl')}.`,
  ]
  // If the end is already journalled, these files may belong to the run's next process.
  if (crew.state.headless[id]?.number === number) {
    if (launch) rmSync(folderOf(launch, id), { recursive: true, force: true })
    removeScratch(crew.root, id)
    clearSlot(root, `tools-${id}`)
  }
  crew.commit((d) => {
    const parts = d.state.headless[id]?.killed ? [KILLED_MESSAGE, remark] : summaryParts
    const summary = parts.filter(Boolean).join('\n\n')
    const failure = cause === ownCause ? failureOf(result, cause, observed.exit) : undefined
    const ending = { cause, exit: observed.exit, spend: result.spend, changes, summary, failure }
    processEnded(d, id, headlessProcess.process, { ...ending, loginHint: `${agent.loginHint}.` })
  })
}

function causeOf({ interrupted, failure }: HeadlessResult, exit: ObservedExit['exit']): ExitCause {
  const kind = failure && failureKind(failure)
  if (kind) return kind === 'limited' || kind === 'login' ? kind : 'error'
  return interrupted || typeof exit === 'string' || isEndingSignal(exit) ? 'died' : 'exited'
}

/** An agent that crashes, or refuses to start, prints no event about it. */
function failureOf(result: HeadlessResult, cause: ExitCause, exit: ObservedExit['exit']): AgentFailure | undefined {
  const hasCrashed = cause === 'exited' && exit !== 0 && !result.reachedBudget
  return hasCrashed ? { error: 'unknown', message: `It exited with ${exit}.` } : result.failure
}

function headline(role: string, id: string, { why, exit }: ObservedExit, { interrupted }: HeadlessResult): string {
  const ending =
    typeof exit === 'string' ? `was ended by ${exit}` : interrupted ? 'was interrupted' : `exited with ${exit}`
  return `${role} gave no report on ${id}. ${why ?? `Its process ${ending}.`}`
}

function quote(label: string, text: string): string | undefined {
  const end = [...stripVTControlCharacters(text).trim()].slice(-QUOTE_LIMITS.characters).join('')
  return end ? `${label}:\n${end.replace(/^/gm, '> ')}` : undefined
}
