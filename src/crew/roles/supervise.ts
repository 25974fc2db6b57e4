// Makes tmux's panes match the roles that should run, and journals what has become of them.
import { isTrusted } from '../../agents/claude/user-settings.ts'
import type { Decision } from '../../engine/decision.ts'
import { crewEnded, roleDied, roleEnded, roleStarted, roleStuck } from '../../engine/roles.ts'
import { dialogsOf, memberOf } from '../../engine/select.ts'
import type { State } from '../../engine/state.ts'
import { endFamily } from '../../system/family.ts'
import { crewId, roleIn } from '../../system/identity.ts'
import { closePane, lastLines, listPanes, type Pane, type Panes } from '../../tmux/panes.ts'
import type { Crew } from '../crew.ts'
import { type Launch, readLaunch } from '../launch-record.ts'
import { hasLostTools, isWanted, isWorking, unsettledRoles } from './health.ts'

/** How long a start may take before the user is told. A folder that is not trusted is sure to show a dialog. */
const PATIENCE_MS = { trusted: 20_000, untrusted: 3000 }

/** One look at the crew. The state was read before the panes were listed, so no pane in it can be too new to list. */
interface Survey {
  crew: Crew
  launch: Launch
  seen: State
  panes: Panes
}

/** A process may outlive its pane for a moment. `askTmux` finds that out even if every role seems well. */
export async function supervise(crew: Crew, askTmux = false): Promise<void> {
  const seen = crew.state
  const names = unsettledRoles(crew)
  if (!names.length && !askTmux) return
  const launch = readLaunch(crew.root)
  const panes = launch && (await listPanes(launch, crewId(crew.root)))
  const wereUp = Object.values(seen.roles).some(({ status }) => status !== 'off' && status !== 'crashed')
  if (!launch || !panes || (wereUp && !panes.own.length)) await acceptEnd(crew, seen)
  else await Promise.all(names.map((name) => superviseRole({ crew, launch, seen, panes }, name)))
}

/** The machine was restarted, or the user has ended tmux. Neither is a reason to start anything. */
async function acceptEnd(crew: Crew, seen: State): Promise<void> {
  for (const [role, { pane }] of Object.entries(seen.roles)) {
    if (pane) await endFamily({ root: crew.root, role, owner: pane.pid })
  }
  crew.commit((d) => d.state.launchedAt === seen.launchedAt && crewEnded(d))
}

async function superviseRole(survey: Survey, name: string): Promise<void> {
  const { crew, seen, panes } = survey
  const member = memberOf(seen, name)
  const pane = panes.own.find(({ role }) => role === name)
  // What was seen counts only if nobody has journalled a start or an end since.
  const commit = (command: (d: Decision) => void): void =>
    crew.commit((d) => {
      const now = memberOf(d.state, name)
      if (now.lastPid === member.lastPid && now.pane?.pid === member.pane?.pid) command(d)
    })
  if (pane && pane.pid !== member.lastPid) commit((d) => roleStarted(d, name, pane.pid, pane.session))
  // A role's own processes cannot see its end through. They leave that to the timer.
  else if (roleIn(crew.root) === name) return
  else if (member.pane) await tend(survey, name, member.pane, pane, commit)
  else if (isWanted(seen, crew.setup, name)) await startIfDue(survey, name, pane)
  else {
    if (pane) await closePane(survey.launch, pane)
    commit((d) => isWanted(d.state, d.setup, name) || roleEnded(d, name))
  }
}

async function tend(
  { crew, launch, seen }: Survey,
  role: string,
  { pid, since }: { pid: number; since: number },
  pane: Pane | undefined,
  commit: (command: (d: Decision) => void) => void,
): Promise<void> {
  const { root } = crew
  const isDown = !pane || pane.dead || hasLostTools(root, role, memberOf(seen, role))
  if (!isWanted(seen, crew.setup, role)) {
    if (!isDown && isWorking(seen, role)) return
    await endFamily({ root, role, owner: pid })
    if (pane) await closePane(launch, pane)
    commit((d) => roleEnded(d, role))
  } else if (isDown) {
    const lines = await lastLines(launch, pane)
    await endFamily({ root, role, owner: pid })
    commit((d) => roleDied(d, role, pid, lines))
  } else if (memberOf(seen, role).status === 'starting' && !dialogsOf(seen, role).length) {
    if (Date.now() - since < PATIENCE_MS[isTrusted(root, launch.env) ? 'trusted' : 'untrusted']) return
    const lines = await lastLines(launch, pane)
    commit((d) => roleStuck(d, role, 'starting', pid, lines))
  }
}

async function startIfDue({ crew, launch, seen, panes }: Survey, role: string, pane: Pane | undefined): Promise<void> {
  const { root, setup } = crew
  if ((memberOf(seen, role).dueAt ?? 0) > Date.now()) return
  // The user should meet the trust dialog once, in the lead's pane, and not in every role's.
  const leadIsStarting = isWanted(seen, setup, setup.lead) && !memberOf(seen, setup.lead).process
  if (role !== setup.lead && leadIsStarting && !isTrusted(root, launch.env)) return
  // `restart` journals the end first, so the old process may still be there.
  if (pane) await endFamily({ root, role, owner: pane.pid })
  const { startRole } = await import('./start.ts')
  const started = await startRole(crew, launch, role, panes)
  if (!started) return
  const { lastPid } = memberOf(seen, role)
  crew.commit((d) => memberOf(d.state, role).lastPid === lastPid && roleStarted(d, role, started.pid, started.session))
}
