// A task's own checkout, as the journal knows it. The folder can always be made again from this and the change set.
import type { Changes, State, Task } from './state.ts'

export interface Worktree {
  path: string
  /** Full names: the task's own branch, and the one that it lands on. */
  branch: string
  target: string
  /** The commit of the target that the change set applies to. */
  base: string
  /** `due` while the folder does not hold the base with the changes, set up. */
  status: 'due' | 'ready' | 'removed'
  port: number
  /** Files that were copied in, and files that set-up has left. They are no part of the change. */
  copied: string[]
  extras: string[]
  /** Rebases since the task last moved to a step. */
  rebases: number
}

export type WorktreeFact = { task: string } & (
  | ({ type: 'worktree.placed'; changes: Changes } & Pick<Worktree, 'path' | 'branch' | 'target' | 'base'>)
  | ({ type: 'worktree.ready' } & Pick<Worktree, 'port' | 'copied' | 'extras'>)
  | { type: 'worktree.rebased'; base: string; changes: Changes }
  | { type: 'worktree.lost' }
  | { type: 'worktree.removed'; kept: string[] }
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
      return { path, branch, target, base, status: 'due', port: 0, copied: [], extras: [], rebases: 0 }
    }
    case 'worktree.ready':
      return { status: 'ready', port: fact.port, copied: fact.copied, extras: fact.extras }
    case 'worktree.rebased':
      return { status: 'due', base: fact.base, rebases: (worktree?.rebases ?? 0) + 1 }
    case 'worktree.lost':
      return { status: 'due' }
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
