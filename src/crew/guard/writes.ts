// Keeps a role to the files that its run may change. A refusal says what to do instead.
import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { CREW_DIR, KNOWLEDGE_DIR } from '../../config/paths.ts'
import { isWritingRun } from '../../engine/runs.ts'
import { heldRun, requireTask } from '../../engine/select.ts'
import type { Setup } from '../../engine/setup.ts'
import type { Run } from '../../engine/state.ts'
import { describeWrites, isProtected, mayWrite, writesAnything } from '../../engine/writes.ts'
import { unless } from '../../errors.ts'
import { logWrites } from '../../inbox/write-log.ts'
import type { Crew } from '../crew.ts'

/**
 * Gives the reason why `role` may not write one of `targets`, if there is one. An `edit` that passes is noted as the
 * task's. What a shell writes is often mere output, so `report` asks about that instead.
 */
export function guardWrites(crew: Crew, role: string, targets: string[], by: 'edit' | 'shell'): string | undefined {
  const { root, state, setup } = crew
  // Outside the checkout, Claude Code's own permissions decide. To remove or move a link is not to touch its target.
  const real = (path: string): string =>
    by === 'edit' ? realPath(path) : join(realPath(dirname(path)), basename(path))
  const paths = targets.map((path) => relative(root, real(path))).filter((path) => !/^\.\.(\/|$)/.test(path))
  const run = heldRun(state, role)
  const isForRun = (path: string): boolean => run !== undefined && path !== '' && mayWrite(run.writes, path)
  const isOwnNote = (path: string): boolean =>
    mayWrite([[`${KNOWLEDGE_DIR}/**`], setup.roles[role]?.writes ?? []], path)
  const refused = paths.find((path) => !isForRun(path) && !isOwnNote(path))
  if (refused !== undefined)
    return `You may not change ${refused || 'the whole checkout'}. ${instead(setup, role, run, refused)}`
  const task = run && requireTask(state, run.task)
  if (by === 'edit' && task && isWritingRun(task, run)) logWrites(root, task, paths.filter(isForRun))
  return undefined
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
  if (isProtected(path)) return "It is the user's. If it needs to change, say so with `ask` or in your report."
  if (run && writesAnything(run.writes)) {
    return `In ${run.id} you may change: ${describeWrites(run.writes)}. If the task needs more, report \`blocked\` and say why.`
  }
  if (run) return 'This step changes no file. Say in your report what should change.'
  if (role === setup.lead) return 'Have it done with `add_task`, so that it is checked and reviewed.'
  return `You hold no run. Wait for an assignment, or tell ${setup.lead} with \`send\`.`
}
