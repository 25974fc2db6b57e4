// The mail that events cause. The text of an assignment is in assignment.ts.

import { join } from 'node:path'
import { RESUME_MAIL_PREFIX } from '../../agents/turns.ts'
import { choicesOf } from '../../engine/decide/answers.ts'
import type { Event } from '../../engine/state/events.ts'
import { hasPane, heldRun, lookUp, requireTask } from '../../engine/state/select.ts'
import { Mailbox, type MailId } from '../../inbox/mailbox.ts'
import { artifactFile, runFile } from '../../inbox/paths.ts'
import type { Crew } from '../../runtime/crew.ts'
import { CREW } from '../../system/senders.ts'

type Mail = Omit<MailId, 'seq'> & { to: string; from: string; body: string }
type Notice = Omit<Mail, 'from'>

/** Posts the mail that the events cause, in their order. Mail that was posted before is not posted again. */
export async function postMail(crew: Crew, events: Event[]): Promise<void> {
  for (const event of events) {
    if ((event.type === 'run.dispatched' || event.type === 'run.resent') && event.role) {
      await (await import('./assignment.ts')).postAssignment(crew, event)
    }
    const mail = mailFor(crew, event)
    if (mail) new Mailbox(crew.root, mail.to).post({ ...mail, seq: event.seq }, mail.from, mail.body)
  }
}

function mailFor(crew: Crew, event: Event): Mail | undefined {
  if (event.type === 'mail.sent') return { kind: 'message', to: event.to, from: event.from, body: event.body }
  const notice = noticeOf(crew, event)
  if (!notice || !hasPane(crew.setup, notice.to)) return undefined
  // Until `launch`, the user follows the work in their own terminal, so the lead has nobody to inform.
  const isForUser = event.type === 'task.ended' || notice.kind === 'ask'
  // An undo makes no model call, not even for the lead to tell of it.
  const isUndo = 'task' in event && crew.state.tasks[event.task ?? '']?.undoes
  return isForUser && (crew.state.unattended || isUndo) ? undefined : { ...notice, from: CREW }
}

function noticeOf(crew: Crew, event: Event): Notice | undefined {
  switch (event.type) {
    case 'run.reminded': {
      const file = join(crew.root, runFile({ id: event.run, task: event.task }, 'md'))
      const body = `Your turn ended, but you have not reported on ${event.run}, and the task waits for that.
Finish it and call \`report\`. If you cannot, report \`blocked\` and say why. The assignment is in ${file}.`
      return { kind: 'reminder', subject: event.run, to: event.role, body }
    }
    case 'run.withdrawn': {
      const body = `${event.run} is withdrawn: ${event.why}. Do no more for that run, undo nothing, and do not report on it.`
      return event.role ? { kind: 'notice', to: event.role, body } : undefined
    }
    case 'role.resumed':
      return {
        kind: 'notice',
        to: event.role,
        body: 'Your last turn was ended at a limit, and the user lets you go on.',
      }
    case 'role.nudged': {
      const run = heldRun(crew.state, event.role)
      const holding = run
        ? ` You still hold ${run.id}, whose assignment is in ${join(crew.root, runFile(run, 'md'))}.`
        : ''
      return {
        kind: 'notice',
        to: event.role,
        body: `${RESUME_MAIL_PREFIX} Go on where you left off.${holding}`,
      }
    }
    case 'ask.raised':
      return event.leadsUntil ? undefined : askNotice(crew, event.ask)
    case 'ask.escalated':
      return askNotice(crew, event.ask)
    case 'task.ended':
      return taskEndNotice(crew, event)
    default:
      return undefined
  }
}

function askNotice({ state, setup: { lead } }: Crew, id: string): Notice | undefined {
  const ask = lookUp(state.asks, id)
  if (!ask) return undefined
  // The bell and the status line announce these. Relaying one would cost the lead a turn and add nothing.
  if (['permission', 'startup', 'runaway', 'limit'].includes(ask.kind)) return undefined
  // The user sees this in the lead's pane already.
  if (ask.role === lead && ask.kind === 'question') return undefined
  const hint = `As an answer, ${choicesOf(ask)}. Pass on theirs with \`decide\`, or they run \`agentcrew answer ${ask.id} yes\`.`
  const body = `${ask.id} (${ask.kind}) needs the user:\n${ask.text}\n\nTell them now, with what you would advise. ${hint}`
  return { kind: 'ask', subject: ask.id, to: lead, body }
}

function taskEndNotice(
  crew: Crew,
  { task: id, outcome, reason, by }: Event & { type: 'task.ended' },
): Notice | undefined {
  const { lead } = crew.setup
  const task = requireTask(crew.state, id)
  // The lead has done these itself.
  if (by === lead || (task.kind === 'onboarding' && outcome === 'done')) return undefined
  // Nobody has asked for these, so it is no news that they have come to nothing.
  if ((task.kind === 'turn' && outcome === 'done') || (by === CREW && (task.kind === 'turn' || task.key !== undefined)))
    return undefined
  // The notice about the parent task covers this one.
  const { spawned } = crew.state.tasks[task.parent ?? ''] ?? {}
  if (task.draft || (outcome === 'done' && spawned?.waits && spawned.children.includes(id))) return undefined
  // Its report goes to whoever dispatched it.
  if (task.kind === 'run') return undefined
  const commits = task.commits.map((commit) => commit.slice(0, 10)).join(' ')
  const compare = commits ? `Compare the reports below with \`git show --stat ${commits}\`. ` : ''
  const { deliverable } = task
  const deliverableNote = deliverable ? `Its deliverable is ${deliverable}, uncommitted. Give the user that path. ` : ''
  const next =
    outcome === 'done'
      ? `${deliverableNote}${compare}Tell the user what changed, what was verified and by whom, and what was not. The whole reports are in ${artifactFile(id, '')}.`
      : 'Tell the user in a line. Do not add it again unless they ask.'
  return {
    kind: 'notice',
    to: lead,
    body: `${id} (${task.title}) is ${outcome}.\n\n${next}\n\n${reason}`,
  }
}
