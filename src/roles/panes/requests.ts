// Decides the permission requests of a pane agent that has its own sandbox, or forwards them to the user.

import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { preludeFolderIn } from '../../agents/codex/prelude.ts'
import type { PermissionRequest } from '../../agents/session.ts'
import { requestRoleStart, roleEnded } from '../../engine/roles/roles.ts'
import { isWithin } from '../../engine/state/paths.ts'
import { heldRun } from '../../engine/state/select.ts'
import { grantFor, outsideEntryFor } from '../../engine/tasks/allowances.ts'
import { pathsAllowed, protectedPathsIn } from '../../lanes/policy.ts'
import { sandboxModeOf } from '../../lanes/sandbox-mode.ts'
import type { Crew } from '../../runtime/crew.ts'
import { realPath } from '../../system/files.ts'
import type { RoleIdentity } from '../../system/identity.ts'
import { guardWrites } from '../guard/writes.ts'
import { askForHost, askPermission, askToRunUnsandboxed, refusalMessageOf } from '../sandbox/permission.ts'
import { refusedHostNamed } from '../sandbox/refusals.ts'
import { laneFor } from '../sandbox/sandbox.ts'
import { scratchOf } from '../sandbox/scratch.ts'
import { recordUsage } from '../usage.ts'

export interface PermissionDecision {
  isAllowed: boolean
  /** A message for the role that accompanies the decision. */
  advice?: string
}

const NO_REASON =
  'That command was refused. Remove files with `rm -r`, and no `-f`. A command that has to leave the sandbox needs a `justification`.'

/** Returns undefined if the dialog was closed in some other way. */
export async function decideRequest(
  crew: Crew,
  who: RoleIdentity,
  { tool, input, command, paths }: PermissionRequest,
  isClosed: () => boolean,
): Promise<PermissionDecision | undefined> {
  const mode = sandboxModeOf(crew)
  if (mode === 'off' && command && !command.hasReason) return { isAllowed: true }
  if (mode === 'on' && paths && (await mayPatch(crew, who, paths))) {
    // Codex lets an approved patch write only in the file's own folder, so the patch cannot create that folder.
    for (const path of paths) mkdirSync(dirname(realPath(path)), { recursive: true })
    return { isAllowed: true }
  }
  if (mode !== 'on' || !command) return toPermissionDecision(await askPermission(crew, who, tool, input, isClosed))
  if (outsideEntryFor(crew, command.text.trim(), who.role)) return { isAllowed: true }
  // Codex's request for `rm -f` looks like a request to leave the sandbox, so neither is allowed automatically.
  if (!command.hasReason) return { isAllowed: false, advice: NO_REASON }
  return toPermissionDecision(await askToRunUnsandboxed(crew, who, command.text, isClosed))
}

/** If the user allows the host, the role is restarted, since only a new process gets a new sandbox policy. */
export async function decideHost(crew: Crew, who: RoleIdentity, host: string): Promise<PermissionDecision | undefined> {
  const run = heldRun(crew.state, who.role)
  if (!run) return undefined
  const refused = refusedHostNamed(host)
  const decision = toPermissionDecision(await askForHost(crew, who, refused))
  if (!decision?.isAllowed) return decision
  crew.commit((d) => {
    d.emit({ type: 'task.steered', task: run.task, grants: [grantFor(refused.allowance)] })
    recordUsage(d, crew.root, who.role)
    roleEnded(d, who.role)
    requestRoleStart(d, who.role)
  })
  return decision
}

/** A patch may write wherever the role's current run may, which the fixed sandbox policy does not track. */
async function mayPatch(crew: Crew, who: RoleIdentity, paths: string[]): Promise<boolean> {
  const lane = laneFor(crew, who)
  const scratch = scratchOf(crew.root, who)
  const protectedPaths = [preludeFolderIn(scratch), ...(lane ? await protectedPathsIn(crew, lane) : [])]
  if (!paths.length || paths.some((path) => protectedPaths.some((one) => isWithin(realPath(path), realPath(one)))))
    return false
  return !(await guardWrites(crew, who, paths, [scratch, ...pathsAllowed(crew, 'write')]))
}

function toPermissionDecision(answer: string | undefined): PermissionDecision | undefined {
  if (answer === undefined) return undefined
  return {
    isAllowed: answer === 'yes',
    advice: answer === 'yes' || answer === 'no' ? undefined : refusalMessageOf(answer),
  }
}
