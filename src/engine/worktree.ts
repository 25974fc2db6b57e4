// A task's own checkout, as the journal knows it. The folder can always be made again from this and the change set.
import type { Changes, State, Task } from './state.ts'

export interface Worktree {
  path: string
  /** Full names: the task's own branch, and the one that it lands on. */
  branch: string
  target: string
  /** The commit of the target that the change set applies to. */
  base: string
  /**
   * `due`: the folder must be made to hold the base with the changes. `resting`: the task waits for the user, so
   * whatever changes there is theirs. `leaving`: all that it held is safe in git, and it is being removed.
   */
  status: 'due' | 'ready' | 'resting' | 'leaving' | 'removed'
  port: number
  /** Files that were copied in, and files that set-up has left. They are no part of the change. */
  copied: string[]
  extras: string[]
  /** Set-up has passed. */
  isSetUp: boolean
  /** Rebases since the task last moved to a step. */
  rebases: number
}

export type WorktreeFact = { task: string } & (
  | ({ type: 'worktree.placed'; changes: Changes } & Pick<Worktree, 'path' | 'branch' | 'target' | 'base'>)
  | ({ type: 'worktree.ready' } & Pick<Worktree, 'port' | 'copied' | 'extras' | 'isSetUp'>)
  | { type: 'worktree.rebased' | 'worktree.resumed'; base: string; changes: Changes }
  | { type: 'worktree.swept'; ref: string; paths: string[] }
  | { type: 'worktree.rested' | 'worktree.lost' | 'worktree.left' | 'worktree.removed' }
)

export function applyToWorktree(state: State, fact: WorktreeFact): void {
  const task = state.tasks[fact.task] as Task
  task.worktree = { ...task.worktree, ...changeOf(task, fact) } as Worktree
  if ('changes' in fact) Object.assign(task, { changes: fact.changes, base: null })
}

function changeOf({ worktree }: Task, fact: WorktreeFact): Partial<Worktree> {
  switch (fact.type) {
    case 'worktree.placed': {
      const { path, branch, target, base } = fact
      return { path, branch, target, base, status: 'due', port: 0, copied: [], extras: [], isSetUp: false, rebases: 0 }
    }
    case 'worktree.ready':
      return { status: 'ready', port: fact.port, copied: fact.copied, extras: fact.extras, isSetUp: fact.isSetUp }
    case 'worktree.rebased':
      return { status: 'due', base: fact.base, rebases: (worktree?.rebases ?? 0) + 1 }
    case 'worktree.rested':
      return { status: 'resting' }
    case 'worktree.resumed':
      return { status: 'ready', base: fact.base }
    case 'worktree.swept':
      return {}
    case 'worktree.lost':
      return { status: 'due' }
    case 'worktree.left':
      return { status: 'leaving' }
    case 'worktree.removed':
      return { status: 'removed' }
  }
}

export function usesWorktree(task: Task): boolean {
  return task.pinned?.workspace === 'worktree'
}

/** Whether the task's runs have a place to work in. */
export function hasWorkspace(task: Task): boolean {
  return !usesWorktree(task) || task.worktree?.status === 'ready'
}

/** The folder that the task's runs and commands work in. */
export function workspaceOf(root: string, task: Task): string {
  return task.worktree?.path ?? root
}

/** What its commands and agents are told, so that no two lanes want one port. */
export function laneEnv({ worktree }: Task): Record<string, string> {
  return worktree?.port ? { PORT: String(worktree.port) } : {}
}
