import { BadInput } from '../../system/errors.ts'
import { USER } from '../../system/senders.ts'
import type { Decision } from '../state/decision.ts'
import { MAX_MESSAGES_A_MINUTE, MAX_MESSAGES_WITHOUT_PROGRESS, normalizeText, pairKey } from '../state/mail-limits.ts'
import { hasPane, heldRun, memberOf, requireRole } from '../state/select.ts'
import { startRoleOnDemand } from './roles.ts'

/** How long the lead has to answer a worker before the question goes to the user. */
const LEAD_ANSWER_TIMEOUT_MS = 10 * 60_000

/** Returns the mail's seq. */
export function sendMail(d: Decision, from: string, to: string, text: string): number {
  if (requireRole(d.setup, to).runner === 'headless') {
    const next = from === USER ? `Run \`agentcrew run ${to} --prompt TEXT\`.` : 'Put it in a task or in your report.'
    throw new BadInput(`Not sent: ${to} is headless, so it has no conversation that mail could reach.`, next)
  }
  const body = normalizeText('message', text)
  if (!body) throw new BadInput('The message is empty.', 'Give its text after the role.')
  if (from === to) throw new BadInput('That is your own name.', 'Use `remember` for notes to yourself.')
  if (from !== USER) enforceMailLimits(d, from, to)
  d.emit({ type: 'mail.sent', from, to, body })
  const { seq } = d.state
  startRoleOnDemand(d, to)
  if (from === d.setup.lead) d.drop((ask) => ask.kind === 'question' && ask.role === to)
  const pair = pairKey(from, to)
  if (d.state.chatter[pair] === MAX_MESSAGES_WITHOUT_PROGRESS) {
    const text = `${pair} have traded ${MAX_MESSAGES_WITHOUT_PROGRESS} messages while no work moved, and are cut off. Let them go on?`
    d.raise({ kind: 'chatter', subject: pair, text })
  }
  return seq
}

function enforceMailLimits(d: Decision, from: string, to: string): void {
  if ((d.state.chatter[pairKey(from, to)] ?? 0) >= MAX_MESSAGES_WITHOUT_PROGRESS) {
    throw new BadInput(
      `Not sent: you and ${to} have traded ${MAX_MESSAGES_WITHOUT_PROGRESS} messages while no work moved. The user has been told.`,
      'Report on your run if you hold one, and end your turn.',
    )
  }
  if (memberOf(d.state, from).sent.filter((at) => at > d.clock.now - 60_000).length >= MAX_MESSAGES_A_MINUTE) {
    throw new BadInput(
      `Not sent: the limit is ${MAX_MESSAGES_A_MINUTE} messages a minute.`,
      'Say it all in one message, later.',
    )
  }
}

/** A worker's question goes to the lead, and the lead's to the user. */
export function askQuestion(d: Decision, role: string, question: string): string {
  const text = normalizeText('question', question)
  if (!text) throw new BadInput('The question is empty.')
  const { lead } = d.setup
  const viaLead = role !== lead && hasPane(d.setup, lead)
  const run = heldRun(d.state, role)
  const same = Object.values(d.state.asks).find((ask) => ask.role === role && ask.text === text)
  if (same) return same.id
  const hint = `${role} waits for your answer. Reply with \`send\`, or \`ask\` the user first.`
  if (viaLead) sendMail(d, role, lead, `${text}\n\n(${hint})`)
  const leadsUntil = viaLead ? d.clock.now + LEAD_ANSWER_TIMEOUT_MS : undefined
  return d.raise({ kind: 'question', text, role, task: run?.task, run: run?.id, leadsUntil })
}
