import { memberOf } from '../../engine/select.ts'
import type { ProcessId } from '../../engine/state.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import { inboxPath } from '../../inbox/paths.ts'
import { announce, holds } from '../../inbox/presence.ts'
import type { Identity } from '../../system/identity.ts'
import { isAlive } from '../../system/process.ts'
import { ticks } from '../../system/ticks.ts'
import { logFailure, startErrand } from '../background.ts'
import type { Crew } from '../crew.ts'
import { ensureTimer } from '../upkeep.ts'
import { claimMail } from './delivery.ts'

const LOOK_AROUND_MS = 2000

/**
 * Blocks until the role has mail, and gives its text. It gives nothing once a newer waiter has taken over, or the
 * agent is gone. Every running role has a waiter, so the waiters are also what keeps the timer alive.
 */
export async function waitForMail(crew: Crew, { role, owner }: Identity, agent: ProcessId): Promise<string> {
  const { root } = crew
  const box = new Mailbox(root, role)
  box.prepare()
  announce(root, `waiter-${role}`, owner)
  let lookedAt = Date.now()
  for await (const _ of ticks([box.path('new'), inboxPath(root, 'journal')], LOOK_AROUND_MS)) {
    if (!holds(root, `waiter-${role}`)) break
    if (!isAlive(agent)) {
      // tmux tells of a pane that dies, but not of one that is closed, nor of its own end.
      startErrand(root, 'reconcile')
      break
    }
    try {
      const mail = memberOf(crew.state, role).pane?.pid === owner ? claimMail(crew, role) : ''
      if (mail) return mail
      if (Date.now() - lookedAt < LOOK_AROUND_MS) continue
      lookedAt = Date.now()
      ensureTimer(crew)
    } catch (error) {
      logFailure(root, error)
    }
  }
  return ''
}
