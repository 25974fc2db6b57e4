// The crew's status, as data.

import { withLiveUsage } from '../activity/live-usage.ts'
import { type NewsView, newsOf } from '../activity/news.ts'
import { wasInterrupted } from '../agents/agent.ts'
import { isStoppedByBudget } from '../engine/budget/budget.ts'
import { choicesOf } from '../engine/decide/answers.ts'
import { openHeadlessRuns, waitsForAccount } from '../engine/runs/headless.ts'
import { enabledRoles, type Role, type Setup } from '../engine/setup/setup.ts'
import { type Allowance, type Ask, allowancesOf } from '../engine/state/ask.ts'
import type { Member } from '../engine/state/member.ts'
import { heldRun, isRoleActive, memberOf, openTasks, usersAsks } from '../engine/state/select.ts'
import type { Run, State } from '../engine/state/state.ts'
import { readAsanaSyncStatus } from '../inbox/asana-status.ts'
import { repairRecentEntries } from '../inbox/journal-repair.ts'
import { Mailbox } from '../inbox/mailbox.ts'
import { type TrackerView, trackerView } from '../issues/intake/view.ts'
import type { Crew } from '../runtime/crew.ts'
import { type Usage, usageOf } from '../runtime/usage.ts'
import { currentActivityOf } from './doing.ts'
import { type TaskView, taskView } from './tasks.ts'
import { type TriggerView, triggerViews } from './triggers.ts'

export interface RoleView {
  name: string
  state: Member['status'] | 'needs-you'
  session: string | null
  pid: number | null
  since: string | null
  /** When it is tried again after an error, such as at the reset of a usage limit. */
  retry_at: string | null
  runner: Role['runner']
  /** All the runs that the role holds. `run` is the first of them. */
  runs: string[]
  run: string | null
  /** Its latest tool call or words, while it is at work. */
  doing: string | null
  /** The number of undelivered messages. */
  mail: number
}

export interface AskView extends Pick<Ask, 'id' | 'kind' | 'text' | 'task' | 'role'> {
  since: string
  /** What each answer does. */
  answers: string
  /** What the answer `always` would save in the config. If absent, `always` is not accepted. */
  allowances?: Allowance[]
}

export interface Status {
  launched: boolean
  roles: RoleView[]
  tasks: (TaskView & { cost: Usage })[]
  /** What has ended since the user last looked. */
  news: NewsView | null
  asks: AskView[]
  triggers: TriggerView[]
  tracker?: TrackerView
  /** Why the Asana sync is behind, if it is. */
  asana_failure?: string
  /** Tells of an entry of the journal that has no sound copy. */
  journal_damage?: string
}

export function statusOf(crew: Pick<Crew, 'root' | 'state' | 'setup' | 'journal'>): Status {
  const { root, state, setup } = withLiveUsage(crew)
  const stillUp = Object.keys(state.roles).filter((name) => state.roles[name]?.pane)
  const names = new Set([...enabledRoles(setup).map(({ name }) => name), ...stillUp])
  return {
    launched: state.launched,
    roles: [...names].map((name) => roleView(root, state, setup, name)),
    tasks: openTasks(state).map(({ id, spend }) => ({ ...taskView({ state, setup }, id), cost: usageOf(spend) })),
    news: newsOf(state),
    asks: askViews(state),
    triggers: triggerViews({ state, setup }),
    tracker: trackerView({ root, state, setup }),
    asana_failure: (setup.asana && readAsanaSyncStatus(root)?.failure) || undefined,
    journal_damage: describeDamage(repairRecentEntries(crew.journal)),
  }
}

function describeDamage([first, ...others]: string[]): string | undefined {
  if (!first) return undefined
  const more = others.length ? `, and so are ${others.length} more` : ''
  return `The journal file ${first} is damaged or missing${more}, with no sound copy. A task that needs it stands still. Run \`agentcrew doctor\` for the way out.`
}

export function askViews(state: State): AskView[] {
  return usersAsks(state).map((ask) => {
    const { id, kind, text, task, role, since } = ask
    const allowances = allowancesOf(ask)
    const view = { id, kind, text, task, role, since: new Date(since).toISOString(), answers: choicesOf(ask) }
    return allowances.length ? { ...view, allowances } : view
  })
}

function roleView(root: string, state: State, setup: Setup, name: string): RoleView {
  const member = memberOf(state, name)
  const needsUser = member.pane !== null && usersAsks(state).some(({ role, kind }) => role === name && kind !== 'limit')
  const ofPane = needsUser ? 'needs-you' : wasInterrupted(member, 1000) ? 'idle' : member.status
  const headless = openHeadlessRuns(state).filter(({ role }) => role === name)
  // The pane's state takes precedence over that of headless runs, unless the pane is off or idle.
  const shown = (['off', 'idle'].includes(ofPane) && headlessState(state, name, headless)) || {
    state: ofPane,
    since: member.since,
  }
  const agent = Object.values(state.headless).find(({ role, child }) => role === name && child)?.child
  const runs = [heldRun(state, name) ?? [], ...headless].flat().map(({ id }) => id)
  const retries = [member.dueAt ?? [], ...headless.map(({ tries }) => tries?.dueAt ?? [])].flat()
  return {
    name,
    state: shown.state === 'off' && takesHeadlessRuns(state, setup, name) ? 'idle' : shown.state,
    session: member.pane?.session ?? null,
    pid: member.process?.pid ?? member.pane?.pid ?? agent?.pid ?? null,
    since: shown.since ? new Date(shown.since).toISOString() : null,
    retry_at: shown.state === 'limited' && retries.length ? new Date(Math.min(...retries)).toISOString() : null,
    runner: setup.roles[name]?.runner ?? 'tmux',
    runs,
    run: runs[0] ?? null,
    doing: shown.state === 'busy' ? currentActivityOf(root, state, name) : null,
    mail: new Mailbox(root, name).undelivered().length,
  }
}

/** Such a role needs no process until its next run, so it is not off. */
function takesHeadlessRuns(state: State, { roles, flows }: Setup, name: string): boolean {
  const role = roles[name]
  if (!role || role.runner === 'manual' || !isRoleActive(state, name)) return false
  const hasFreshStep = Object.values(flows).some(({ steps }) => steps.some((step) => step.fresh && step.role === name))
  // Any role's runs are headless in a further lane, and for an untrusted task.
  const hasOnlyRunHeadless = name in state.spend.byRole && !memberOf(state, name).conversation
  return role.runner === 'headless' || role.context === 'fresh' || hasFreshStep || hasOnlyRunHeadless
}

function headlessState(state: State, name: string, runs: Run[]): { state: RoleView['state']; since: number } | false {
  const living = Object.values(state.headless).find(({ role }) => role === name)
  if (living) return { state: 'busy', since: living.since }
  if (!isRoleActive(state, name)) return false
  const asking = runs.find((run) => waitsForAccount(state, run) && !run.tries?.dueAt)
  if (asking) return { state: 'needs-you', since: asking.since }
  const run = runs.find(({ task }) => !isStoppedByBudget(state, task))
  return run ? { state: run.tries?.dueAt ? 'limited' : 'starting', since: run.since } : false
}
