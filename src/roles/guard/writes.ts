// Keeps a role to the files that its run may change. A refusal says what to do instead.

import { dirname, join, relative } from 'node:path'
import { INBOX_DIR, KNOWLEDGE_DIR } from '../../config/paths.ts'
import type { Setup } from '../../engine/setup/setup.ts'
import { mayWriteInLane } from '../../engine/state/lanes.ts'
import { isWithin } from '../../engine/state/paths.ts'
import { heldRun, requireTask, stepOf } from '../../engine/state/select.ts'
import type { Run, State } from '../../engine/state/state.ts'
import { workspaceOf } from '../../engine/state/worktree.ts'
import { describeWrites, isProtected, LEDGER_FILE, mayWrite, writesAnything } from '../../engine/state/writes.ts'
import { ignoredAmong } from '../../git/ignored.ts'
import { ancestorsOf, laneOwnerOf, topOf } from '../../git/root.ts'
import { versionsIn } from '../../git/trees.ts'
import { realPath } from '../../system/files.ts'
import type { RoleAndRun } from '../../system/identity.ts'

/**
 * Returns the reason why the role may not write one of `targets`, if any. `writable` lists what the sandbox allows
 * besides the lane. With no sandbox it is null, and the agent's own permissions apply outside the checkouts.
 */
export async function guardWrites(
  { root, state, setup }: { root: string; state: State; setup: Setup },
  who: RoleAndRun,
  targets: string[],
  writable: string[] | null,
): Promise<string | undefined> {
  const { role } = who
  const run = heldRun(state, role, who.run)
  const task = run && requireTask(state, run.task)
  const dir = task ? workspaceOf(root, task, run) : root
  const real = targets.map(realPath)
  const isOwnNote = (path: string): boolean =>
    (dir === root || !who.run) &&
    mayWrite([[`${KNOWLEDGE_DIR}/**`], setup.roles[role]?.writes ?? []], relative(root, path))
  const outside = real.find((path) => !checkoutOf(root, path) && writable?.every((folder) => !isWithin(path, folder)))
  if (outside && isWithin(outside, dir)) return 'Your lane has been deleted. Call `report`, and it is made again.'
  if (outside) return `${outside} is outside the sandbox. Your scratch folder is ${writable?.[0]}.`
  const guarded = real.filter((path) => !isOwnNote(path) && checkoutOf(root, path))
  const stray = guarded.find((path) => checkoutOf(root, path) !== topOf(dir))
  if (stray) {
    const fromRoot = relative(root, stray)
    if (run && writesAnything(run.writes) && !isProtected(fromRoot)) return describeWrongCheckout(root, dir, stray)
    return `You may not change ${stray}. ${suggestAlternative(setup, role, run, fromRoot)}`
  }
  const paths = guarded.map((path) => relative(dir, path))
  // What a judge writes to try the change is removed afterwards.
  const isTrying = task && run && !writesAnything(run.writes) && mayWriteInLane(task, run)
  if (isTrying && paths.every((path) => path && !isProtected(path))) return undefined
  const refused = paths.find((path) => !run || path === '' || !mayWrite(run.writes, path))
  if (refused !== undefined)
    return `You may not change ${refused || 'the whole checkout'}. ${suggestAlternative(setup, role, run, refused)}`
  if (!task?.worktree || !run || !paths.length) return undefined
  const kept = stepOf(task, run.step).addOnly && (await firstExistingInBase(dir, task.worktree.base, paths))
  if (kept) return `You may not change ${kept}: this step only adds files. Put what is new in a new one.`
  return whyNotLanding(dir, task.worktree.copied, paths) ?? whyIgnored(dir, paths)
}

/** The top of the user's checkout or of one of the crew's lanes, if `path` is in one. */
export function checkoutOf(root: string, path: string): string | undefined {
  return ancestorsOf(path).find((folder) => folder === topOf(root) || laneOwnerOf(folder) === root)
}

/** Refuses copied files and submodule files: the role would see its edit work, but the commit would lack it. */
function whyNotLanding(dir: string, copied: string[], paths: string[]): string | undefined {
  const copy = paths.find((path) => copied.includes(path))
  if (copy)
    return `${copy} is a copy of the user's own file, and never lands. Say in your report what they should change.`
  const nested = paths.find((path) => topOf(dirname(join(dir, path))) !== topOf(dir))
  if (nested)
    return `${nested} is in a submodule, so it would never land. If the task needs it changed, report \`blocked\`.`
  return undefined
}

async function whyIgnored(dir: string, paths: string[]): Promise<string | undefined> {
  const [path] = await ignoredAmong(dir, paths)
  if (path === undefined) return undefined
  return `git ignores ${path}, so it would never land. Choose another path, or change .gitignore first. Scratch files go outside the workspace.`
}

function describeWrongCheckout(root: string, dir: string, path: string): string {
  const top = checkoutOf(root, path) ?? root
  const whose = top === topOf(root) ? "the user's checkout" : 'another lane'
  return `You may not change ${path}: that is ${whose}. In your workspace the file is ${join(topOf(dir), relative(top, path))}.`
}

async function firstExistingInBase(dir: string, base: string, paths: string[]): Promise<string | undefined> {
  const found = await versionsIn(dir, base, paths)
  return paths.find((path) => found.get(path))
}

function suggestAlternative(setup: Setup, role: string, run: Run | undefined, path: string): string {
  if (path.includes(INBOX_DIR)) return "The crew's own code keeps the inbox. Use `report` or `send`."
  if (path === LEDGER_FILE) return "The crew's own code writes it when a ticket lands."
  if (isProtected(path)) return "It is the user's. If it needs to change, say so with `ask` or in your report."
  if (run && writesAnything(run.writes)) {
    return `In ${run.id} you may change: ${describeWrites(run.writes)}. If the task needs more, report \`blocked\` and say why.`
  }
  if (run) return 'This step changes no file. Say in your report what should change.'
  if (role === setup.lead) return 'Have it done with `add_task`, so that it is checked and reviewed.'
  return `You hold no run. Wait for an assignment, or tell ${setup.lead} with \`send\`.`
}
