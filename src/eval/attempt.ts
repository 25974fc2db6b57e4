// One contender's attempt at one case, from the copy to the verdict.

import { canProgress } from '../engine/decide/progress.ts'
import { isAboutAccount } from '../engine/roles/failures.ts'
import { rolesNeeded } from '../engine/roles/roles-needed.ts'
import type { Flow, Step } from '../engine/setup/flow.ts'
import type { Limit } from '../engine/setup/setup.ts'
import type { AskKind } from '../engine/state/ask.ts'
import type { Event } from '../engine/state/events.ts'
import type { ExitCause } from '../engine/state/headless-process.ts'
import { isBuildStep } from '../engine/state/lanes.ts'
import type { FindingKind } from '../engine/state/proof.ts'
import { asksWhere } from '../engine/state/select.ts'
import { addSpend, NO_SPEND } from '../engine/state/spend.ts'
import type { Spend, Task } from '../engine/state/state.ts'
import { MAX_TITLE_LENGTH } from '../engine/tasks/tasks.ts'
import { makeBackupCommit } from '../git/history.ts'
import { topOf } from '../git/root.ts'
import { snapshotTree } from '../git/trees.ts'
import { treeOf } from '../lanes/branch.ts'
import { dispatchSingleRun } from '../pipeline/single-runs.ts'
import { submitTask } from '../pipeline/tasks.ts'
import { launchFor } from '../roles/launch.ts'
import { stopCrew } from '../roles/stop.ts'
import type { Crew } from '../runtime/crew.ts'
import { commitAndReconcile } from '../runtime/reconcile.ts'
import { ensureTimer } from '../runtime/reconcile-status.ts'
import { USER } from '../system/senders.ts'
import { oneLine, truncate } from '../system/truncate.ts'
import type { Case } from './cases.ts'
import { builderOf, type Contender, crewSetup, SOLO, soloSetup } from './contenders.ts'
import { type EvalContext, withCopy } from './copy.ts'
import { describeFailures, describeMissing, runTestsOf } from './hidden-tests.ts'
import { writePrompts } from './prompts.ts'
import { fetchFrom } from './repository.ts'

export interface Attempt {
  solved: boolean
  /** The crew has finished the task, or the session has ended without saying that it failed. */
  claimed: boolean
  /** Why it is not solved. */
  reason: string | null
  asked: { kind: AskKind; text: string }[]
  builds: number
  findings: { kind: FindingKind; text: string }[]
  spend: Spend
  seconds: number
}

/** An attempt that says nothing about the contender. After one that `endsEval`, the next would fare no better. */
export interface NoVerdict {
  error: string
  endsEval: boolean
  spend: Spend
}

const AGENT_ERRORS: (ExitCause | undefined)[] = ['died', 'error', 'limited', 'login', 'unstartable']
const MAX_ASK_CHARACTERS = 1000
const NOTHING = { crew: 'nothing landed', solo: 'it changed nothing' }

export function attemptCase(
  context: EvalContext,
  found: Case,
  contender: Contender,
  limit: Limit,
): Promise<Attempt | NoVerdict> {
  const { user, signal } = context
  const setup = (contender === 'crew' ? crewSetup : soloSetup)(user.setup, limit)
  return withCopy(context, found.parents[0] as string, setup, async (copy) => {
    writePrompts(user.root, copy.root, contender)
    const untouched = await snapshotTree(copy.root)
    const began = performance.now()
    await giveTask(copy, found, contender)
    await waitForEnd(context, copy)
    const seconds = Math.round((performance.now() - began) / 1000)
    // No process of a role is left by the time the hidden tests arrive.
    await stopCrew(copy, { force: true, onWait: () => {} })
    const spend = Object.values(copy.state.spend.byRole).reduce((sum, one) => addSpend(sum, one), NO_SPEND)
    const events = [...copy.journal.entries()].flatMap((entry) => entry.events)
    const error = findError(copy, events)
    if (error) return { ...error, spend }

    const task = Object.values(copy.state.tasks).find(({ parent }) => !parent) as Task
    const claimed = task.status === 'done' || (contender === 'solo' && hasEndedQuietly(task))
    // The crew is judged on what it has landed. A session is judged on its files, even if they stay on its branch.
    const isOnBranch = contender === 'solo' && task.status !== 'done'
    const tree = isOnBranch ? await treeOf(copy.root, task) : await snapshotTree(copy.root)
    const reason = tree === untouched ? NOTHING[contender] : await judge(context, copy, found, tree)
    signal.throwIfAborted()
    return { solved: !reason, claimed, reason: reason ?? null, ...countsIn(copy, events), spend, seconds }
  })
}

