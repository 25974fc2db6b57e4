// What the phone shows for an ask, and which answers it may give. A push passes through other people's servers, so it
// holds no diff and no output.

import { createHmac } from 'node:crypto'
import { openFindings } from '../engine/runs/findings.ts'
import { howToPass } from '../engine/runs/runs.ts'
import { type Ask, type AskKind, allowancesOf } from '../engine/state/ask.ts'
import { ASK_LABELS } from '../engine/state/ask-labels.ts'
import type { CrewContext } from '../engine/state/decision.ts'
import { listPaths } from '../engine/state/paths.ts'
import { isGrantForFinding } from '../engine/state/proof.ts'
import { stepOf } from '../engine/state/select.ts'
import type { Task } from '../engine/state/state.ts'
import { withoutSecrets } from '../system/secrets.ts'
import type { Push } from './ntfy.ts'

export const ANSWERS = ['yes', 'no'] as const
type Answer = (typeof ANSWERS)[number]

/** Google and Apple deliver about 4 KB, buttons included. ntfy turns a message of 4,096 bytes into an attachment. */
const MAX_MESSAGE_BYTES = 2500
/** Code writes these asks from titles, paths and numbers. In any other, output may follow the first line. */
const PLAIN_KINDS: AskKind[] = ['drafts', 'children', 'merge', 'closed', 'budget', 'chatter', 'runaway']
/** The approvals that code writes in the same way. Others may widen the sandbox, run a command or push strangers' work. */
const PLAIN_GRANT = /^(landing:|deletion:|outside:|empty$)/
const READ_MORE = 'See the rest with `agentcrew asks`.'
const NO_YES = 'A yes to this can be given only at your computer.'

/** A value that is unique to this ask and `purpose`. Ids start again after a purge, so the ask's time is included. */
export function sign(key: string, { id, since }: Ask, purpose: Answer | 'push'): string {
  return createHmac('sha256', key).update(`${id} ${since} ${purpose}`).digest('hex').slice(0, 32)
}

export function pushFor({ state, setup }: CrewContext, ask: Ask, key: string): Push & { id: string } {
  const task = state.tasks[ask.task ?? '']
  const { about, yes, no } = ASK_LABELS[ask.kind]
  const [firstLine = '', ...rest] = ask.text.trim().split('\n')
  const isPlain = hasPlainText(ask)
  const lines = [
    task?.title,
    firstLine,
    ...(isPlain ? rest : [...filesAtStep(ask, task), ...findingsAcceptedBy(ask, task)]),
  ]
  const whole = withoutSecrets(lines.filter((line) => line !== undefined).join('\n')).replace(/[^\P{Cc}\n]/gu, ' ')
  const text = shorten(whole)
  const isCut = text !== whole || (!isPlain && rest.length > 0)
  // An answer to half a question would mean nothing.
  const isAnswerable = ask.kind !== 'question' || !isCut
  const labels = isAnswerable ? { yes: text === whole && mayApprove(ask, task) ? yes : undefined, no } : {}
  return {
    id: sign(key, ask, 'push'),
    title: `${setup.project.name.slice(0, 60)} ${ask.id}: ${about}`,
    message: [text, isCut && READ_MORE, yes && labels.no && !labels.yes && NO_YES].filter(Boolean).join('\n\n'),
    buttons: ANSWERS.flatMap((answer) => {
      const label = labels[answer]
      return label ? { label, secret: sign(key, ask, answer) } : []
    }),
  }
}

function hasPlainText({ kind, grants = [] }: Ask): boolean {
  return PLAIN_KINDS.includes(kind) || (grants.length > 0 && grants.every((grant) => PLAIN_GRANT.test(grant)))
}

/** A `permission` ask covers leaving the sandbox and the lead's `push`. */
function mayApprove(ask: Ask, task: Task | undefined): boolean {
  const { kind, grants = [] } = ask
  if (kind === 'permission' || allowancesOf(ask).length) return false
  const run = task?.runs.find(({ id }) => id === ask.run)
  if (kind === 'step') return Boolean(task && run && !howToPass(task, run))
  if (kind === 'unverified' || kind === 'baseline' || kind === 'merge') return true
  return grants.every((grant) => PLAIN_GRANT.test(grant) || isGrantForFinding(grant))
}

function filesAtStep({ kind }: Ask, task: Task | undefined): string[] {
  const paths = kind === 'step' ? Object.keys(task?.changes ?? {}) : []
  return paths.length ? ['It changes:', listPaths(paths)] : []
}

/** A finding's own text quotes the diff, so only its kind and its files are sent. */
function findingsAcceptedBy({ kind, grants, run }: Ask, task: Task | undefined): string[] {
  const step = task?.runs.find(({ id }) => id === run)?.step
  const accepts = task && (grants?.some(isGrantForFinding) || (kind === 'step' && step && stepOf(task, step).judge))
  const rows = (accepts ? openFindings(task) : []).map((finding) => `- ${finding.kind}: ${finding.paths.join(', ')}`)
  return rows.length ? ['A yes accepts these findings:', ...rows] : []
}

function shorten(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_MESSAGE_BYTES))
  return read < text.length ? `${text.slice(0, read)}…` : text
}
