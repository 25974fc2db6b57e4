// While an ask is open, this background command pushes it and listens for its answer. It opens no port.
//
// It stores nothing about answers. Each connection reads all that the server has, and a button's secret matches only
// while its ask is open. So a kill at any moment loses no answer, and none counts twice.

import { setTimeout as delay } from 'node:timers/promises'
import { usersAsks } from '../engine/state/select.ts'
import { isServiceFailure } from '../git/service-failure.ts'
import { storePath } from '../inbox/paths.ts'
import { isRegistered, isSlotTaken, registerProcess } from '../inbox/process-registry.ts'
import { answerAsUser } from '../pipeline/answer.ts'
import { clearStartMarker, logFailure } from '../runtime/background.ts'
import type { Crew } from '../runtime/crew.ts'
import { BadInput } from '../system/errors.ts'
import { readJson, writePrivateFile } from '../system/files.ts'
import { asksToRelay } from './asks.ts'
import { requirePrivate } from './check.ts'
import { type Connection, readConnection } from './connection.ts'
import { dismiss, followAnswers, publish } from './ntfy.ts'
import { ANSWERS, pushFor, sign } from './push.ts'

/** After a burst of 60, ntfy allows a request every five seconds. It allows a failed login once a minute. */
const RETRY_MS = { first: 1000, outage: 60_000, refusal: 300_000 }

export async function relayAsks(crew: Crew): Promise<void> {
  const { root } = crew
  const connection = readConnection(root)
  if (!connection || isSlotTaken(root, 'phone')) return
  registerProcess(root, 'phone')
  clearStartMarker(root, 'phone')
  const isNeeded = (): boolean =>
    isRegistered(root, 'phone') && asksToRelay(crew).length > 0 && readConnection(root)?.key === connection.key
  const finished = new AbortController()
  const relay = new Relay(crew, connection, finished.signal)
  // Separately, so that a used-up allowance of messages does not hold up an answer.
  const work = [relay.keepTrying(() => relay.push()), relay.keepTrying(() => relay.listen())]
  try {
    for await (const _ of crew.follow()) if (!isNeeded()) break
  } finally {
    finished.abort()
    await Promise.all(work)
  }
  await relay.dismissSettled()
}

class Relay {
  /** By each push's id, when the server forgets it. A kill before this is saved only repeats a push. */
  private readonly pushed: Map<string, number>
  private readonly file: string
  /** The server's time when the current connection opened. */
  private connectedAt = 0

  constructor(
    private readonly crew: Crew,
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
  ) {
    this.file = storePath(crew.root, 'pushed.json')
    this.pushed = new Map(readJson<[string, number][]>(this.file))
  }

  /** Repeats `work` with a growing pause until the relay is finished. */
  async keepTrying(work: () => Promise<void>): Promise<void> {
    for (let pause = 0; !this.signal.aborted; ) {
      const startedAt = Date.now()
      const error = await work().catch((caught: unknown) => caught)
      if (this.signal.aborted) return
      if (error) logFailure(this.crew.root, error)
      const hasLasted = Date.now() - startedAt > RETRY_MS.outage
      pause = Math.min(Math.max(hasLasted ? 0 : pause * 2, RETRY_MS.first), RETRY_MS.outage)
      const isBrief = !error || isServiceFailure(error, 'outage', 'unknown')
      const ms = isBrief ? pause : (isServiceFailure(error, 'rate-limit') && error.waitMs) || RETRY_MS.refusal
      await delay(ms, undefined, { signal: this.signal }).catch(() => {})
    }
  }

  async push(): Promise<void> {
    const { crew, connection } = this
    for await (const _ of crew.follow(1000, this.signal)) {
      // An ask is pushed again after a gap in which the server may have forgotten an answer to it.
      const due = asksToRelay(crew).filter(
        (ask) => (this.pushed.get(sign(connection.key, ask, 'push')) ?? 0) <= this.connectedAt,
      )
      // The server's access rules may have changed since the topic was connected.
      if (due.length) await requirePrivate(crew.root, connection)
      for (const ask of due) {
        if (!crew.state.asks[ask.id] || this.signal.aborted) continue
        const push = pushFor(crew, ask, connection.key)
        const { expires = Number.MAX_SAFE_INTEGER } = await publish(connection, push)
        this.pushed.set(push.id, expires)
        this.save()
      }
      await this.dismissSettled()
    }
  }

  /** Tries each once: a push that stays does no harm, since its buttons no longer work. */
  async dismissSettled(): Promise<void> {
    const open = usersAsks(this.crew.state).map((ask) => sign(this.connection.key, ask, 'push'))
    for (const id of this.pushed.keys()) {
      if (open.includes(id)) continue
      this.pushed.delete(id)
      this.save()
      await dismiss(this.connection, id).catch(() => {})
    }
  }

  async listen(): Promise<void> {
    for await (const { event, time, message = '' } of followAnswers(this.connection, this.signal)) {
      if (event === 'open') this.connectedAt = time
      if (event === 'message') await this.answerWith(message)
    }
  }

  private async answerWith(secret: string): Promise<void> {
    const { crew, connection } = this
    for (const ask of usersAsks(crew.state)) {
      const answer = ANSWERS.find((one) => sign(connection.key, ask, one) === secret)
      if (!answer || readConnection(crew.root)?.key !== connection.key) continue
      // The ask may have been answered elsewhere just now.
      await answerAsUser(crew, ask.id, answer).catch((error) => error instanceof BadInput || Promise.reject(error))
    }
  }

  private save(): void {
    writePrivateFile(this.file, JSON.stringify([...this.pushed]))
  }
}
