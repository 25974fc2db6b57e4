import { asUser, openCrew } from '../../app/open-crew.ts'
import { lanes } from '../../config/config-schema.ts'
import { describeProblem } from '../../config/problems.ts'
import { canProgress } from '../../engine/decide/progress.ts'
import { MODES, type Mode } from '../../engine/setup/setup.ts'
import { isOpen } from '../../engine/state/select.ts'
import type { State, Task } from '../../engine/state/state.ts'
import { tasksInBatch, undeliveredTickets } from '../../engine/tickets/batch.ts'
import { ticketsMarkedDone } from '../../engine/tickets/closed-issues.ts'
import { containsCommit } from '../../git/history.ts'
import { mirrorNow } from '../../issues/asana/sync.ts'
import { planOnForge } from '../../issues/publish/tickets.ts'
import { chooseTarget, upstreamOf } from '../../pipeline/target.ts'
import { fastForwardToRemote } from '../../pulls/upstream.ts'
import { startInBackground } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { tryReconcile } from '../../runtime/reconcile.ts'
import { BadInput } from '../../system/errors.ts'
import {
  type BatchDocuments,
  type BatchOptions,
  type BatchPlan,
  beginBatch,
  forgeFor,
  pickUpTickets,
  planBatch,
  readDocuments,
  requireNeedsOnLocalBranch,
} from '../../tickets/batch.ts'
import { readSelection, type Selection } from '../../tickets/documents/selection.ts'
import { describeOpenPlan, waitForPlanToLand } from '../../tickets/open-plan.ts'
import { batchViewOf, describeBatch } from '../../views/batch-plan.ts'
import { deliveryOf, describeDelivery } from '../../views/delivery.ts'
import { readFlag } from '../flags.ts'
import { hasTerminal, print, printError, show, warn } from '../output.ts'
import { createFollower } from '../progress.ts'
import type { Invocation } from '../spec.ts'
import { publishOptions } from './publish.ts'

interface Flags extends Pick<BatchOptions, 'until' | 'forge'>, Partial<Record<Mode, boolean>> {
  lanes?: string
  wait?: boolean
  detach?: boolean
  dryRun?: boolean
  json?: boolean
}

export async function run({ cwd, args, flags }: Invocation<Flags>): Promise<number> {
  const options = readBatchOptions(flags)
  const crew = await asUser(openCrew(cwd), 'start tickets')
  await waitForPlanToLand(crew, !flags.dryRun, printError)
  const openPlan = describeOpenPlan(crew)
  if (openPlan) warn(openPlan)
  const plan = await prepare(crew, readSelection(crew.root, cwd, crew.setup, args), options, flags)
  for (const remark of plan.found.tree.remarks) warn(describeProblem(remark))
  const view = batchViewOf(plan)
  const isInteractive = hasTerminal() && !flags.json && !flags.wait
  const follows = !flags.dryRun && !flags.detach && (flags.wait || isInteractive)
  const follow = createFollower(crew, flags)
  if (!flags.dryRun) await beginBatch(crew, plan)
  if (!follows) {
    // A batch starts the Asana sync itself, so this is only needed when no batch begins.
    if (!flags.dryRun && !plan.due.length && crew.setup.asana) startInBackground(crew.root, 'asana')
    const next = flags.dryRun ? 'Nothing was started.' : 'Started. `agentcrew status --watch` follows it.'
    show(flags, view, () => describeBatch(view) + (view.tasks.length ? `\n${next}` : ''))
    return 0
  }
  if (!flags.json && view.tasks.length) print(`${describeBatch(view)}\nCtrl-C leaves it running.\n`)
  const own = tasksFor(crew.state, plan)
  for (;;) {
    await follow(own)
    await pickUpTickets(crew)
    await tryReconcile(crew)
    if (canProgress(crew.state, crew.setup, own(crew.state))) continue
    if (!isInteractive || !(await (await import('../prompt-answer.ts')).promptForAnswer(crew, own(crew.state)))) break
  }
  const found = await rereadDocuments(crew, plan)
  const delivery = await deliveryOf(crew, plan.batch, found ?? plan.found, own(crew.state), view.delivered_before)
  show(flags, delivery, () => (view.tasks.length ? '\n' : '') + describeDelivery(delivery))
  if (crew.setup.asana) await mirrorNow(crew, warn)
  return found && delivery.open.every(({ paused }) => paused) ? 0 : 1
}

async function prepare(crew: Crew, selection: Selection, options: BatchOptions, flags: Flags): Promise<BatchPlan> {
  const forge = forgeFor(crew.setup, options)
  if (forge) return planOnForge(crew, forge, selection, options, publishOptions(flags))

  const { root, setup } = crew
  const target = await chooseTarget(root, setup)
  // Tickets known to be merged count as delivered, so local work must build on their commits.
  const remark = setup.delivery.forge && !flags.dryRun && (await fastForwardToRemote(root, setup, target))
  if (remark) warn(remark)
  const elsewhere = ticketsMarkedDone(crew.state)
  const plan = await planBatch(crew, elsewhere.length ? { ...selection, elsewhere } : selection, options)
  const wouldFollow = flags.dryRun && (await containsCommit(root, upstreamOf(setup, target), target))
  if (!wouldFollow) await requireNeedsOnLocalBranch(crew, plan.batch, plan.found)
  return plan
}

function readBatchOptions(flags: Flags): BatchOptions {
  const count = readFlag('--lanes', lanes.optional(), flags.lanes, '`agentcrew graph` says how many are worth using.')
  const mode = MODES.find((name) => flags[name])
  return { lanes: count, mode, until: flags.until, forge: flags.forge }
}

/** Selects the batch's tasks. A ticket's file may have moved since its task began, or been deleted since it ended. */
function tasksFor(atStart: State, { batch, found }: BatchPlan): (state: State) => Task[] {
  const ids = found.tickets.map(({ id }) => id)
  const gone = tasksInBatch(atStart, batch).flatMap((task) => (isOpen(task) || ids.includes(task.id) ? [] : task.id))
  return (state) => tasksInBatch(state, { ...batch, ids }).filter(({ id }) => !gone.includes(id))
}

/** Re-reads the documents after the batch. Returns undefined if one is invalid or was not added to the batch. */
async function rereadDocuments(crew: Crew, { batch }: BatchPlan): Promise<BatchDocuments | undefined> {
  const { target } = batch.order
  try {
    const found = await readDocuments(crew, batch, target)
    const late = found.tickets.filter(({ id }) => !found.delivered.has(id) && !crew.state.tasks[id]?.document)
    if (!late.length) return found
    // Throws a more specific error if it can determine the cause.
    undeliveredTickets(crew.state, found, target)
    throw new BadInput(`${late.map(({ id }) => id).join(', ')} will start with the next \`agentcrew start\`.`)
  } catch (error) {
    if (!(error instanceof BadInput)) throw error
    printError(`The documents have changed meanwhile, and that was not taken up:\n${error.message}`)
    return undefined
  }
}
