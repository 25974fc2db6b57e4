// Who has to accept a change's findings, and its failures that the base has too, before it lands.

import { digest } from '../../system/digest.ts'
import { BadInput } from '../../system/errors.ts'
import type { Step } from '../setup/flow.ts'
import { fingerprintOf } from '../state/changes.ts'
import type { Decision } from '../state/decision.ts'
import { type AcceptedFinding, grantForFinding, isGate, type Proof, type ProofFinding } from '../state/proof.ts'
import type { Run, State, Task } from '../state/state.ts'
import type { RunResult } from './runs.ts'

/** The reason in the record when the user accepts a finding with a plain yes. */
export const USER_REASON = 'approved when asked.'
const MAX_REASON_CHARACTERS = 500

/** The proof of the change as it is now, if it has been checked. */
export function currentProof({ checked, changes }: Task): Proof | undefined {
  return checked?.proof?.fingerprint === fingerprintOf(changes) ? checked.proof : undefined
}

/** The gating findings that nobody has accepted. An acceptance holds only for the change that it was given on. */
export function openFindings(task: Task): ProofFinding[] {
  const { findings = [], fingerprint = '' } = currentProof(task) ?? {}
  const accepted = Object.values(task.reports)
    .filter((report) => report.fingerprint === fingerprint)
    .flatMap((report) => report.accepted ?? [])
  const isAccepted = (id: string): boolean =>
    accepted.some((one) => one.id === id) || task.grants.includes(grantForFinding(id, fingerprint))
  return findings.filter((finding) => isGate(finding) && !isAccepted(finding.id))
}

export function listFindings(findings: ProofFinding[]): string {
  return findings.map(({ id, text }) => `- ${id}: ${text}`).join('\n')
}

/** Refuses a judge's pass that leaves a gating finding unanswered. Returns the acceptances that the report keeps. */
export function acceptedBy(task: Task, run: Run, given: AcceptedFinding[] = []): AcceptedFinding[] {
  const accepted = given.map(({ id, reason }) => ({ id: id.trim(), reason: reason.trim().replace(/\s+/g, ' ') }))
  const known = currentProof(task)?.findings ?? []
  const unknown = accepted.find(({ id }) => !known.some((finding) => finding.id === id))
  if (unknown) throw new BadInput(`This change has no finding ${unknown.id}.`, listFindings(known) || 'It has none.')
  const long = accepted.find(({ reason }) => reason.length > MAX_REASON_CHARACTERS)
  if (long) throw new BadInput(`The reason for ${long.id} is over ${MAX_REASON_CHARACTERS} characters.`, 'Shorten it.')
  const reasoned = accepted.filter(({ reason }) => /[\p{L}\p{N}]/u.test(reason))
  // This report replaces the step's earlier one, and with it that one's acceptances.
  const { [run.step]: _, ...reports } = task.reports
  const open = openFindings({ ...task, reports }).filter(({ id }) => !reasoned.some((one) => one.id === id))
  if (!open.length) return reasoned
  throw new BadInput(
    `A pass must accept each of these findings by its id, with a reason that goes into the commit:\n${listFindings(open)}`,
    'If the task calls for one, name it in `accept` (on the command line, --accept "ID: REASON"). Otherwise report `fail`.',
  )
}

/** Sends a change with open findings back to the first of its `judges`, or to the user if there is none. */
export function objectionToFindings(task: Task, judges: Step[]): RunResult | undefined {
  const open = openFindings(task)
  if (!open.length) return undefined
  const [judge] = judges
  const list = listFindings(open)
  if (judge) return { verdict: 'fail', body: `No judge has accepted these findings:\n${list}`, voided: judge.stage }
  const wants = open.map(({ id }) => grantForFinding(id, fingerprintOf(task.changes)))
  return { verdict: 'blocked', body: `Do you accept these findings?\n${list}`, wants }
}

/** The key of a failing test. The user accepts it for all tasks, and any other key for one task. */
export function testKey(id: string): string {
  return `failing-test:${digest(id).slice(0, 12)}`
}

export function isTestKey(key: string): boolean {
  return key.startsWith('failing-test:')
}

export function unacceptedFailures({ baseline }: State, { checked, grants }: Task): string[] {
  const accepted = new Set([...baseline, ...grants])
  return checked?.failing?.filter((key) => !accepted.has(key)) ?? []
}

/** Asks the user about the failures that the change shares with its base. */
export function objectionToFailures(state: State, task: Task): RunResult | undefined {
  const wants = unacceptedFailures(state, task)
  if (!wants.length) return undefined
  const found = task.checked?.proof?.findings.filter(({ kind }) => kind === 'red-base') ?? []
  const reach = wants.every(isTestKey)
    ? 'After a yes only new failures count, for later tasks too.'
    : 'There is no whole list of failing tests for this, so a yes covers this task only.'
  return {
    verdict: 'blocked',
    body: [reach, ...found.map(({ text }) => text), `\`agentcrew task show ${task.id}\` has the details.`].join('\n'),
    wants,
    isBaseline: true,
  }
}

/** A test that has been seen to pass is no longer accepted as failing. */
export function dropFixedFailures(d: Decision, { checked }: Task): void {
  const failing = d.state.baseline.filter((key) => checked?.failing?.includes(key))
  if (checked?.proof?.tests.after && failing.length < d.state.baseline.length)
    d.emit({ type: 'baseline.changed', failing })
}
