import { dueJob } from '../engine/jobs.ts'
import { requireTask } from '../engine/select.ts'
import type { Task } from '../engine/state.ts'
import { addTask, type NewTask } from '../engine/tasks.ts'
import { lastTaskNumber } from '../git/history.ts'
import type { Crew } from './crew.ts'
import { act } from './reconcile.ts'

/** Gives the new task's id. */
export async function submitTask(crew: Crew, task: NewTask, by: string): Promise<string> {
  const lastInHistory = await lastTaskNumber(crew.root)
  return act(crew, (d) => addTask(d, task, by, lastInHistory))
}

/** Waits until a task that was given up has left the checkout, or the user has been asked about that. */
export async function untilShelved(crew: Crew, id: string): Promise<Task> {
  for await (const state of crew.follow()) {
    if (dueJob(state, crew.setup, requireTask(state, id))?.kind !== 'shelve') break
  }
  return requireTask(crew.state, id)
}
