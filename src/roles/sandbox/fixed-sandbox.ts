// The policy for an agent with a sandbox of its own, which is fixed at the start of its process.

import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import type { RoleSandbox } from '../../agents/agent-start.ts'
import { makePreludeFolder, preludeFileIn, preludeOf } from '../../agents/codex/prelude.ts'
import { hasServedStep } from '../../engine/setup/setup.ts'
import { isWithin } from '../../engine/state/paths.ts'
import { isCrewWorktree } from '../../git/linked-worktrees.ts'
import { PRIVATE_FILE } from '../../inbox/permissions.ts'
import { homeLaneFor } from '../../lanes/home.ts'
import { type Lane, laneNamed, portOfLane } from '../../lanes/paths.ts'
import { protectedPathsIn } from '../../lanes/policy.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { Env } from '../../sandbox/packages/folders.ts'
import type { Policy } from '../../sandbox/policy.ts'
import { realPath, writeFile } from '../../system/files.ts'
import type { RoleAndRun } from '../../system/identity.ts'
import { confinementOf, laneFor } from './sandbox.ts'
import { scratchOf } from './scratch.ts'

/** `env` is the environment of the agent's process. */
export async function withFixedPolicy(
  crew: Crew,
  who: RoleAndRun,
  sandbox: RoleSandbox,
  env: Env,
): Promise<RoleSandbox> {
  if (sandbox.mode !== 'on') return sandbox
  const { policy: ofRun, withheld } = await confinementOf(crew, who, env)
  const now = { ...ofRun, readOnly: ofRun.readOnly.filter(existsSync) }
  const policy = who.run ? now : await widenToAllLanes(crew, who, now)
  const prelude = makePreludeFolder(sandbox.scratch)
  return { ...sandbox, fixed: { policy: { ...policy, readOnly: [...policy.readOnly, prelude] }, withheld } }
}

/** Writes the prelude for the role's next command, and returns its path. */
export async function preparePrelude(crew: Crew, who: RoleAndRun, env: Env): Promise<string> {
  // Recreate protected folders that a lane has lost. Otherwise the agent would mount placeholders that git sees.
  const made = who.run ? [] : lanesOfPane(crew, who.role).filter(({ top }) => isCrewWorktree(crew.root, top))
  await Promise.all(made.map((lane) => protectedPathsIn(crew, lane)))
  const file = preludeFileIn(scratchOf(crew.root, who))
  writeFile(file, preludeOf(await confinementOf(crew, who, { ...env, GIT_EDITOR: 'true' }), env), PRIVATE_FILE.mode)
  return file
}

/** A builder may use any numbered lane. A pane in the user's checkout gets none, as access would be permanent. */
function lanesOfPane(crew: Crew, role: string): Lane[] {
  const home = homeLaneFor(crew, role)
  if (!home || !Number(home.name)) return home ? [home] : []
  const count = Math.max(crew.setup.delivery.lanes, Number(home.name))
  return Array.from({ length: count }, (_, index) => laneNamed(crew, String(index + 1)))
}

/** `policy` is the policy of the pane's current run, if any. */
async function widenToAllLanes(crew: Crew, who: RoleAndRun, policy: Policy): Promise<Policy> {
  const [home, held] = [homeLaneFor(crew, who.role), laneFor(crew, who)]
  const lanes = lanesOfPane(crew, who.role)
  const isElsewhere = (path: string): boolean => !held || !isWithin(realPath(path), realPath(held.top))
  // Most lanes do not exist yet, so assume that they have the same protected paths as the home lane.
  const kept = home
    ? (await protectedPathsIn(crew, home)).filter(existsSync).map((path) => relative(home.top, path))
    : []
  return {
    ...policy,
    write: [...policy.write.filter(isElsewhere), ...lanes.map(({ top }) => realPath(top))],
    readOnly: [
      ...policy.readOnly.filter(isElsewhere),
      ...lanes.flatMap(({ top }) => kept.map((path) => join(realPath(top), path))),
    ],
    ports: [...policy.ports, ...(hasServedStep(crew.setup, who.role) ? lanes.map(portOfLane) : [])],
  }
}
