// Makes files and processes match the state. Any number of processes may do so at once, and any of them may die halfway.

import type { Command } from '../engine/decide/decide.ts'
import type { Event } from '../engine/state/events.ts'
import { requireTask } from '../engine/state/select.ts'
import { definitionIn } from '../engine/tasks/history.ts'
import { isBeingPurged } from '../inbox/purge.ts'
import { writeArtifact, writeStatusFile } from '../inbox/views.ts'
import { formatError, hasCode } from '../system/errors.ts'
import { logFailure } from './background.ts'
import type { Crew } from './crew.ts'
import type { Feature } from './feature.ts'
import { ensureTimer, isOutOfDate, markReconciled, reconciledUpTo } from './reconcile-status.ts'

export async function reconcile(crew: Crew, triesLeft = 3): Promise<void> {
  try {
    await reconcileOnce(crew)
  } catch (error) {
    // `git clean` may remove a folder of the inbox just as a step writes into it.
    if (!hasCode(error, 'ENOENT') || triesLeft === 1) throw error
    await reconcile(crew, triesLeft - 1)
  } finally {
    ensureTimer(crew)
  }
}

async function reconcileOnce(crew: Crew): Promise<void> {
  const { root, features, journal } = crew
  const each = async (step: (feature: Feature) => unknown): Promise<void> => {
    for (const feature of features) if (!isBeingPurged(root)) await step(feature)
  }
  // This process tracks its own position, so that it rewrites any view that it wrote from an older state.
  const start = reconciledUpTo(crew)
  let done = start
  await each((feature) => feature.beforeReconcile?.(crew))
  do {
    await each((feature) => feature.decide?.(crew))
    if (isBeingPurged(root)) return
    const { head, state } = journal.read()
    const entries = [...journal.entries(done)].filter(({ number }) => number <= head)
    const events = entries.flatMap((entry) => entry.events)
    for (const event of events) await writeFilesOf(crew, event)
    journal.backUp(entries)
    await each((feature) => feature.onEvents?.(crew, events))
    writeStatusFile(root, state)
    await each((feature) => feature.reconcile?.(crew, state.seq))
    done = head
  } while (journal.read().head !== done)
  // If `git clean` has removed the inbox meanwhile, the next reconcile has to write all of it again.
  if (reconciledUpTo(crew) >= start) markReconciled(crew, done)
}

async function writeFilesOf(crew: Crew, event: Event): Promise<void> {
  const { root, journal } = crew
  if ('definition' in event || event.type === 'task.amended') {
    const events = event.type === 'task.added' ? [event] : journal.eventsOf(requireTask(crew.state, event.task))
    const { writeTaskFile } = await import('../inbox/task-file.ts')
    writeTaskFile(root, definitionIn(events))
  }
  if (event.type === 'run.complete') writeArtifact(root, event.task, event.artifact, event.body)
}

/** Only warns on failure: the events are already journalled, so the command succeeded. A later reconcile catches up. */
export async function tryReconcile(crew: Crew): Promise<void> {
  try {
    await reconcile(crew)
  } catch (error) {
    logFailure(crew.root, error)
    console.error(`warning: this is recorded, but not all of it has taken effect yet. ${formatError(error)}`)
  }
}

/** Call after waiting on the journal: derived files lag behind it briefly, or for longer if their writer dies. */
export async function reconcileIfOutOfDate(crew: Crew): Promise<void> {
  const running = crew.withActiveSetup()
  if (isOutOfDate(running)) await tryReconcile(running)
}

export async function commitAndReconcile<T>(crew: Crew, command: Command<T>): Promise<T> {
  const result = crew.commit(command)
  await tryReconcile(crew)
  return result
}
