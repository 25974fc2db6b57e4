// How a role's processes are, as far as that can be told without asking tmux.
import { activityOf, wasInterrupted } from '../../agents/claude/user-settings.ts'
import { dialogsOf, lookUp, memberOf, shouldRun } from '../../engine/select.ts'
import type { Setup } from '../../engine/setup.ts'
import type { Member, State } from '../../engine/state.ts'
import { holderOf } from '../../inbox/presence.ts'
import { isAlive } from '../../system/process.ts'
import type { Crew } from '../crew.ts'

const TOOLS_START_MS = 60_000

export function isWanted(state: State, setup: Setup, name: string): boolean {
  const role = lookUp(setup.roles, name)
  return role !== undefined && shouldRun(state, role)
}

/** Claude Code does not start an MCP server again, and without it a role cannot report. */
export function hasLostTools(root: string, name: string, { pane, process, since }: Member): boolean {
  if (!process) return false
  const tools = holderOf(root, `tools-${name}`)
  return tools?.owner === pane?.pid ? !isAlive(tools) : Date.now() - since > TOOLS_START_MS
}

/** In a turn that will end without the user's help. */
export function isWorking(state: State, name: string): boolean {
  const member = memberOf(state, name)
  const waits = dialogsOf(state, name).length > 0 || activityOf(member)?.status === 'waiting'
  return member.status === 'busy' && !waits && !wasInterrupted(member, 1000)
}

/** The roles that are not simply up and wanted, or down and unwanted. */
export function unsettledRoles({ root, state, setup }: Crew): string[] {
  return [...new Set([...Object.keys(setup.roles), ...Object.keys(state.roles)])].filter((name) => {
    const member = memberOf(state, name)
    if (!isWanted(state, setup, name)) return member.status !== 'off' && member.status !== 'crashed'
    return !isAlive(member.process) || hasLostTools(root, name, member)
  })
}
