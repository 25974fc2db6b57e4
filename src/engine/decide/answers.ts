// Applies the user's answer to each kind of ask. The entry points check that it really comes from the user.

import { BadInput } from '../../system/errors.ts'
import { USER } from '../../system/senders.ts'
import { spentOn } from '../budget/budget.ts'
import { finishLocally, isLocalAnswer, MERGED } from '../requests/waiting.ts'
import { isAboutAccount, retryFailed } from '../roles/failures.ts'
import { isTestKey, openFindings, USER_REASON, unacceptedFailures } from '../runs/findings.ts'
import { declineRetry } from '../runs/headless.ts'
import { completeRun, howToPass } from '../runs/runs.ts'
import { type Allowance, type Ask, type AskKind, allowancesOf } from '../state/ask.ts'
import { ASK_LABELS } from '../state/ask-labels.ts'
import type { Decision } from '../state/decision.ts'
import { normalizeText } from '../state/mail-limits.ts'
import { activeRuns, asksWhere, openTasks, requireAsk, requireTask, reworkStage, stepOf } from '../state/select.ts'
import type { Task } from '../state/state.ts'
import { answerChildrenAsk } from '../tasks/children.ts'
import { endTask, resumeTask } from '../tasks/steering.ts'
import { answerClosed, isDoneAnswer } from '../tickets/closed-issues.ts'

const TASK_CHOICES = 'yes tries again, no gives the task up, and other text tries again with your guidance'
const GRANT_CHOICES = 'yes approves, no gives the task up, and other text sends it back with your guidance'

const CHOICES: Record<AskKind, string> = {
  bound: TASK_CHOICES,
  failed: TASK_CHOICES,
  blocked: TASK_CHOICES,
  stall: TASK_CHOICES,
  unverified: GRANT_CHOICES,
  approval: GRANT_CHOICES,
  baseline: GRANT_CHOICES,
  step: 'yes passes the step, no fails it, and other text sends it back with your guidance',
  drafts: 'yes starts them, no gives the task up, and other text sends it back with your guidance',
  children: 'yes goes on without them, and no gives the task up',
  merge: 'yes merges it as soon as it may be, no gives the task up, and other text sends it back with your guidance',
  forge: 'yes tries again now, local commits it in your repository instead, and no gives the task up',
  closed: 'yes builds it, done counts it as delivered, and no gives the task up',
  workspace: 'yes tries again, and no gives up and leaves the files as they are',
  budget: 'yes allows as much again, and no gives the task up or ends the day',
  question: 'any text is passed on',
  permission: 'yes allows it once, no refuses, and other text refuses with your reason',
  startup: 'this one is answered in the pane',
  login: 'log in, then yes tries again',
  crash: 'yes starts it again, and no leaves it off',
  errors: 'yes tries again, and no leaves it waiting',
  limit: 'yes tries again now, and no waits for the reset',
  chatter: 'yes lets them go on, and no keeps them cut off until work moves',
  runaway: 'yes lets it go on, and no leaves it resting',
}

/** The asks for which only a plain yes is consent, and what any other text counts as. */
const NON_YES_MEANING: Partial<Record<AskKind, string>> = {
  unverified: 'guidance, not as an approval',
  approval: 'guidance, not as an approval',
  baseline: 'guidance, not as an approval',
  merge: 'guidance, not as an approval',
  drafts: 'guidance, not as an approval',
  step: 'guidance, which fails the step',
  permission: 'a refusal, with your reason',
}
const STARTS_LIKE_YES =
  /^\W*(y(?=[,.!:;])|yes|always(?=[,;:]|\s+(allow|yes|please))|yeah|yep|ok(ay)?|sure|lgtm|approved?|looks good|ship it|go ahead)(?![\p{L}\d])/iu

/** What each answer means. */
export function choicesOf(ask: Ask): string {
  const { kind, subject } = ask
  const kept = describeAllowances(ask)
  if (kept) return CHOICES[kind].replace(', ', () => `, always also keeps ${kept} in the config, `)
  return kind === 'forge' && subject === MERGED ? 'yes tries again now, and no gives the task up' : CHOICES[kind]
}

