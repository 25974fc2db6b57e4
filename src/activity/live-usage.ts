// Usage is journalled when a turn or a process ends. Until then it is only in the agent's transcript or log.
import { agentOf } from '../agents/agent.ts'
import { headlessAgent } from '../agents/headless.ts'
import type { RoleFact } from '../engine/state/events.ts'
import { applyToRole } from '../engine/state/member.ts'
import { memberOf } from '../engine/state/select.ts'
import { tokensOf } from '../engine/state/spend.ts'
import type { Spend, State } from '../engine/state/state.ts'
import { cloneState, withoutArchive } from '../engine/state/task-archive.ts'
import { inboxPath } from '../inbox/paths.ts'
import { createEventReader } from '../inbox/run-log.ts'
import { type Crew, clockNow } from '../runtime/crew.ts'
import { readLaunch } from '../runtime/launch-record.ts'

type Charge = Omit<RoleFact & { type: 'usage.recorded' }, 'type' | 'day'>
type World = Pick<Crew, 'root' | 'state' | 'setup'>

const liveStates = new WeakSet<State>()

export function costLogOf(root: string, role: string): string {
  return inboxPath(root, 'mail', role, 'cost.log')
}

/** What the role's pane has used since the last count, with the new read position. */
export function uncountedUsage(root: string, state: State, role: string): Charge | undefined {
  const member = memberOf(state, role)
  const { conversation, meter, account } = member
  const read = conversation && agentOf(member).readUsage(meter, conversation.transcript, costLogOf(root, role))
  return read && hasSpend(read.spend) ? { role, task: account, ...read } : undefined
}

/** The crew as it would be if all usage so far were journalled. It is for showing, never for a decision. */
export function withLiveUsage({ root, state, setup }: World): World {
  if (liveStates.has(state)) return { root, state, setup }
  const ofPanes = Object.keys(state.roles).flatMap((role) => uncountedUsage(root, state, role) ?? [])
  const charges = [...ofPanes, ...headlessUsage({ root, state, setup })]
  if (!charges.length) return { root, state, setup }
  const live = cloneState(state)
  const { now, day } = clockNow()
  for (const charge of charges) {
    // Looking up an archived task would load all of them.
    const task = charge.task && charge.task in withoutArchive(live).tasks ? charge.task : null
    applyToRole(live, { type: 'usage.recorded', ...charge, task, day }, now)
  }
  liveStates.add(live)
  return { root, state: live, setup }
}

function headlessUsage({ root, state, setup }: World): Charge[] {
  return Object.entries(state.headless).flatMap(([run, { task, role, agent, number }]) => {
    const events = createEventReader(root, { task, run, number })()
    const { spend } = headlessAgent(agent).read(events, { ...readLaunch(root)?.env, ...setup.roles[role]?.env })
    return hasSpend(spend) ? { role, task, spend } : []
  })
}

function hasSpend(spend: Spend): boolean {
  return tokensOf(spend) > 0 || spend.usd > 0
}
