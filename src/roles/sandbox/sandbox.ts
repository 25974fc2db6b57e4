// The sandbox of a role's commands. It follows the run that the role holds.

import { mkdirSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { RoleSandbox } from '../../agents/agent-start.ts'
import { KNOWLEDGE_DIR } from '../../config/paths.ts'
import { mayWriteInLane } from '../../engine/state/lanes.ts'
import { heldRun, requireRole, requireTask } from '../../engine/state/select.ts'
import { type Lane, laneNamed, laneOf, portsFileOf, variablesFor } from '../../lanes/paths.ts'
import {
  type Confined,
  type ConfinementRequest,
  confinementFor,
  hiddenFiles,
  pathsAllowed,
  privateGitEnv,
} from '../../lanes/policy.ts'
import { sandboxModeOf } from '../../lanes/sandbox-mode.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { Env } from '../../sandbox/packages/folders.ts'
import { readJson, realPath } from '../../system/files.ts'
import { type RoleAndRun, WRITABLE_VARIABLE } from '../../system/identity.ts'
import { scratchOf } from './scratch.ts'

/** Returns the sandbox settings that an agent needs at startup. */
export function sandboxFor(crew: Crew, who: RoleAndRun, env: Env): RoleSandbox {
  const scratch = scratchOf(crew.root, who)
  return { mode: sandboxModeOf(crew), scratch, write: pathsAllowed(crew, 'write'), hidden: hiddenFiles(crew, env) }
}

/** The lane of the run that the role holds. */
export function laneFor(crew: Crew, { role, run: id }: RoleAndRun): Lane | undefined {
  const run = heldRun(crew.state, role, id)
  if (!run) return undefined
  const task = requireTask(crew.state, run.task)
  return run.lane ? laneNamed(crew, run.lane) : task.lane ? laneOf(crew, task) : undefined
}

/** Returns the variables that override `env` for a role's commands, inside or outside the sandbox. */
export function variablesOf(crew: Crew, who: RoleAndRun, env: Env): Env {
  const lane = laneFor(crew, who)
  return { ...(lane && variablesFor(crew, lane, env)), ...requireRole(crew.setup, who.role).env }
}

/** `more` is what the role's agent needs for itself, if it is in the sandbox too. */
export async function confinementOf(
  crew: Crew,
  who: RoleAndRun,
  env: Env,
  more: Pick<ConfinementRequest, 'named' | 'hosts' | 'write'> = {},
): Promise<Confined> {
  const { root, state, setup } = crew
  const run = heldRun(state, who.role, who.run)
  const lane = laneFor(crew, who)
  const own = variablesOf(crew, who, env)
  const scratch = scratchOf(root, who)
  if (run && lane) Object.assign(own, privateGitEnv(lane, join(scratch, `.git-of-${run.id}`), own.PATH ?? env.PATH))
  const confined = await confinementFor(crew, {
    env,
    own,
    lane: run && mayWriteInLane(requireTask(state, run.task), run) ? lane : undefined,
    scratch,
    named: [...Object.keys(requireRole(setup, who.role).env), ...(more.named ?? [])],
    hosts: more.hosts,
    write: more.write,
  })
  const { policy } = confined
  if (run?.url)
    policy.ports.push(Number(new URL(run.url).port), ...((lane && readJson<number[]>(portsFileOf(root, lane))) ?? []))
  if (who.role === setup.lead) {
    mkdirSync(join(root, KNOWLEDGE_DIR), { recursive: true })
    policy.write.push(realPath(join(root, KNOWLEDGE_DIR)))
  }
  return { ...confined, policy: { ...policy, ports: [...new Set(policy.ports)].filter(Boolean) } }
}

/**
 * Returns the variables for the agent's own process. That process is not sandboxed, so with the sandbox on its PATH
 * must not include a lane, where a role could plant a fake `git`.
 */
export function agentVariables(crew: Crew, sandbox: RoleSandbox, lane: Lane | undefined, env: Env): Env {
  if (sandbox.mode !== 'on') return lane ? variablesFor(crew, lane, env) : {}
  const path = (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter)
  return { PATH: path, [WRITABLE_VARIABLE]: JSON.stringify([sandbox.scratch, ...sandbox.write]) }
}

/**
 * Whether a role gets `try_base`, the tool that runs a command on its task's base. If no sandbox can start, that would
 * run any command unasked. A non-judging lead omits it to save tokens.
 */
export function hasTryBaseTool(crew: Pick<Crew, 'root' | 'setup'>, role: string): boolean {
  const { lead, flows } = crew.setup
  const judges = Object.values(flows).some(({ steps }) => steps.some((step) => step.judge && step.role === role))
  return (role !== lead || judges) && sandboxModeOf(crew) !== 'unavailable'
}
