// Journals the turns and delivers the mail of a role whose agent has a direct session instead of hooks.
import type { Dialog, Session, SessionEvent } from '../../agents/session.ts'
import { heldRun } from '../../engine/state/select.ts'
import { registerProcess } from '../../inbox/process-registry.ts'
import { sandboxModeOf } from '../../lanes/sandbox-mode.ts'
import { logFailure, startInBackground } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { formatError } from '../../system/errors.ts'
import type { RoleIdentity } from '../../system/identity.ts'
import { isAlive } from '../../system/process.ts'
import type { ProcessId } from '../../system/process-id.ts'
import { withoutSecrets } from '../../system/secrets.ts'
import { acknowledge, requeueMail } from '../mail/delivery.ts'
import { incomingMail } from '../mail/wait.ts'
import { greetingFor, onGreeted } from '../prompt/greeting.ts'
import { reportDialog } from '../sandbox/permission.ts'
import { findRefusals, recordRunRefusals } from '../sandbox/refusals.ts'
import { confinementOf } from '../sandbox/sandbox.ts'
import { decideHost, decideRequest } from './requests.ts'
import { onFailure, onSessionStart, onStop, onTurn } from './signals.ts'
import { TurnWatch } from './turn-watch.ts'

/** The agent does not report the port, and allowing a loopback host alone would open all its ports. */
const LOOPBACK = /^(localhost|127\.[\d.]+|::1)$/

export function connectSession(crew: Crew, who: RoleIdentity, session: Session): void {
  const log = (error: unknown): void => logFailure(who.root, error)
  // The agent does not wait for the journal, as it would for a hook, so events are serialized here.
  let last: Promise<unknown> = Promise.resolve()
  const inOrder = (step: () => unknown): Promise<unknown> => {
    last = last.then(step).catch(log)
    return last
  }
  let isDelivering = false
  /** Keyed by run and host, so that the user is asked about each only once. */
  const askedHosts = new Set<string>()
  const watch = new TurnWatch(crew, who)

  async function record(event: SessionEvent): Promise<unknown> {
    switch (event.type) {
      case 'ready': {
        const { type: _type, ...ready } = event
        await onSessionStart(crew, who, ready)
        const greeting = greetingFor(crew, who.role)
        if (greeting) session.show(greeting.text)
        if (!isDelivering) deliver(ready.process).catch(log)
        isDelivering = true
        return
      }
      case 'prompt': {
        watch.onPrompt(event.isTyped)
        acknowledge(who, event.text)
        onTurn(crew, who, event.isTyped)
        const greeting = event.isTyped && greetingFor(crew, who.role)
        if (greeting && !greeting.isInPane) session.show(greeting.text)
        return greeting && onGreeted(crew, greeting)
      }
      case 'answered':
        return (await watch.onRequest()) && session.interrupt()
      case 'ended':
        return onStop(crew, who, event.wasLastWord)
      case 'failed':
        return onFailure(crew, who, event)
      case 'ran':
        return onCommand(event.output, event.blockedHost)
      case 'dialog':
        return void handleDialog(event.dialog).catch(log)
    }
  }

  async function deliver(agent: ProcessId): Promise<void> {
    registerProcess(who.root, `waiter-${who.role}`, who.owner)
    const gone = new AbortController()
    const isListening = (): boolean => {
      if (isAlive(agent)) return true
      // tmux reports a pane that dies, but not a pane that is closed or its own exit.
      startInBackground(who.root, 'reconcile')
      gone.abort()
      return false
    }
    for await (const mail of incomingMail(crew, who, { isListening }, gone.signal)) {
      const requeue = (): Promise<unknown> => inOrder(() => requeueMail(crew, who.role, mail))
      // Record the turn before sending: a fast model may report before the receipt, leaving its tokens unattributed.
      await inOrder(() => {
        watch.onPrompt(false)
        onTurn(crew, who, false)
      })
      try {
        void (await session.sendPrompt(mail)).turnEnded.then(requeue)
      } catch (error) {
        await inOrder(() => onFailure(crew, who, { error: 'unknown', message: formatError(error) }))
        await requeue()
      }
    }
  }

  async function handleDialog({ request, text, closed }: Dialog): Promise<void> {
    if (!request) return reportDialog(crew, who.role, text, () => closed.aborted)
    const verdict = await decideRequest(crew, who, request, () => closed.aborted)
    if (!verdict || closed.aborted) return
    // A refusal cannot carry a message, so the advice is sent as a prompt in the same turn.
    if (verdict.advice) await session.sendPrompt(verdict.advice).catch(log)
    request.answer(verdict.isAllowed)
  }

  async function onCommand(output: string, host: string | undefined): Promise<void> {
    const run = heldRun(crew.state, who.role)
    if (!run || sandboxModeOf(crew) !== 'on') return
    const env = process.env as Record<string, string>
    const { policy } = await confinementOf(crew, who, env)
    recordRunRefusals(crew, who, await findRefusals(policy, withoutSecrets(output, env), host))
    if (!host || LOOPBACK.test(host) || askedHosts.has(`${run.id} ${host}`)) return
    askedHosts.add(`${run.id} ${host}`)
    handleBlockedHost(host).catch(log)
  }

  async function handleBlockedHost(host: string): Promise<void> {
    const verdict = await decideHost(crew, who, host)
    if (verdict?.isAllowed) session.end()
    else if (verdict?.advice) await session.sendPrompt(`You asked for a connection to ${host}. ${verdict.advice}`)
  }

  session.listen((event) => inOrder(() => record(event)))
}
