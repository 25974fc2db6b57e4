// Starts the process of an agent that speaks the Agent Client Protocol.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'shlex'
import { unusable } from '../../agents/acp/failures.ts'
import type { AgentNeeds } from '../../agents/acp/profile.ts'
import { profileOf } from '../../agents/acp/profiles.ts'
import { requireRole } from '../../engine/state/select.ts'
import { configuredPath } from '../../lanes/policy.ts'
import { sandboxModeOf } from '../../lanes/sandbox-mode.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { Env } from '../../sandbox/packages/folders.ts'
import type { Policy } from '../../sandbox/policy.ts'
import { buildSandboxScript, type HostDecider } from '../../sandbox/runtime.ts'
import { spawnInSandbox } from '../../sandbox/spawn.ts'
import { identityEnv, type RoleIdentity } from '../../system/identity.ts'
import { removeFolder } from '../../system/temp-folders.ts'
import { findProgram, missingProgram, NEEDS_SANDBOX } from '../requirements/acp.ts'
import { agentHomeOf } from '../sandbox/scratch.ts'
import { confineAgent } from './confine.ts'

export interface AgentPlace {
  cwd: string
  /** Local ports that it may reach besides. */
  ports: number[]
  mayReach: HostDecider
}

export interface StartedAgent {
  child: ChildProcess
  model?: string
  /** Absent with `sandbox: false`. */
  policy?: Policy
}

export async function startAcpAgent(crew: Crew, who: RoleIdentity, place: AgentPlace): Promise<StartedAgent> {
  const { root, setup } = crew
  const role = requireRole(setup, who.role)
  const profile = profileOf(setup, role.agent)
  const mode = sandboxModeOf(crew)
  if (mode === 'unavailable')
    throw unusable(
      `${role.agent} ${NEEDS_SANDBOX}. \`agentcrew doctor\` prints the fix. Then stop the crew and launch it again.`,
    )
  const program = findProgram(root, profile)
  if (!program) throw unusable(Object.values(missingProgram(role.agent, profile)).join('. '))

  const env = process.env as Env
  const home = agentHomeOf(root, who.run ?? who.role)
  // An earlier process may have left a link there.
  removeFolder(home)
  mkdirSync(home, { recursive: true, mode: 0o700 })
  const builtIn = profile.prepare?.({ root, cwd: place.cwd, env, home, role }) ?? {}
  const { hosts = [], state = [], variables = [] } = setup.agents?.[role.agent] ?? {}
  const needs: AgentNeeds = {
    ...builtIn,
    hosts: [...(builtIn.hosts ?? []), ...hosts],
    variables: [...(builtIn.variables ?? []), ...variables],
    write: [home, ...(builtIn.write ?? []), ...state.map((path) => configuredPath(crew, path))],
  }
  const args = [...profile.command.slice(1), ...(needs.args ?? [])]
  const model = role.model ?? needs.model
  // In a process group of its own it outlives an interrupt, and can be asked to cancel its turn.
  const options = { cwd: place.cwd, stdio: ['pipe', 'pipe', 'inherit'], detached: true } satisfies SpawnOptions
  if (mode === 'off') {
    const child = spawn(program, args, { ...options, env: { ...env, ...needs.env } })
    await once(child, 'spawn').catch(({ message }: Error) =>
      Promise.reject(unusable(`${program} could not be run (${message}).`)),
    )
    return { child, model }
  }
  const confinement = await confineAgent(crew, who, env, needs)
  confinement.policy.ports.push(...place.ports)
  const mayReach: HostDecider = async (host, port) => !needs.unwantedHosts?.includes(host) && place.mayReach(host, port)
  const marks = identityEnv(root, who.role, who.owner)
  const script = await buildSandboxScript(confinement, mayReach, marks)
  return {
    child: spawnInSandbox(script, `exec ${join([program, ...args])}`, options),
    model,
    policy: confinement.policy,
  }
}
