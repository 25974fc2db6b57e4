// Takes a running agent through the handshake and one turn, and tells how that ended.
import type { ChildProcess } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import {
  type ClientContext,
  client,
  type PermissionOption,
  type PromptRequest,
  RequestError,
  type RequestPermissionResponse,
  type StopReason,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable'
import type { AgentFailure } from '../../engine/roles/failures.ts'
import { isEndingSignal } from '../../system/process.ts'
import { truncate } from '../../system/truncate.ts'
import type { AcpEvent } from './events.ts'
import { AgentFailed, broken, failureOf, unusable } from './failures.ts'
import type { Profile } from './profile.ts'
import { openSession, type SessionOptions } from './session.ts'
import { streamOf } from './stream.ts'
import type { Updates } from './updates.ts'

export interface Turn extends SessionOptions {
  profile: Profile
  /** Without one, there is only the handshake. */
  prompt?: string[]
  /** Returns the reason why the agent may not make this call, if any. */
  refusalOf(call: ToolCallUpdate): Promise<string | undefined>
  /** Aborts when the handshake has taken too long. */
  handshakeDeadline: AbortSignal
  interrupted: AbortSignal
}

export type Ending = Omit<Extract<AcpEvent, { type: 'end' }>, 'type'>

/** Less than the time that the supervisor gives an interrupted process. */
const CANCEL_MS = 1500
const EXIT_MS = 1000
/** The crew waits for a later retry itself, without a process and with the reason in `status`. */
const LONGEST_RETRY_MS = 2 * 60_000
const MAX_GARBAGE_LINES = 100
const NOT_FOUND = [126, 127]

export async function runTurn(child: ChildProcess, turn: Turn, updates: Updates): Promise<Ending> {
  const { profile, prompt, handshakeDeadline, interrupted } = turn
  const exited = new Promise<number | string>((resolve) =>
    child.once('exit', (code, signal) => resolve(code ?? String(signal))),
  )
  const givenUp = new AbortController()
  const giveUp = (failure: AgentFailure): void => givenUp.abort(new AgentFailed(failure))
  let session: string | undefined
  let garbage = 0

  const stream = streamOf(child.stdin as Writable, child.stdout as Readable, (line) => {
    if (!session && profile.loginPrompt?.test(line))
      return giveUp({ error: 'authentication_failed', message: 'It asks for a login in a browser.' })
    updates.log({ type: 'garbage', text: line })
    // A banner or a line of its own log does no harm, but a damaged message may be the one that is waited for.
    if (line.includes('"jsonrpc"') || ++garbage >= MAX_GARBAGE_LINES)
      giveUp(broken(`It printed what is no message of the Agent Client Protocol: ${truncate(line, 200)}`))
  })
  const addReport = (method: string, params: unknown): void => {
    const report = profile.reportIn?.(method, params)
    // An interrupt also ends the sandbox's proxy, which fails the agent's request.
    if (report) updates.addReport(interrupted.aborted ? { spend: report.spend } : report)
    if (report?.failure?.resetsAt && report.failure.resetsAt > Date.now() + LONGEST_RETRY_MS) giveUp(report.failure)
  }
  const connection = client({ name: 'agentcrew' })
    .onNotification('session/update', ({ params }) => {
      garbage = 0
      updates.add(params.update)
      addReport('session/update', params)
    })
    .onNotification('*', ({ method, params }) => addReport(method, params))
    .onRequest('session/request_permission', async ({ params }) => {
      const refusal = await turn.refusalOf(updates.addCall(params.toolCall, true))
      if (refusal) updates.log({ type: 'notice', text: `Refused: ${refusal}` })
      return answerOf(params.options, !refusal)
    })
    .onRequest('fs/write_text_file', ({ method }) => {
      if (!profile.mirrorsWrites) throw RequestError.methodNotFound(method)
      return {}
    })
    .connect(stream)

  async function talk(agent: ClientContext): Promise<Ending> {
    session = await openSession(agent, turn, updates.log)
    if (!prompt) return {}
    const request: PromptRequest = { sessionId: session, prompt: prompt.map((text) => ({ type: 'text', text })) }
    const { stopReason, usage } = await agent.request('session/prompt', request)
    if (usage) updates.addTotal(usage)
    return endingOf(stopReason, updates)
  }

  async function cancel(): Promise<Ending> {
    if (!session) return { interrupted: true }
    // The answer to the prompt then tells the usage.
    connection.agent.notify('session/cancel', { sessionId: session }).catch(() => {})
    return delay(CANCEL_MS, { interrupted: true }, { ref: false })
  }

  async function explain(error: unknown): Promise<Ending> {
    if (error instanceof AgentFailed) return { failure: error.failure }
    if (error instanceof RequestError) return { failure: failureIn(error, updates) }
    const exit = await Promise.race([exited, delay(EXIT_MS, undefined, { ref: false })])
    if (exit === undefined) return { failure: broken(`The connection to it failed: ${(error as Error).message}`) }
    if (isEndingSignal(exit)) return { interrupted: true }
    const how = typeof exit === 'number' ? `exited with ${exit}` : `was ended by ${exit}`
    if (!session && NOT_FOUND.includes(Number(exit)))
      return { failure: unusable(`\`${profile.command.join(' ')}\` could not be run: it ${how}.`).failure }
    const when = session ? 'in the middle of its turn' : 'before the handshake was done'
    return { failure: broken(`It ${how} ${when}.`) }
  }

  aborted(handshakeDeadline).then(
    () => session || giveUp(broken('It did not answer the handshake of the Agent Client Protocol.')),
  )
  const ending = await Promise.race([
    talk(connection.agent),
    aborted(givenUp.signal).then(() => Promise.reject(givenUp.signal.reason)),
    aborted(interrupted).then(cancel),
    // A child of the agent may keep its stdout open.
    exited.then(() => delay(EXIT_MS, undefined, { ref: false })).then(() => Promise.reject(new Error('It exited.'))),
  ]).catch(explain)
  connection.close()
  return interrupted.aborted ? { interrupted: true } : ending
}

function aborted(signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => (signal.aborted ? resolve(undefined) : signal.addEventListener('abort', resolve)))
}

/** Never `allow_always`, after which the agent would stop asking. */
function answerOf(options: PermissionOption[], isAllowed: boolean): RequestPermissionResponse {
  const chosen = options.find(({ kind }) => kind === (isAllowed ? 'allow_once' : 'reject_once'))
  return { outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' } }
}

/** Only a model that has had its say can fail a run by giving no report. */
function endingOf(reason: StopReason, { hasAnswered }: Updates): Ending {
  if (reason === 'cancelled') return { interrupted: true }
  if (reason !== 'end_turn') return { failure: broken(`It stopped its turn with ${reason}.`) }
  // Gemini CLI ends the turn like this when the model's reply was malformed or blocked.
  return hasAnswered ? {} : { failure: broken('Its turn ended without a reply from the model.') }
}

function failureIn({ message, code, data }: RequestError, { lastFailure }: Updates): AgentFailure {
  const { details } = (data ?? {}) as { details?: unknown }
  const failure = failureOf(typeof details === 'string' ? `${message}: ${details}` : message, code)
  return failure.error === 'authentication_failed' || !lastFailure || lastFailure.error === 'unknown'
    ? failure
    : lastFailure
}
