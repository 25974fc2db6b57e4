// The files in the inbox that people read. Each is made from the journal, and none is read back.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { activeRunsOf, openTasks, stepOf } from '../engine/state/select.ts'
import type { State, Task } from '../engine/state/state.ts'
import { recentTasks } from '../engine/state/task-archive.ts'
import { writePrivateFile } from '../system/files.ts'
import { artifactFile, inboxPath, taskFile } from './paths.ts'

export function writeArtifact(root: string, task: string, artifact: string, body: string): void {
  writePrivateFile(join(root, artifactFile(task, artifact)), `${body}\n`)
}

export function writeStatusFile(root: string, state: State): void {
  if (!existsSync(inboxPath(root))) return
  const { at, ...progress } = progressOf(state)
  const timestamp = new Date(Math.max(at, state.launchedAt)).toISOString()
  writePrivateFile(inboxPath(root, 'status.md'), `${JSON.stringify({ ...progress, timestamp })}\n`)
}

interface Progress {
  phase: string
  task: string | null
  active_artifact: string | null
  iteration: number
  at: number
}

export const IDLE = { phase: 'idle', task: null, active_artifact: null, iteration: 0 }

function progressOf(state: State): Progress {
  const open = openTasks(state)
  const running = open.filter((task) => task.runs.length > 0)
  const task = running.find(({ lane }) => lane) ?? running[0]
  const run = task && (activeRunsOf(task)[0] ?? task.runs[0])
  if (task && run) {
    return {
      phase: stepOf(task, run.step).phase,
      task: task.id,
      active_artifact: newestArtifact(task),
      iteration: run.attempt,
      at: run.since,
    }
  }
  const tasks = recentTasks(state)
  // Onboarding is not a batch of work.
  const hasWorked = tasks.some(({ kind }) => kind !== 'onboarding')
  const at = tasks.reduce((latest, { since }) => Math.max(latest, since), 0)
  return { ...IDLE, phase: hasWorked && !open.length ? 'batch_done' : 'idle', at }
}

function newestArtifact(task: Task): string {
  const newest = Object.values(task.reports).at(-1)
  return newest ? artifactFile(task.id, newest.artifact) : taskFile(task.id)
}