function describeAllowances(ask: Ask): string {
  return allowancesOf(ask)
    .map(({ key, value }) => `${value} (${key})`)
    .join(' and ')
}

function isAlways({ kind }: Ask, text: string): boolean {
  return kind !== 'question' && /^always[.!]?$/i.test(text.trim())
}

/** The allowances that the answer `text` saves in the config. Empty for any answer but `always`. */
export function allowancesToSave(ask: Ask, text: string): Allowance[] {
  return isAlways(ask, text) ? allowancesOf(ask) : []
}

/** `yes`, `no`, or the text as it is. */
function parseAnswer(text: string): string {
  const answer = normalizeText('answer', text).trim()
  if (/^(y|yes)[.!]?$/i.test(answer)) return 'yes'
  return /^(n|no)[.!]?$/i.test(answer) ? 'no' : answer
}

/** Tells the user how the answer `text` to `ask` was read. */
export function describeAnswer(ask: Ask, text: string): string {
  const { id, kind } = ask
  if (isAlways(ask, text)) return `${id} is answered with always, which allows ${describeAllowances(ask)} from now on.`
  const answer = parseAnswer(text)
  if (answer === 'yes' || answer === 'no') return `${id} is answered with ${answer}.`
  if (kind === 'forge') return `${id} is answered, and its task lands in your repository.`
  if (kind === 'closed') return `${id} is answered, and its ticket counts as delivered while its issue is closed.`
  if (kind === 'question') return `${id} is answered, and your words are passed on.`
  return `${id} is answered. Your words were read as ${NON_YES_MEANING[kind] ?? 'guidance for another try'}.`
}

export function answerAsk(d: Decision, id: string, text: string): Ask {
  const ask = requireAsk(d.state, id)
  if (ask.kind === 'startup') {
    throw new BadInput(
      `${ask.id} is a dialog that only you can answer, in its pane.`,
      `Run \`agentcrew attach ${ask.role}\`.`,
    )
  }
  const always = isAlways(ask, text)
  const refusal = (problem: string): BadInput =>
    new BadInput(`${problem}: ${choicesOf(ask)}.`, `Run \`agentcrew answer ${ask.id} yes\`, or no.`)
  if (always && !allowancesOf(ask).length)
    throw refusal(`${ask.id} has no allowance that always could keep in the config`)
  const answer = always ? 'yes' : parseAnswer(text)
  const isChoice = answer === 'yes' || answer === 'no' || isLocalAnswer(ask, answer) || isDoneAnswer(ask, answer)
  if (!answer || (!ASK_LABELS[ask.kind].words && !isChoice)) throw refusal(`That does not answer ${ask.id}`)
  if (NON_YES_MEANING[ask.kind] && answer !== 'yes' && STARTS_LIKE_YES.test(answer)) {
    throw new BadInput(
      `That begins like a yes, but anything other than a plain yes would count as ${NON_YES_MEANING[ask.kind]}. ${ask.id} stays open.`,
      `Run \`agentcrew answer ${ask.id} yes\`, or give only what should change.`,
    )
  }
  d.emit({ type: 'ask.settled', ask: ask.id, task: ask.task, answer: always ? 'always' : answer })
  const task = d.state.tasks[ask.task ?? '']
  if (ask.kind === 'question' && ask.role) {
    d.emit({ type: 'mail.sent', from: USER, to: ask.role, body: `You asked: ${ask.text}\n\nThe answer: ${answer}` })
  } else if (task && ask.kind !== 'permission') applyTaskAnswer(d, ask, task, answer)
  else applyCrewAnswer(d, ask, answer === 'yes')
  return ask
}

