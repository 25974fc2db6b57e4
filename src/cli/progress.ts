// Prints the progress of tasks in the terminal, one line per event.

import { canProgress } from '../engine/decide/progress.ts'
import type { Event } from '../engine/state/events.ts'
import type { State, Task } from '../engine/state/state.ts'
import type { Crew } from '../runtime/crew.ts'
import { reconcileIfOutOfDate } from '../runtime/reconcile.ts'
import { ensureTimer } from '../runtime/reconcile-status.ts'
import { describeAsks } from '../views/describe-status.ts'
import { askViews } from '../views/status.ts'
import { describeEvent } from '../views/task-history.ts'
import { print, printError } from './output.ts'

const PRINTED_EVENTS: Event['type'][] = ['run.dispatched', 'run.complete', 'task.moved', 'task.ended', 'worktree.swept']

/** Returns when none of the tasks can move without the user, or `signal` aborts. */
type FollowTasks = (which: string[] | ((state: State) => Task[]), signal?: AbortSignal) => Promise<void>

/** Create it before the tasks start: it prints the events from then on. With `json`, stdout is left to the result. */
export function createFollower(crew: Crew, { json }: { json?: boolean }): FollowTasks {
  const log = json ? printError : print
  let lastPrinted = crew.journal.read().head
  return async (which, signal) => {
    for await (const _ of crew.follow(1000, signal)) {
      const { head, state } = crew.journal.read()
      const tasks = Array.isArray(which) ? which.flatMap((id) => state.tasks[id] ?? []) : which(state)
      const isQuiet = head === lastPrinted
      for (const { number, events } of crew.journal.entries(lastPrinted)) {
        if (number > head) break
        for (const line of events.flatMap((event) => lineFor(event, state, tasks) ?? [])) log(line)
      }
      lastPrinted = head
      if (!canProgress(state, crew.setup, tasks)) break
      // Restart the timer if needed: every other process of the crew may have been killed.
      if (isQuiet) ensureTimer(crew)
    }
    await reconcileIfOutOfDate(crew)
    lastPrinted = crew.journal.read().head
  }
}

function lineFor(event: Event, state: State, tasks: Task[]): string | undefined {
  const id = 'task' in event ? event.task : undefined
  if (id && !tasks.some((task) => task.id === id)) return undefined
  const count = `${tasks.filter(({ status }) => status === 'done').length}/${tasks.length}`
  const prefix = `${new Date(event.at).toLocaleTimeString('sv')}  ${tasks.length > 1 ? `${count}  ` : ''}`
  if (event.type === 'ask.raised' || event.type === 'ask.escalated') {
    const asks = askViews(state).filter((ask) => ask.id === event.ask)
    return asks.length ? `${prefix}${describeAsks(asks).replace(/, \w+ ago/, '')}` : undefined
  }
  const text =
    PRINTED_EVENTS.includes(event.type) || event.type.startsWith('request.')
      ? describeEvent(event)?.text.split('\n')[0]
      : undefined
  return text && `${prefix}${text.startsWith(`${id}.`) ? '' : `${id} `}${text}`
}
