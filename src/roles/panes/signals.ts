// Handles the conversation events that a role's hooks, or its relay, report.
import { agentOf } from '../../agents/agent.ts'
import type { AgentFailure } from '../../engine/roles/failures.ts'
import { type Readiness, roleReady, roleStarted } from '../../engine/roles/roles.ts'
import { remindToReport, turnBegan, turnEnded, turnFailed } from '../../engine/roles/turns.ts'
import type { Decision } from '../../engine/state/decision.ts'
import { heldRun, memberOf } from '../../engine/state/select.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import { PRIVATE_FILE } from '../../inbox/permissions.ts'
import { registeredProcess } from '../../inbox/process-registry.ts'
import type { Crew } from '../../runtime/crew.ts'
import { commitAndReconcile, tryReconcile } from '../../runtime/reconcile.ts'
import { writeFile } from '../../system/files.ts'
import { type RoleIdentity, SESSION_VARIABLE } from '../../system/identity.ts'
import { watchTicks } from '../../system/ticks.ts'
import { hasAssignment, hasReadEverything, reclaimMail, resolveClaimedMail } from '../mail/delivery.ts'
import { recordUsage } from '../usage.ts'

const MCP_WAIT_MS = 15_000
const RECONCILE_DELAY_MS = 100

/** A process that has been replaced may still fire a hook. */
function isCurrent(d: Decision, { role, owner }: RoleIdentity): boolean {
  return memberOf(d.state, role).pane?.pid === owner
}

export async function onSessionStart(
  crew: Crew,
  who: RoleIdentity,
  ready: Omit<Readiness, 'assignmentWaits'>,
): Promise<void> {
  const { root, role, owner } = who
  const box = new Mailbox(root, role)
  box.prepare()
  writeFile(box.wakeFile, '', PRIVATE_FILE.mode)
  await waitForMcpServer(who)
  const known = memberOf(crew.state, role)
  // An assignment that the previous process received is resent with a restart notice, even if it is requeued here.
  const taken = heldRun(crew.state, role)
  const wasTaken = taken && hasAssignment(box, taken)
  if (known.pane?.pid !== owner || !known.process) reclaimMail(crew, role)
  await commitAndReconcile(crew, (d) => {
    // This hook can be faster than the process that started the pane.
    roleStarted(d, role, owner, process.env[SESSION_VARIABLE] ?? '')
    if (!isCurrent(d, who)) return
    recordUsage(d, root, role)
    const run = heldRun(d.state, role)
    roleReady(d, role, { ...ready, assignmentWaits: run !== undefined && !(wasTaken && run.mail === taken.mail) })
  })
}

/** Claude Code begins a conversation while its MCP servers still connect, and a first turn would lack `report`. */
async function waitForMcpServer({ root, role, owner }: RoleIdentity): Promise<void> {
  for await (const _ of watchTicks([], 20, AbortSignal.timeout(MCP_WAIT_MS))) {
    if (registeredProcess(root, `tools-${role}`)?.owner === owner) return
  }
}

/** `at` is when the turn began. A separate hook may have reported the turn's failure since then. */
export function onTurn(crew: Crew, who: RoleIdentity, isTyped: boolean, at = Date.now()): void {
  crew.commit((d) => {
    const { status, since } = memberOf(d.state, who.role)
    if (!isCurrent(d, who) || (status === 'limited' && since > at)) return
    recordUsage(d, who.root, who.role)
    turnBegan(d, who.role, isTyped)
  })
  // Delay the reconcile so that it does not slow down the agent while it builds its model request.
  setTimeout(() => void tryReconcile(crew), RECONCILE_DELAY_MS)
}

/** Reminds the role to report only if it finished its turn, not if it awaits a command or was interrupted. */
export function onStop(crew: Crew, who: RoleIdentity, wasLastWord: boolean): Promise<void> {
  const { root, role } = who
  resolveClaimedMail(crew, role)
  return commitAndReconcile(crew, (d) => {
    if (!isCurrent(d, who)) return
    recordUsage(d, root, role)
    turnEnded(d, role)
    if (wasLastWord && hasReadEverything(crew, role)) remindToReport(d, role)
  })
}

export function onFailure(crew: Crew, who: RoleIdentity, failure: AgentFailure): Promise<void> {
  return commitAndReconcile(crew, (d) => {
    if (isCurrent(d, who)) turnFailed(d, who.role, failure, agentOf(memberOf(d.state, who.role)).loginHint(who.role))
  })
}
