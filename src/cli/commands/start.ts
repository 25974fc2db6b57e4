import { lanes } from '../../config/config-schema.ts'
import { describeProblem } from '../../config/problems.ts'
import { type BatchPlan, beginBatch, pickUpTickets, planBatch, readDocuments, type Wishes } from '../../crew/batch.ts'
import type { Crew } from '../../crew/crew.ts'
import { settle } from '../../crew/reconcile.ts'
import { batchViewOf, describeBatch } from '../../crew/views/batch-plan.ts'
import { deliveryOf, describeDelivery } from '../../crew/views/delivery.ts'
import { readSelection } from '../../documents/selection.ts'
import { tasksOf } from '../../engine/batch.ts'
import { canMove } from '../../engine/standstill.ts'
import type { State, Task } from '../../engine/state.ts'
import { BadInput } from '../../errors.ts'
import { asUser, openCrew } from '../open-crew.ts'
import { hasTerminal, print, printable, show, warn } from '../output.ts'
import { followTasks } from '../progress.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  lanes?: string
  supervised?: boolean
  autonomous?: boolean
  until?: string
  wait?: boolean
  detach?: boolean
  dryRun?: boolean
  json?: boolean
}

export async function run({ cwd, args, flags }: Invocation<Flags>): Promise<number> {
  const wishes = readWishes(flags)
  const crew = await asUser(openCrew(cwd), 'start tickets')
  const plan = await planBatch(crew, readSelection(crew.root, cwd, crew.setup, args), wishes)
  for (const remark of plan.found.tree.remarks) warn(describeProblem(remark))
  const view = batchViewOf(plan)
  const isAttended = hasTerminal() && !flags.json && !flags.wait
  const follows = !flags.dryRun && !flags.detach && (flags.wait || isAttended)
  const after = crew.journal.read().head
  if (!flags.dryRun) await beginBatch(crew, plan)
  if (!follows) {
    const next = flags.dryRun ? 'Nothing was started.' : 'Started. `agentcrew status --watch` follows it.'
    show(flags, view, () => describeBatch(view) + (view.tasks.length ? `\n${next}` : ''))
    return 0
  }
  if (!flags.json && view.tasks.length) print(`${describeBatch(view)}\nCtrl-C leaves it running.\n`)
  const isSound = await follow(crew, plan, { after, json: flags.json }, isAttended)
  const found = isSound ? await readDocuments(crew, plan.batch, plan.batch.order.target) : plan.found
  const delivery = await deliveryOf(crew, plan.batch, found, tasksOf(crew.state, plan.batch), view.delivered_before)
  show(flags, delivery, () => (view.tasks.length ? '\n' : '') + describeDelivery(delivery))
  return isSound && delivery.open.every(({ paused }) => paused) ? 0 : 1
}

function readWishes(flags: Flags): Wishes {
  for (const [one, other] of [
    ['supervised', 'autonomous'],
    ['wait', 'detach'],
  ] as const) {
    if (flags[one] && flags[other])
      throw new BadInput(`--${one} and --${other} cannot be combined.`, 'Give one of them.')
  }
  const count = lanes.optional().safeParse(flags.lanes)
  if (!count.success)
    throw new BadInput(`--lanes ${count.error.issues[0]?.message}`, '`agentcrew graph` says how many are worth using.')
  const mode = (['supervised', 'autonomous'] as const).find((name) => flags[name])
  return { lanes: count.data, mode, until: flags.until }
}

/** Follows the batch to its end, and gives whether its documents are still sound. */
async function follow(
  crew: Crew,
  { batch }: BatchPlan,
  options: { after: number; json?: boolean },
  isAttended: boolean,
): Promise<boolean> {
  const own = (state: State): Task[] => tasksOf(state, batch)
  for (let { after } = options; ; ) {
    await followTasks(crew, own, { ...options, after })
    after = crew.journal.read().head
    await pickUpTickets(crew)
    await settle(crew)
    if (canMove(crew.state, crew.setup, own(crew.state))) continue
    if (!isAttended || !(await (await import('../put-ask.ts')).putAsk(crew, own(crew.state)))) break
  }
  try {
    await readDocuments(crew, batch, batch.order.target)
    return true
  } catch (error) {
    if (!(error instanceof BadInput)) throw error
    console.error(printable(`The documents have changed meanwhile, and that was not taken up:\n${error.message}`))
    return false
  }
}
