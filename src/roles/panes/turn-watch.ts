// Enforces the turn limits of a role in a pane.
import { hasBudget } from '../../engine/budget/budget.ts'
import { roleEnded } from '../../engine/roles/roles.ts'
import { turnBegan } from '../../engine/roles/turns.ts'
import {
  exceededTurnLimit,
  haltForStopHook,
  haltTurn,
  MAX_REFUSED_STOPS,
  MAX_TURN_MINUTES,
  minutesInTurn,
} from '../../engine/runs/turn-limits.ts'
import type { Decision } from '../../engine/state/decision.ts'
import type { ExceededLimit } from '../../engine/state/member.ts'
import { heldRun, memberOf } from '../../engine/state/select.ts'
import { type Crew, clockNow } from '../../runtime/crew.ts'
import { commitAndReconcile } from '../../runtime/reconcile.ts'
import { killProcesses } from '../../system/crew-processes.ts'
import type { RoleIdentity } from '../../system/identity.ts'
import { recordUsage } from '../usage.ts'

/** How long a turn may exceed its time limit before it is killed instead of ended at its next request. */
const GRACE_MINUTES = 5

/** Counts in the role's own process, since a journal entry for each request would slow every turn down. */
export class TurnWatch {
  private requests = 0
  private stops = 0
  /** The assignment that the requests are counted for. */
  private mail: number | undefined

  constructor(
    private readonly crew: Crew,
    private readonly who: RoleIdentity,
  ) {}

  /** During a run the count continues across turns, since background commands can start any number of turns. */
  onPrompt(isTyped: boolean): void {
    const { state } = this.crew
    const { role } = this.who
    this.stops = 0
    if (isTyped || (memberOf(state, role).status !== 'busy' && !heldRun(state, role))) this.requests = 0
  }

  /** Called before each model request. Returns the reason to stop the turn, if any. */
  async onRequest(isOfSubagent = false): Promise<string | undefined> {
    const { crew } = this
    const { root, role, owner } = this.who
    const { pane, status, halted } = memberOf(crew.state, role)
    if (pane?.pid !== owner) return undefined
    if (halted) return halted
    const mail = heldRun(crew.state, role)?.mail
    this.requests = (mail !== undefined && mail !== this.mail ? 0 : this.requests) + 1
    this.mail = mail ?? this.mail
    if (!isOfSubagent) this.stops = 0
    // A Stop hook of the user's has kept the turn going.
    if (status === 'idle' && !isOfSubagent) crew.commit((d) => turnBegan(d, role, false))
    if (hasBudget(crew.setup)) crew.commit((d) => recordUsage(d, root, role))
    const overrun = exceededTurnLimit(crew, clockNow(), role, this.requests)
    if (overrun) await halt(crew, role, overrun)
    return overrun?.why
  }

  /** Called when the agent wants to end its turn. Returns the reason why no hook may prevent that, if any. */
  async onStop(): Promise<string | undefined> {
    const { crew, who } = this
    if (++this.stops < MAX_REFUSED_STOPS) return memberOf(crew.state, who.role).halted
    return commitAndReconcile(crew, (d) => haltForStopHook(d, who.role))
  }
}

/** A turn that hangs in one call or request fires no hook, so its process is replaced. The conversation is kept. */
export async function endHungTurn(crew: Crew, role: string): Promise<void> {
  const clock = clockNow()
  const { pane } = memberOf(crew.state, role)
  const overrun = exceededTurnLimit(crew, clock, role, 0)
  if (!pane || !overrun || minutesInTurn(crew, clock, role) < MAX_TURN_MINUTES + GRACE_MINUTES) return
  // Journal the end first. Otherwise it would count as a crash, and the turn would be resumed.
  await halt(crew, role, overrun, (d) => roleEnded(d, role))
  if (memberOf(crew.state, role).pane?.pid !== pane.pid) await killProcesses({ root: crew.root, role, owner: pane.pid })
}

async function halt(crew: Crew, role: string, overrun: ExceededLimit, after?: (d: Decision) => void): Promise<void> {
  const run = heldRun(crew.state, role)
  const { pane, halted } = memberOf(crew.state, role)
  const { changes } = run ? await (await import('../unreported.ts')).saveUnreportedWork(crew, run) : {}
  await commitAndReconcile(crew, (d) => {
    const now = memberOf(d.state, role)
    if (now.pane?.pid !== pane?.pid || now.halted !== halted || heldRun(d.state, role)?.id !== run?.id) return
    recordUsage(d, crew.root, role)
    if (!halted) haltTurn(d, role, overrun, changes)
    after?.(d)
  })
}
