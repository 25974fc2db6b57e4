// The crew at a glance, as data.
import { wasInterrupted } from '../../agents/claude/user-settings.ts'
import { CHOICES } from '../../engine/answers.ts'
import { heldRun, memberOf, openTasks, usersAsks } from '../../engine/select.ts'
import { enabledRoles } from '../../engine/setup.ts'
import type { AskKind, Member, State } from '../../engine/state.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import type { Crew } from '../crew.ts'
import { type TaskView, taskView } from './tasks.ts'

export interface RoleView {
  name: string
  state: Member['status'] | 'needs-you'
  session: string | null
  pid: number | null
  since: string | null
  run: string | null
  /** Mail that has not reached it. */
  mail: number
}

export interface AskView {
  id: string
  kind: AskKind
  text: string
  task?: string
  role?: string
  since: string
  /** What each answer does. */
  answers: string
}

export interface Status {
  launched: boolean
  roles: RoleView[]
  tasks: TaskView[]
  asks: AskView[]
}

export function statusOf({ root, state, setup }: Crew): Status {
  const stillUp = Object.keys(state.roles).filter((name) => state.roles[name]?.pane)
  const names = new Set([...enabledRoles(setup).map(({ name }) => name), ...stillUp])
  return {
    launched: state.launched,
    roles: [...names].map((name) => roleView(root, state, name)),
    tasks: openTasks(state).map(({ id }) => taskView({ state, setup }, id)),
    asks: askViews(state),
  }
}

export function askViews(state: State): AskView[] {
  return usersAsks(state).map(({ id, kind, text, task, role, since }) => {
    return { id, kind, text, task, role, since: new Date(since).toISOString(), answers: CHOICES[kind] }
  })
}

function roleView(root: string, state: State, name: string): RoleView {
  const member = memberOf(state, name)
  const needsUser = member.pane !== null && usersAsks(state).some(({ role }) => role === name)
  return {
    name,
    state: needsUser ? 'needs-you' : wasInterrupted(member, 1000) ? 'idle' : member.status,
    session: member.pane?.session ?? null,
    pid: member.process?.pid ?? member.pane?.pid ?? null,
    since: member.since ? new Date(member.since).toISOString() : null,
    run: heldRun(state, name)?.id ?? null,
    mail: new Mailbox(root, name).undelivered().length,
  }
}
