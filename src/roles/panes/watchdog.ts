// The timer's checks on running roles, for conditions that no hook reports.
import { activityOf, isAskingPermission, wasInterrupted } from '../../agents/agent.ts'
import { isRenewalDue, renewConversation } from '../../engine/roles/conversation.ts'
import { roleStuck } from '../../engine/roles/roles.ts'
import { dropUnownedDialogs, remindToReport, turnEnded } from '../../engine/roles/turns.ts'
import { dialogsOf, memberOf } from '../../engine/state/select.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import { registeredProcess } from '../../inbox/process-registry.ts'
import type { Crew } from '../../runtime/crew.ts'
import { readLaunch } from '../../runtime/launch-record.ts'
import { killProcesses } from '../../system/crew-processes.ts'
import { writeFile } from '../../system/files.ts'
import { crewId } from '../../system/identity.ts'
import { isAlive } from '../../system/process.ts'
import { lastLines, listPanes } from '../../tmux/panes.ts'
import { acceptsMail, hasReadEverything, resolveClaimedMail } from '../mail/delivery.ts'
import { recordUsage } from '../usage.ts'
import { endHungTurn } from './turn-watch.ts'

/** Long enough for a slow hook to have reported. */
const HOOK_GRACE_MS = 15_000
/** A dialog that opens this soon after a failed turn is the agent's own. */
const FAILURE_MENU_MS = 3000
/** A role may be idle while its background command runs, or because the user has pressed Esc and is thinking. */
const IDLE_REMINDER_MS = 5 * 60_000

export async function watchRoles(crew: Crew): Promise<void> {
  crew.commit((d) => d.drop((ask) => ask.process && !isAlive(ask.process)))
  for (const [role, { process }] of Object.entries(crew.state.roles)) {
    if (!isAlive(process)) continue
    resolveClaimedMail(crew, role)
    restartDeadWaiter(crew, role)
    watchTurn(crew, role)
    await watchDialogs(crew, role)
    await endHungTurn(crew, role)
    renewIfDue(crew, role)
  }
}

/** Claude Code watches the bell file, and starts a waiter when it changes. */
function restartDeadWaiter({ root, state }: Crew, role: string): void {
  const box = new Mailbox(root, role)
  if (!acceptsMail(state, role) || !box.list('new').length || isAlive(registeredProcess(root, `waiter-${role}`))) return
  // Claude Code reports a file only after it stops changing, so the content must not change on every tick.
  writeFile(box.wakeFile, String(Math.floor(Date.now() / 3000)))
}

function watchTurn(crew: Crew, role: string): void {
  crew.commit((d) => {
    const member = memberOf(d.state, role)
    if (wasInterrupted(member, HOOK_GRACE_MS)) turnEnded(d, role)
    else if (d.clock.now - member.since > IDLE_REMINDER_MS && hasReadEverything(crew, role)) remindToReport(d, role)
  })
}

function renewIfDue(crew: Crew, role: string): void {
  if (!memberOf(crew.state, role).outgrown) return
  crew.commit((d) => {
    if (!isRenewalDue(d, role)) return
    recordUsage(d, crew.root, role)
    renewConversation(d, role)
  })
}

/** Reports a dialog that is not a permission request, or whose hook was killed. */
async function watchDialogs(crew: Crew, role: string): Promise<void> {
  const { state, root } = crew
  const member = memberOf(state, role)
  const activity = activityOf(member)
  const dialogs = dialogsOf(state, role)
  if (activity?.status !== 'waiting') {
    if (dialogs.length) crew.commit((d) => dropUnownedDialogs(d, role))
    return
  }
  const isRetrying = member.status === 'limited' && acceptsMail(state, role) && !isAskingPermission(member)
  // At a usage limit Claude Code opens a menu that holds up all mail, and only a key closes it. So the process is
  // ended, and restarts with its conversation.
  if (isRetrying && member.pane && activity.statusUpdatedAt < member.since + FAILURE_MENU_MS)
    return killProcesses({ root, role, owner: member.pane.pid })
  const launch = readLaunch(root)
  const isBlocking = member.status === 'busy' || isRetrying || isAskingPermission(member)
  if (!launch || dialogs.length || !isBlocking) return
  if (Date.now() - activity.statusUpdatedAt < HOOK_GRACE_MS) return
  const pane = (await listPanes(launch, crewId(root))).own.find((own) => own.role === role)
  const lines = await lastLines(launch, pane)
  if (pane) crew.commit((d) => roleStuck(d, role, member.status, pane.pid, lines))
}
