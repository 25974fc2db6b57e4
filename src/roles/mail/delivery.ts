// The last stage of mail delivery: from `new`, through the role's waiter, into a conversation.
import { deliveryCheckerOf } from '../../agents/agent.ts'
import { heldRun, isRoleActive, lookUp, memberOf } from '../../engine/state/select.ts'
import type { Run, State } from '../../engine/state/state.ts'
import { Mailbox, mailHeader, mailName, parseMailName } from '../../inbox/mailbox.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { RoleIdentity } from '../../system/identity.ts'

/** One wake carries at most this much, or one mail. */
const BATCH_BYTES = 48 * 1024
/** A waiter prints claimed mail at once. If the transcript lacks it after this long, the waiter died first. */
const CLAIM_MS = 10_000

/** Mail waits for a role that is not ready, that is being stopped, or whose request would only fail again. */
export function acceptsMail(state: State, role: string): boolean {
  const { process, status, interrupted } = memberOf(state, role)
  return process !== null && isRoleActive(state, role) && !(status === 'limited' && interrupted)
}

function isObsolete(state: State, role: string, name: string): boolean {
  const { kind, subject = '', seq } = parseMailName(name)
  const run = heldRun(state, role)
  if (kind === 'assignment') return run?.mail !== seq
  if (kind === 'reminder') return run?.id !== subject
  return kind === 'ask' && !lookUp(state.asks, subject)
}

/** Claims a batch of the role's oldest mail, and returns its text. */
export function claimMail(crew: Crew, role: string): string {
  const box = new Mailbox(crew.root, role)
  // A listing can miss a file that arrives meanwhile, yet show a later one. A second listing has all earlier files.
  const newest = box.list('new').at(-1)
  const names = newest ? box.list('new').filter((name) => parseMailName(name).seq <= parseMailName(newest).seq) : []
  // Read after the listing, so that the state knows of every mail's cause.
  const { state } = crew
  let batch = ''
  for (const name of acceptsMail(state, role) ? names : []) {
    const text = box.read('new', name) ?? ''
    if (isObsolete(state, role, name)) box.move(name, 'new', 'dropped')
    else if (batch && Buffer.byteLength(batch + text) > BATCH_BYTES) break
    else if (box.move(name, 'new', 'claimed')) batch += `${text}\n`
  }
  return batch
}

/** Marks the mail quoted in a prompt as delivered, and returns its names. */
export function acknowledge({ root, role }: RoleIdentity, prompt: string): string[] {
  const box = new Mailbox(root, role)
  const received = box.undelivered().filter((name) => prompt.includes(mailHeader(name)))
  return received.filter((name) => box.move(name, 'claimed', 'delivered') || box.move(name, 'new', 'delivered'))
}

/** Checks claimed mail against the transcript, which may be the only receipt for mail that arrives mid-turn. */
export function resolveClaimedMail(crew: Crew, role: string): void {
  const box = new Mailbox(crew.root, role)
  const deliveryStateOf = deliveryCheckerOf(memberOf(crew.state, role))
  for (const name of box.list('claimed')) {
    const found = deliveryStateOf(mailHeader(name))
    if (found === 'heard') box.move(name, 'claimed', 'delivered')
    else if (!found && Date.now() - box.since('claimed', name) > CLAIM_MS) box.move(name, 'claimed', 'new')
  }
}

/** Whether claimed mail has yet to reach the agent. If its waiter is slow or dead, later mail would overtake it. */
export function hasMailInFlight(crew: Crew, role: string): boolean {
  const box = new Mailbox(crew.root, role)
  const deliveryStateOf = deliveryCheckerOf(memberOf(crew.state, role))
  return box.list('claimed').some((name) => !deliveryStateOf(mailHeader(name)))
}

/** Requeues the mail in `text` that was not delivered by the end of its turn. */
export function requeueMail(crew: Crew, role: string, text: string): void {
  resolveClaimedMail(crew, role)
  const box = new Mailbox(crew.root, role)
  for (const name of box.list('claimed')) if (text.includes(mailHeader(name))) box.move(name, 'claimed', 'new')
}

/** Requeues the mail that the role's previous process claimed but had not added to the conversation when it died. */
export function reclaimMail(crew: Crew, role: string): void {
  const box = new Mailbox(crew.root, role)
  const member = memberOf(crew.state, role)
  const deliveryStateOf = deliveryCheckerOf(member)
  const isDelivered = (name: string): boolean => deliveryStateOf(mailHeader(name)) === 'heard'
  for (const name of box.list('delivered')) {
    if (box.since('delivered', name) > member.restedAt && !isDelivered(name)) box.move(name, 'delivered', 'new')
  }
  for (const name of box.list('claimed')) box.move(name, 'claimed', isDelivered(name) ? 'delivered' : 'new')
}

export function hasAssignment(box: Mailbox, run: Run): boolean {
  return box.has('delivered', mailName({ seq: run.mail ?? 0, kind: 'assignment', subject: run.id }))
}

/** Whether the role holds a run, has received its assignment, and has no undelivered mail. */
export function hasReadEverything(crew: Crew, role: string): boolean {
  const box = new Mailbox(crew.root, role)
  const run = heldRun(crew.state, role)
  return run !== undefined && hasAssignment(box, run) && box.undelivered().length === 0
}
