// Tickets and a forge: `publish`, and what `start` does before any ticket begins.

import type { ForgeName } from '../../engine/setup/setup.ts'
import { isOpen } from '../../engine/state/select.ts'
import { closedIssueGrant } from '../../engine/tickets/closed-issues.ts'
import { type Forge, openForge } from '../../forges/forge.ts'
import { withRetries } from '../../forges/retry.ts'
import { shortName } from '../../git/history.ts'
import { fetchBranch } from '../../git/remote.ts'
import { ServiceFailed, unlessRefused } from '../../git/service-failure.ts'
import { withLock } from '../../inbox/lock.ts'
import { chooseTarget, tipOf, upstreamOf } from '../../pipeline/target.ts'
import { mergedTickets } from '../../pulls/delivered.ts'
import { openForgeContext } from '../../pulls/snapshot.ts'
import { fastForwardToRemote } from '../../pulls/upstream.ts'
import type { Crew } from '../../runtime/crew.ts'
import { JobFailed } from '../../system/errors.ts'
import {
  type BatchOptions,
  type BatchPlan,
  type BatchSelection,
  planBatch,
  readDeliveryState,
  readDocuments,
} from '../../tickets/batch.ts'
import { type Selection, selectTickets } from '../../tickets/documents/selection.ts'
import { deliveredOn } from '../../tickets/ledger.ts'
import { requirePushed, ticketsAheadOf } from '../../tickets/remote-ledger.ts'
import { Publisher, type PublishListeners } from './publish.ts'
import type { PublishView } from './view.ts'

export interface PublishedPlan extends BatchPlan {
  published?: PublishView
}

export interface PublishOptions extends PublishListeners {
  isTrial?: boolean
}

export async function publishTickets(
  crew: Crew,
  name: ForgeName,
  selection: Selection,
  options: PublishOptions,
): Promise<PublishView> {
  const { root, setup } = crew
  const target = await targetFor(crew, selection)
  const forge = await openForge(root, name, setup.delivery)
  return withPublisher(crew, forge, options, 'Run it again then: no issue is made twice.', async (publisher) => {
    // Issues do not need the branch to have been pushed.
    await withRetries(() => fetchBranch(root, setup.delivery.remote, target), options.log).catch(unlessRefused)
    const elsewhere = [...(await deliveredOn(root, upstreamOf(setup, target)))]
    return publish(crew, forge, publisher, { ...selection, elsewhere }, target, options)
  })
}

/** Plans a batch on what the forge says is delivered, and publishes its tickets. */
export async function planOnForge(
  crew: Crew,
  name: ForgeName,
  selection: Selection,
  batchOptions: BatchOptions,
  options: PublishOptions,
): Promise<PublishedPlan> {
  const { root, setup } = crew
  const target = await targetFor(crew, selection)
  await tipOf(root, target)
  const forgeContext = await openForgeContext(crew, name)
  const extraAdvice =
    'Nothing was started. `agentcrew start --forge none` delivers locally, and you can publish afterwards.'
  return withPublisher(crew, forgeContext.forge, options, extraAdvice, async (publisher) => {
    await withRetries(() => fetchBranch(root, forgeContext.remote, target), options.log)
    const remark = !options.isTrial && (await fastForwardToRemote(root, setup, target))
    if (remark) options.log(remark)
    const { tree, delivered } = await readDeliveryState(crew, selection, target)
    const hasBegun = (id: string): boolean => {
      const task = crew.state.tasks[id]
      return Boolean(task?.pinned && isOpen(task))
    }
    const unconfirmed = [...new Set(selectTickets(tree, selection).flatMap(({ id, needs }) => [id, ...needs]))].filter(
      (id) => !delivered.has(id) && !hasBegun(id),
    )
    const merged = await withRetries(() => mergedTickets(forgeContext, target, unconfirmed), options.log)
    const closed = unconfirmed.flatMap((id) => {
      const issue = merged.has(id) ? undefined : publisher.find(id)
      return issue && !issue.isOpen ? { id, number: issue.number, url: issue.url } : []
    })
    const confirmedByUser = closed.filter(({ id, number }) =>
      crew.state.tasks[id]?.grants.includes(closedIssueGrant('done', number)),
    )
    const elsewhere = [...merged, ...confirmedByUser.map(({ id }) => id)]
    const plan = await planBatch(crew, { ...selection, elsewhere }, batchOptions)
    const isDue = ({ id }: { id: string }): boolean => plan.due.some((due) => due.id === id)
    await requirePushed(root, setup, target, plan.found.tickets.filter(isDue))
    const published = await publish(crew, forgeContext.forge, publisher, plan.batch, target, options)
    return { ...plan, closed: closed.filter(isDue), published }
  })
}

/** Also reports any error in the tickets, before the forge is called. */
async function targetFor(crew: Crew, selection: Selection): Promise<string> {
  const target = await chooseTarget(crew.root, crew.setup)
  await readDocuments(crew, selection, target)
  return target
}

/** `extraAdvice` is appended to the advice of a forge error. */
async function withPublisher<T>(
  { root }: Crew,
  forge: Forge,
  options: PublishOptions,
  extraAdvice: string,
  work: (publisher: Publisher) => Promise<T>,
): Promise<T> {
  const run = async (): Promise<T> => work(await Publisher.open(forge, options))
  const onWait = (pid: number): void => options.log(`Waiting for another publish, in process ${pid}.`)
  try {
    return await (options.isTrial ? run() : withLock(root, 'publish', run, { onWait }))
  } catch (error) {
    if (!(error instanceof ServiceFailed)) throw error
    throw new JobFailed(error.message, `${error.next ?? '`agentcrew doctor` checks your access.'}\n${extraAdvice}`)
  }
}

async function publish(
  crew: Crew,
  { repository }: Forge,
  publisher: Publisher,
  wanted: BatchSelection,
  target: string,
  { isTrial = false }: PublishOptions,
): Promise<PublishView> {
  // Excludes tickets that are set aside, or whose plan the user has yet to approve.
  const { tickets, delivered } = await readDocuments(crew, wanted, target)
  const ahead = new Set(await ticketsAheadOf(crew.root, upstreamOf(crew.setup, target), target))
  const unpushed = tickets.map(({ id }) => id).filter((id) => delivered.has(id) && ahead.has(id))
  const issues = await publisher.publish(
    { tickets, branch: shortName(target), delivered, unpushed: new Set(unpushed) },
    isTrial,
  )
  return { repository: `${repository.host}/${repository.path}`, dry_run: isTrial, issues, unpushed }
}

/** Publishes tickets that joined a running batch. After a failure, the next `start` or `publish` catches up. */
export async function publishInBackground(crew: Crew): Promise<void> {
  const { batch } = crew.state
  if (batch?.order.forge) await publishTickets(crew, batch.order.forge, batch, { log() {} })
}
