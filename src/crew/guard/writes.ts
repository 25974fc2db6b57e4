// Keeps a role to the files that its run may change. A refusal says what to do instead.

import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { CREW_DIR, KNOWLEDGE_DIR } from '../../config/paths.ts'
import { leadsOutside } from '../../engine/paths.ts'
import { isWritingRun } from '../../engine/runs.ts'
import { heldRun, requireTask, stepOf } from '../../engine/select.ts'
import type { Setup } from '../../engine/setup.ts'
import type { Run, Task } from '../../engine/state.ts'
import { recentTasks } from '../../engine/task-table.ts'
import { workspaceOf } from '../../engine/worktree.ts'
import { describeWrites, isProtected, LEDGER_FILE, mayWrite, writesAnything } from '../../engine/writes.ts'
import { unless } from '../../errors.ts'
import type { Glance } from '../../inbox/glance.ts'
import { logWrites } from '../../inbox/write-log.ts'
import type { Identity } from '../../system/identity.ts'

/**
 * Gives the reason why `role` may not write one of `targets`, if there is one. An `edit` that passes is noted as the
 * task's. What a shell writes is often mere output, so `report` asks about that instead.
 */
export async function guardWrites(
  { root, state, setup }: { root: string; state: Glance; setup: Setup },
  who: Pick<Identity, 'role' | 'run'>,
  targets: string[],
  by: 'edit' | 'shell',
): Promise<string | undefined> {
  const { role } = who
  const run = heldRun(state, role, who.run)
  const task = run && requireTask(state, run.task)
  const dir = task && run.headless ? workspaceOf(root, task) : root
  // To remove or move a link is not to touch its target.
  const real = targets.map((path) => (by === 'edit' ? realPath(path) : join(realPath(dirname(path)), basename(path))))
  const others = [root, ...recentTasks(state).flatMap(({ worktree }) => worktree?.path ?? [])].filter(
    (other) => other !== dir,
  )
  for (const other of others) {
    const [path] = pathsIn(other, real)
    if (path !== undefined) return trespass(join(other, path), other === root && join(dir, path))
  }
  // Anywhere else, the agent's own permissions decide.
  const paths = pathsIn(dir, real)
  const isForRun = (path: string): boolean => run !== undefined && path !== '' && mayWrite(run.writes, path)
  const isOwnNote = (path: string): boolean =>
    dir === root && mayWrite([[`${KNOWLEDGE_DIR}/**`], setup.roles[role]?.writes ?? []], path)
  const refused = paths.find((path) => !isForRun(path) && !isOwnNote(path))
  if (refused !== undefined)
    return `You may not change ${refused || 'the whole checkout'}. ${instead(setup, role, run, refused)}`
  if (!task || !isWritingRun(task, run)) return undefined
  const kept =
    stepOf(task, run.step).addOnly &&
    (await firstFound(
      dir,
      task,
      paths.filter((path) => !isOwnNote(path)),
    ))
  if (kept) return `You may not change ${kept}: this step only adds files. Put what is new in a new one.`
  if (by !== 'edit') return undefined
  if (task.worktree) return whyIgnored(dir, paths)
  logWrites(root, task, paths.filter(isForRun))
  return undefined
}

/** The checks would see such a file, and the commit would lack it. */
async function whyIgnored(dir: string, paths: string[]): Promise<string | undefined> {
  const [path] = await (await import('../../git/linked.ts')).ignoredAmong(dir, paths)
  if (path === undefined) return undefined
  return `git ignores ${path}, so it would never land. Choose another path, or change .gitignore first. Scratch files go outside the workspace.`
}

function pathsIn(folder: string, paths: string[]): string[] {
  return paths.map((path) => relative(folder, path)).filter((path) => !leadsOutside(path))
}

function trespass(path: string, ownCopy: string | false): string {
  if (ownCopy)
    return `You may not change ${path}: that is the user's checkout. In your workspace the file is ${ownCopy}.`
  return `You may not change ${path}: that worktree is its builder's. Say in your report what should change.`
}

/** The first of `paths` that was there before the task wrote anything. */
async function firstFound(dir: string, { origin }: Task, paths: string[]): Promise<string | undefined> {
  const found = await (await import('../../git/trees.ts')).versionsIn(dir, origin, paths)
  return paths.find((path) => found.get(path))
}

/** Where a write to `path` would land, although that file, or its folder, may not exist yet. */
function realPath(path: string): string {
  const real = unless(['ENOENT', 'ENOTDIR'], undefined, () => realpathSync.native(path))
  if (real) return real
  const link = unless(['ENOENT', 'ENOTDIR', 'EINVAL'], undefined, () => readlinkSync(path))
  const folder = realPath(dirname(path))
  return link ? realPath(resolve(folder, link)) : join(folder, basename(path))
}

function instead(setup: Setup, role: string, run: Run | undefined, path: string): string {
  if (path.startsWith(`${CREW_DIR}/.inbox`)) return "The crew's own code keeps the inbox. Use `report` or `send`."
  if (path === LEDGER_FILE) return "The crew's own code writes it when a ticket lands."
  if (isProtected(path)) return "It is the user's. If it needs to change, say so with `ask` or in your report."
  if (run && writesAnything(run.writes)) {
    return `In ${run.id} you may change: ${describeWrites(run.writes)}. If the task needs more, report \`blocked\` and say why.`
  }
  if (run) return 'This step changes no file. Say in your report what should change.'
  if (role === setup.lead) return 'Have it done with `add_task`, so that it is checked and reviewed.'
  return `You hold no run. Wait for an assignment, or tell ${setup.lead} with \`send\`.`
}
