// Delivers mail to a Claude Code role through its waiting hook.
import { Waiters } from '../../agents/claude/waiters.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import { registerProcess } from '../../inbox/process-registry.ts'
import { logFailure } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { RoleIdentity } from '../../system/identity.ts'
import { hasMailInFlight, requeueMail } from './delivery.ts'
import { incomingMail } from './wait.ts'

export async function wakeForMail(crew: Crew, who: RoleIdentity, folder: string, signal: AbortSignal): Promise<void> {
  const { root, role, owner } = who
  const waiters = new Waiters(folder, owner, (pid) => registerProcess(root, `waiter-${role}`, owner, pid))
  const box = new Mailbox(root, role)
  // The transcript is read last, and only if there is mail to hold back.
  const isListening = (): boolean => waiters.isListening() && box.list('new').length > 0 && !hasMailInFlight(crew, role)
  for await (const mail of incomingMail(crew, who, { folder, isListening }, signal)) {
    try {
      if (!waiters.wake(mail)) requeueMail(crew, role, mail)
    } catch (error) {
      logFailure(root, error)
    }
  }
}
