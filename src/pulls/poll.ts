// The timer's poll of the forge. It journals only changes, and leaves every action to the task's worker.

import {
  actionForReview,
  actionForSnapshot,
  type RequestSnapshot,
  waitInQueue,
} from '../engine/requests/next-action.ts'
import { CALLS_PER_UPDATE, PollSchedule } from '../engine/requests/poll-schedule.ts'
import {
  landedTasks,
  pauseAfterError,
  pauseRequest,
  polledTasks,
  resumeAfterMerge,
  wakeRequest,
} from '../engine/requests/waiting.ts'
import type { ForgeName } from '../engine/setup/setup.ts'
import type { Decision } from '../engine/state/decision.ts'
import { forgeOf } from '../engine/state/request.ts'
import type { Task } from '../engine/state/state.ts'
import { isServiceFailure, ServiceFailed } from '../git/service-failure.ts'
import { logFailure } from '../runtime/background.ts'
import type { Crew } from '../runtime/crew.ts'
import { commitAndReconcile } from '../runtime/reconcile.ts'
import { UserError } from '../system/errors.ts'
import { forgeErrorForTask } from './forge-error.ts'
import { type ForgeContext, openForgeContext, readRequestSnapshot, readReview } from './snapshot.ts'

type PollUpdate = (d: Decision, task: Task) => void

/** Forges limit how many calls one user may have under way. */
const MAX_CONCURRENT_POLLS = 3
const schedule = new PollSchedule()
const polling = new Set<string>()
/** Kept between polls, since its client's cached responses make an unchanged request free to read. */
let opened: { key: string; context: Promise<ForgeContext> } | undefined

/** Returns at once, so that a forge that hangs holds up nothing else that the timer does. */
export function pollRequests(crew: Crew): void {
  const { state, setup } = crew
  const tasks = polledTasks(state, setup).filter(({ id }) => !polling.has(id))
  const report = (error: unknown): void => logFailure(crew.root, error)
  const name = tasks[0] && forgeOf(setup, tasks[0])
  if (name && schedule.takeListTurn(Date.now())) listChanges(crew, name).catch(report)
  const landedAt = Math.max(0, ...landedTasks(state).map(({ since }) => since))
  for (const task of schedule.due(tasks, landedAt, Date.now()).slice(0, MAX_CONCURRENT_POLLS - polling.size)) {
    polling.add(task.id)
    poll(crew, task)
      .catch(report)
      .finally(() => polling.delete(task.id))
  }
}

async function listChanges(crew: Crew, name: ForgeName): Promise<void> {
  try {
    schedule.recordList(await (await contextFor(crew, name)).requests.listRecentlyUpdated())
  } catch (error) {
    // The polls will meet the same error, and report it.
    if (!(error instanceof UserError)) throw error
  }
}

function contextFor(crew: Crew, name: ForgeName): Promise<ForgeContext> {
  const key = JSON.stringify([name, crew.setup.delivery])
  if (opened?.key !== key) opened = { key, context: openMetered(crew, name) }
  return opened.context
}

async function openMetered(crew: Crew, name: ForgeName): Promise<ForgeContext> {
  try {
    const context = await openForgeContext(crew, name)
    context.forge.client.onCountedCall = () => schedule.spend(1)
    // Each read of a former name would cost a redirect.
    await context.forge.client.currentPath()
    return context
  } catch (error) {
    opened = undefined
    throw error
  }
}

async function poll(crew: Crew, task: Task): Promise<void> {
  const update = await readUpdate(crew, task).catch(async (error: unknown): Promise<PollUpdate | undefined> => {
    // The user may mend it by changing the remote.
    if (!isServiceFailure(error, 'outage', 'rate-limit', 'unknown')) opened = undefined
    if (!(error instanceof UserError)) throw error
    if (!task.request?.wait) return undefined
    // The task's worker will hit the same error, and report it to the user.
    if (!(error instanceof ServiceFailed)) return wakeRequest
    const fault = await forgeErrorForTask(crew, task, error)
    return (d, same) => pauseAfterError(d, same, fault)
  })
  if (!update) return
  await commitAndReconcile(crew, (d) => {
    const now = d.state.tasks[task.id]
    if (now?.status === 'running' && JSON.stringify(now.request) === JSON.stringify(task.request)) update(d, now)
  })
}

async function readUpdate(crew: Crew, task: Task): Promise<PollUpdate | undefined> {
  const name = forgeOf(crew.setup, task)
  let snapshot: RequestSnapshot | undefined
  try {
    if (!name || task.request?.wait?.on === 'fault') return wakeRequest
    const forgeContext = await contextFor(crew, name)
    snapshot = await readRequestSnapshot(forgeContext, task)
    return await updateFor(crew, task, forgeContext, snapshot)
  } finally {
    schedule.recordPoll(task, Date.now(), snapshot?.shown?.updatedAt)
  }
}

async function updateFor(
  crew: Crew,
  task: Task,
  forgeContext: ForgeContext,
  snapshot: RequestSnapshot,
): Promise<PollUpdate | undefined> {
  const { kind } = actionForSnapshot(crew.setup, task, snapshot)
  const { shown, tip } = snapshot
  const wait = task.request?.wait
  if (!wait) return kind === 'finish' ? resumeAfterMerge : undefined
  if (kind === 'finish' || shown?.state !== 'open') return wakeRequest
  if (wait.on === 'queue') {
    const isQueued = await forgeContext.requests.isQueued(shown)
    return isQueued ? (d, same) => pauseRequest(d, same, waitInQueue(same, d.clock.now)) : wakeRequest
  }
  if (kind === 'create commit' && wait.on === 'person') schedule.spend(CALLS_PER_UPDATE)
  if (kind !== 'inspect') return wakeRequest
  const action = actionForReview(crew, task, await readReview(forgeContext, task, shown, tip), Date.now())
  return action.kind === 'wait' ? (d, same) => pauseRequest(d, same, action) : wakeRequest
}
