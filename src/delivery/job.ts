import type { Crew } from '../crew/crew.ts'
import type { Decision } from '../engine/decision.ts'
import { dueJob, type Job } from '../engine/jobs.ts'
import { recordChanges } from '../engine/runs.ts'
import { requireTask } from '../engine/select.ts'
import type { Setup } from '../engine/setup.ts'
import type { Changes, State, Task } from '../engine/state.ts'
import { laneEnv, workspaceOf } from '../engine/worktree.ts'
import { snapshot } from '../git/trees.ts'
import { changesIn } from './changes.ts'

/** One job of a worker's. It can be overtaken at any moment, by a cancel or a stop, and then journals nothing more. */
export class JobAtHand {
  private readonly controller = new AbortController()
  readonly signal = this.controller.signal

  constructor(
    readonly crew: Crew,
    private readonly id: string,
    readonly job: Job,
  ) {}

  get task(): Task {
    return requireTask(this.crew.state, this.id)
  }

  /** The folder that the task works in. */
  get dir(): string {
    return workspaceOf(this.crew.root, this.task)
  }

  /** How a command of the task's is run. */
  get place(): { cwd: string; env: Record<string, string>; signal: AbortSignal; timeoutSeconds: number } {
    const { timeoutSeconds } = this.crew.setup.checks
    return { cwd: this.dir, env: laneEnv(this.task), signal: this.signal, timeoutSeconds }
  }

  abort(): void {
    this.controller.abort()
  }

  abortIfOvertaken(state: State, setup: Setup): void {
    const due = dueJob(state, setup, requireTask(state, this.id))
    if (due?.kind !== this.job.kind || due.run?.id !== this.job.run?.id) this.abort()
  }

  commit<T>(command: (d: Decision, task: Task) => T): T {
    return this.crew.commit((d) => {
      this.abortIfOvertaken(d.state, d.setup)
      this.signal.throwIfAborted()
      return command(d, requireTask(d.state, this.id))
    })
  }

  /** Journals the task's changes as its workspace has them now, and gives them. */
  async refreshChanges(by: 'user' | 'crew'): Promise<Changes> {
    const known = this.task.changes
    if (!Object.keys(known).length) return known
    const changes = await changesIn(this.dir, this.task, await snapshot(this.dir), by)
    this.commit((d, task) => recordChanges(d, task, changes))
    return changes
  }
}