async function giveTask(copy: Crew, { subject, body }: Case, contender: Contender): Promise<void> {
  const message = `${subject}\n\n${body}`
  if (contender === 'solo') return void (await dispatchSingleRun(copy, { role: SOLO, prompt: message }))
  const title = truncate(subject, MAX_TITLE_LENGTH)
  await launchFor(copy, rolesNeeded(copy.setup, [{ flow: copy.setup.defaultFlow }]))
  await submitTask(copy, { title, body: title === subject ? body : message }, USER)
}

async function waitForEnd({ signal, log }: EvalContext, copy: Crew): Promise<void> {
  const shown = new Set<string>()
  for await (const state of copy.follow(1000, signal)) {
    const tasks = Object.values(state.tasks)
    for (const { id, step, attempt } of tasks.flatMap(({ runs }) => runs)) {
      if (!shown.has(id)) log(`  ${step}${attempt > 1 ? `, attempt ${attempt}` : ''}`)
      shown.add(id)
    }
    // Nobody will answer, so the role need not wait for the ask to lapse.
    if (asksWhere(state, ({ kind }) => kind === 'permission').length) {
      await commitAndReconcile(copy, (d) => {
        for (const { id, task } of asksWhere(d.state, ({ kind }) => kind === 'permission'))
          d.emit({ type: 'ask.settled', ask: id, task, lapsed: true })
      })
    } else if (!canProgress(state, copy.setup, tasks)) return
    ensureTimer(copy)
  }
  signal.throwIfAborted()
}

/** An error of an agent, an account or a lane is never a verdict. Nor is the end of the eval's budget. */
function findError({ state }: Crew, events: Event[]): Omit<NoVerdict, 'spend'> | undefined {
  const asks = events.filter((event) => event.type === 'ask.raised')
  const isUnfinished = Object.values(state.tasks).some(({ status }) => status !== 'done')
  if (isUnfinished && asks.some(({ kind, task }) => kind === 'budget' && !task))
    return { error: 'The budget is used up.', endsEval: true }
  const [account] = asksWhere(state, isAboutAccount)
  if (account) return { error: account.text, endsEval: true }
  const reports = Object.values(state.tasks).flatMap((task) => Object.values(task.reports))
  const error = reports.find(({ cause }) => AGENT_ERRORS.includes(cause))?.body
  const hasBegun = events.some(({ type }) => type === 'process.started')
  const text = error ?? (hasBegun ? undefined : (asks[0]?.text ?? 'No role was started.'))
  // The log that the text points to is removed with the copy.
  return text === undefined ? undefined : { error: text.replace(/\s+Its events are in .*/, ''), endsEval: false }
}

/** A plain session that ends its turn has finished, as far as its user can tell. */
function hasEndedQuietly({ reports }: Task): boolean {
  return Object.values(reports).some(({ unreported, cause }) => unreported && !cause)
}

/** Returns why the tree does not solve the case, if it does not. */
async function judge(
  { user, signal }: EvalContext,
  copy: Crew,
  found: Case,
  tree: string,
): Promise<string | undefined> {
  await fetchFrom(topOf(user.root), topOf(copy.root), found.commit)
  const work = await makeBackupCommit(copy.root, tree, found.parents, 'The work to judge')
  const ran = await runTestsOf(copy, found.commit, work, { signal })
  // The copy's own list loses the tests that the crew's change makes pass.
  return describeFailures(user, ran) ?? describeMissing(found.tests, ran.tests)
}

/** From the journal, since the state drops the details of a task that is done. */
function countsIn({ setup }: Crew, events: Event[]): Pick<Attempt, 'asked' | 'builds' | 'findings'> {
  const builders = [builderOf(setup).name, SOLO]
  const flows = new Map(events.flatMap((event) => (event.type === 'task.started' ? [[event.task, event.flow]] : [])))
  const isBuild = ({ task, step: name }: { task: string; step: string }): boolean => {
    const flow = flows.get(task) as Flow
    const step = flow.steps.find((one) => one.name === name) as Step
    return (step.roleFromTask || builders.includes(step.role ?? '')) && isBuildStep(setup, flow, step)
  }
  const checks = new Map(
    events.flatMap((event) => (event.type === 'tree.checked' ? [[event.task, event.checked]] : [])),
  )
  return {
    asked: events
      .filter((event) => event.type === 'ask.raised')
      .map(({ kind, text }) => ({ kind, text: truncate(oneLine(text), MAX_ASK_CHARACTERS) })),
    builds: events.filter((event) => event.type === 'run.started' && isBuild(event)).length,
    findings: [...checks.values()]
      .flatMap(({ proof }) => proof?.findings ?? [])
      .map(({ kind, text }) => ({ kind, text })),
  }
}
