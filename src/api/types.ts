// What `agentcrew/api` promises. docs/reference/api.md is its reference.

import type { Amendment } from '../engine/tasks/amend.ts'
import type { Proposal } from '../engine/tasks/spawn.ts'
import type { NewTask } from '../engine/tasks/tasks.ts'
import type { LineComment } from '../pipeline/comments.ts'
import type { Diff } from '../pipeline/diff.ts'
import type { CrewEvent } from '../runtime/feed.ts'
import type { Log } from '../views/output.ts'
import type { RunView } from '../views/runs/headless.ts'
import type { Attempt } from '../views/runs/history.ts'
import type { Snapshot, TaskSummary } from '../views/snapshot.ts'
import type { RoleView } from '../views/status.ts'
import type { TaskDetail } from '../views/task-detail.ts'
import type { Thread } from '../views/thread.ts'
import type { TriggerView } from '../views/triggers.ts'

export type { NewsView } from '../activity/news.ts'
export type { Amendment } from '../engine/tasks/amend.ts'
export type { Proposal } from '../engine/tasks/spawn.ts'
export type { LineComment } from '../pipeline/comments.ts'
export type { Diff } from '../pipeline/diff.ts'
export type { CrewEvent } from '../runtime/feed.ts'
export type { Usage } from '../runtime/usage.ts'
export type { Cost } from '../views/cost.ts'
export type { Log } from '../views/output.ts'
export type { RunView } from '../views/runs/headless.ts'
export type { Attempt } from '../views/runs/history.ts'
export type { FlowView, Snapshot, TaskSummary } from '../views/snapshot.ts'
export type { AskView, RoleView } from '../views/status.ts'
export type { Criterion, TaskDetail } from '../views/task-detail.ts'
export type { Moment } from '../views/task-history.ts'
export type { Thread } from '../views/thread.ts'
export type { TriggerView } from '../views/triggers.ts'

export type EventType = CrewEvent['type']
export type EventOf<Type extends EventType> = CrewEvent & { type: Type }

export interface TaskInput
  extends Pick<NewTask, 'title' | 'body' | 'tags' | 'needs' | 'scope' | 'flow' | 'role' | 'domain'> {
  /** 0 goes first, and the default is 2. */
  priority?: number
  /** A repeated call with the same key adds no second task, and returns the first. */
  idempotency_key?: string
}

export interface RunInput {
  role: string
  prompt: string
  max_budget_usd?: number
}

export interface ReportInput {
  verdict: 'pass' | 'fail' | 'blocked'
  body?: string
  /** Ignored: all that the run has changed in its lane is the task's. */
  files?: string[]
  acceptance?: { met: boolean; evidence: string }[]
  /** For a judge's pass: the gating findings that it accepts, and its doubts. */
  accept?: { id: string; reason: string }[]
  reservations?: string[]
  tasks?: Proposal[]
}

export interface CommandResult {
  /** 0, or 1 for a job or a check that has failed. */
  code: number
  stdout: string
  stderr: string
}

export interface WatchOptions {
  /** The seq of the last event already seen. By default the watcher starts with the next new event. */
  since?: number
}

/** Each `for await` loop gets every event since the watcher's start, at its own pace. */
export interface Watcher extends AsyncIterable<CrewEvent> {
  on<Type extends EventType>(type: Type, listener: (event: EventOf<Type>) => void): this
  on(type: 'event', listener: (event: CrewEvent) => void): this
  on(type: 'error', listener: (error: Error) => void): this
  off(type: EventType | 'event' | 'error', listener: (value: never) => void): this
  /** Ends all `for await` loops and listeners. Until then, either keeps the process alive. */
  close(): void
}

export interface Project {
  readonly root: string

  /** With `brief` it has only the last few finished tasks, and their runs. */
  snapshot(options?: { brief?: boolean }): Promise<Snapshot>
  /** Every task, however old. */
  tasks(): Promise<TaskSummary[]>
  task(id: string): Promise<TaskDetail>
  artifact(task: string, name: string): Promise<string>
  /** A PNG. `name` is the last part of a path in a report's `screenshots`. */
  screenshot(task: string, name: string): Promise<Uint8Array>
  diff(task: string): Promise<Diff>
  run(id: string): Promise<Attempt>
  log(run: string, options?: { after?: number }): Promise<Log>
  pane(role: string): Promise<string | null>
  /** The `last` messages between the user and the lead. The default is 20. */
  thread(options?: { last?: number }): Promise<Thread>

  addTask(task: TaskInput): Promise<TaskSummary>
  amendTask(id: string, amendment: Amendment): Promise<TaskSummary>
  /** Returns the task that has the comments: this one, or a new one if this one has landed. */
  comment(id: string, comments: LineComment[]): Promise<TaskSummary>
  /** Starts the task that reverts this one, and returns it at once. */
  undoTask(id: string): Promise<TaskSummary>
  cancelTask(id: string): Promise<TaskSummary>
  retryTask(id: string, guidance?: string): Promise<TaskSummary>
  /** Returns a sentence that says how the answer was interpreted. */
  answer(ask: string, answer: string): Promise<string>
  /** Returns a sentence that says when the message will be read. */
  send(role: string, body: string, options?: { idempotency_key?: string }): Promise<string>
  /** Records that the user has seen a snapshot's `news`, whose `seq` this takes. */
  markNewsRead(seq: number): Promise<void>
  /** For a run that is done by hand. */
  report(run: string, report: ReportInput): Promise<TaskSummary>

  /** Starts a headless run, and returns at once. */
  dispatch(run: RunInput): Promise<RunView>
  /** Returns once the run is over and its process has gone, or it cannot go on without the user. */
  waitForRun(id: string): Promise<RunView>
  killRun(id: string): Promise<RunView>

  /** Returns once the always-on roles, or those that are named, are ready. */
  launch(options?: { roles?: string[] }): Promise<RoleView[]>
  stop(options?: { force?: boolean }): Promise<void>
  trigger(wish: 'on' | 'off' | 'now', flow?: string): Promise<TriggerView[]>

  /** Any command of the CLI, such as `['start', '--wait', '--json']`. Bad usage is thrown. */
  command(args: string[]): Promise<CommandResult>
}
