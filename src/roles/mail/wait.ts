import { memberOf } from '../../engine/state/select.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import { inboxPath } from '../../inbox/paths.ts'
import { logFailure } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { ensureTimer } from '../../runtime/reconcile-status.ts'
import type { RoleIdentity } from '../../system/identity.ts'
import { watchTicks } from '../../system/ticks.ts'
import { claimMail } from './delivery.ts'

const POLL_MS = 2000

/** The receiving end of a role's mail. */
export interface Recipient {
  /** A folder that changes when the recipient starts listening. */
  folder?: string
  isListening(): boolean
}

/**
 * Claims the role's mail and yields its text whenever the recipient is listening. Every running role has a process in
 * this loop, so the loop also keeps the timer alive.
 */
export async function* incomingMail(
  crew: Crew,
  { role, owner }: RoleIdentity,
  recipient: Recipient,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const { root } = crew
  const box = new Mailbox(root, role)
  box.prepare()
  const folders = [box.path('new'), inboxPath(root, 'journal'), ...(recipient.folder ? [recipient.folder] : [])]
  let polledAt = Date.now()
  for await (const _ of watchTicks(folders, POLL_MS, signal)) {
    try {
      const mail = recipient.isListening() && memberOf(crew.state, role).pane?.pid === owner && claimMail(crew, role)
      if (mail) yield mail
      if (Date.now() - polledAt < POLL_MS) continue
      polledAt = Date.now()
      ensureTimer(crew)
    } catch (error) {
      logFailure(root, error)
    }
  }
}