function applyTaskAnswer(d: Decision, ask: Ask, task: Task, answer: string): void {
  const yes = answer === 'yes'
  const guidance = yes || answer === 'no' ? undefined : answer
  const run = activeRuns(d.state).find(({ id }) => id === ask.run)
  if (ask.kind === 'step' && run) {
    const report = howToPass(task, run)
    if (yes && report) throw new BadInput(`${run.id} has to yield more than a yes, so it needs a report.`, report)
    const open = yes && stepOf(task, run.step).judge ? openFindings(task) : []
    const accepted = open.length ? open.map(({ id }) => ({ id, reason: USER_REASON })) : undefined
    completeRun(d, run, { verdict: yes ? 'pass' : 'fail', body: guidance ?? `The user said ${answer}.`, accepted })
    // Without `on_fail` the user would be asked what to do next, and they have just said it.
    const step = stepOf(task, run.step)
    const rework = reworkStage(d.setup, task, step)
    if (guidance && !step.onFail && rework !== step.stage) resumeTask(d, task, rework, guidance)
  } else if (ask.kind === 'workspace' && (yes || task.landing)) {
    d.emit({ type: 'task.steered', task: task.id, resetBounds: true })
    // The same lane error blocks every task, so all of them get the grants.
    for (const { id } of ask.grants ? openTasks(d.state) : [])
      d.emit({ type: 'task.steered', task: id, grants: ask.grants })
  } else if (ask.kind === 'workspace') {
    if (task.status === 'running') endTask(d, task, 'failed', 'Its workspace could not be made ready.', USER)
    else d.emit({ type: 'worktree.removed', task: task.id })
  } else if (answer === 'no') {
    // A later retry goes on where a yes would have.
    if (ask.resume) resumeTask(d, task, ask.resume.again)
    endTask(d, task, 'failed', `The user gave it up (${ask.kind}).`, USER)
  } else if (ask.kind === 'closed') {
    answerClosed(d, task, ask, answer)
  } else if (isLocalAnswer(ask, answer)) {
    finishLocally(d, task, ask)
  } else if (ask.kind === 'drafts' || ask.kind === 'children') {
    answerChildrenAsk(d, task, ask, guidance)
  } else if (ask.kind === 'budget') {
    applyCrewAnswer(d, ask, true)
  } else if (ask.kind === 'stall' && run?.role) {
    if (guidance) d.emit({ type: 'task.steered', task: task.id, guidance })
    d.emit({ type: 'run.resent', task: task.id, run: run.id, role: run.role, why: 'stall' })
  } else if (ask.resume) {
    if (yes && ask.grants) d.emit({ type: 'task.steered', task: task.id, grants: ask.grants })
    if (yes && ask.kind === 'baseline') acceptFailures(d, ask.grants ?? [])
    // An unverified check has run already, and now counts as it is.
    if (!(yes && ask.kind === 'unverified')) resumeTask(d, task, ask.resume[yes ? 'again' : 'rework'], guidance)
  }
}

/** Failing tests are accepted for all tasks, so this also answers the other tasks that wait for the same ones. */
function acceptFailures(d: Decision, keys: string[]): void {
  const tests = keys.filter(isTestKey)
  if (tests.length) d.emit({ type: 'baseline.changed', failing: [...new Set([...d.state.baseline, ...tests])] })
  for (const { id, task: waiting = '', resume } of asksWhere(d.state, ({ kind }) => kind === 'baseline')) {
    const task = requireTask(d.state, waiting)
    if (!resume || unacceptedFailures(d.state, task).length) continue
    d.emit({ type: 'ask.settled', ask: id, task: task.id })
    resumeTask(d, task, resume.again)
  }
}

function applyCrewAnswer(d: Decision, { id, kind, role = '', subject = '' }: Ask, yes: boolean): void {
  if (kind === 'budget' && !yes) d.emit({ type: 'budget.declined', day: subject })
  if ((kind === 'login' || kind === 'errors') && !yes) declineRetry(d, id)
  if (!yes) return
  if (kind === 'budget') d.emit({ type: 'budget.raised', subject, spent: spentOn(d.state, subject) })
  if (kind === 'chatter') d.emit({ type: 'chatter.allowed', pair: subject })
  if (kind === 'runaway') d.emit({ type: 'role.resumed', role })
  if (kind === 'crash') d.emit({ type: 'role.summoned', role })
  if (isAboutAccount({ kind })) retryFailed(d)
}
