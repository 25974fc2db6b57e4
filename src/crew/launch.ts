// Starts the crew, or some of its roles, and waits until they are ready.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import which from 'which'
import { checkHooks } from '../doctor/claude.ts'
import { missingPrograms } from '../doctor/machine.ts'
import { roleEnded, wantRole } from '../engine/roles.ts'
import { asksWhere, isAgent, memberOf, requireRole } from '../engine/select.ts'
import { enabledRoles, type Setup } from '../engine/setup.ts'
import type { Ask } from '../engine/state.ts'
import { addOnboarding } from '../engine/tasks.ts'
import { BadInput, JobFailed } from '../errors.ts'
import { isAlive } from '../system/process.ts'
import type { Crew } from './crew.ts'
import { recordLaunch } from './launch-record.ts'
import { reconcile } from './reconcile.ts'
import { isWanted } from './roles/health.ts'
import { readInstructions } from './roles/prompt.ts'
import { supervise } from './roles/supervise.ts'
import { ensureTimer } from './upkeep.ts'
import { recordUsage } from './usage.ts'

export interface Launched {
  /** The roles that were asked for. */
  roles: string[]
  wasRunning: boolean
  /** What keeps some of them from being ready. */
  obstacles: Ask[]
}

export function requireAgent(setup: Setup, name: string): void {
  if (requireRole(setup, name).runner === 'tmux') return
  throw new BadInput(`${name} is a manual role, so it has no process.`, 'Run `agentcrew status` to see its runs.')
}

export async function launch(crew: Crew, named: string[]): Promise<Launched> {
  const { root, setup } = crew
  for (const name of named) requireAgent(setup, name)
  const agents = enabledRoles(setup).filter(({ name }) => isAgent(setup, name))
  const alwaysOn = agents.filter((role) => role.alwaysOn).map(({ name }) => name)
  for (const { name } of agents) readInstructions(root, name)
  // The journal may remember a crew that a reboot has ended.
  if (crew.state.launched) await supervise(crew, true)
  const wasRunning = crew.state.launched
  if (!wasRunning) recordLaunch(root, findPrograms(root))
  const roles = wasRunning && named.length ? named : [...new Set([...alwaysOn, ...named])]
  crew.commit((d) => {
    if (!d.state.launched) {
      d.emit({ type: 'crew.launched' })
      if (isOnboardingDue(root, d.setup)) addOnboarding(d)
    }
    for (const role of roles) wantRole(d, role)
  })
  return { roles, wasRunning, obstacles: await untilReady(crew, roles) }
}

export async function restart(crew: Crew, role: string, fresh: boolean): Promise<Ask[]> {
  requireAgent(crew.setup, role)
  readInstructions(crew.root, role)
  if (crew.state.launched) await supervise(crew, true)
  crew.commit((d) => {
    if (!d.state.launched) throw new BadInput('The crew is not running.', 'Run `agentcrew launch`.')
    recordUsage(d, crew.root, role)
    roleEnded(d, role)
    wantRole(d, role, fresh)
  })
  return untilReady(crew, [role])
}

function findPrograms(root: string): { tmux: string; claude: string } {
  const missing = missingPrograms()
  if (missing.length) throw new BadInput(missing.join('\n'), 'Then run `agentcrew doctor`.')
  const hooks = checkHooks(root)
  if (hooks.status === 'fail') throw new BadInput(`${hooks.detail}.`, hooks.fix)
  return { tmux: resolve(which.sync('tmux')), claude: resolve(which.sync('claude')) }
}

/** Onboarding is due while a file that its flow writes is missing. */
export function isOnboardingDue(root: string, setup: Setup): boolean {
  const steps = setup.flows[setup.onboardingFlow ?? '']?.steps ?? []
  return steps.some(({ output, role }) => output && isAgent(setup, role) && !existsSync(join(root, output)))
}

async function untilReady(crew: Crew, roles: string[]): Promise<Ask[]> {
  await reconcile(crew)
  for await (const state of crew.follow()) {
    const obstacles = asksWhere(
      state,
      ({ kind, role = '' }) => roles.includes(role) && (kind === 'startup' || kind === 'crash'),
    )
    const pending = roles.filter((role) => !isAlive(memberOf(state, role).process))
    if (obstacles.length || !pending.length) return obstacles
    if (!pending.every((role) => isWanted(state, crew.setup, role))) break
    ensureTimer(crew)
  }
  throw new JobFailed('The crew was stopped before it was ready.', 'Run `agentcrew launch` to start it again.')
}
