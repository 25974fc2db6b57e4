// The interface for running an agent in a pane. It hides the differences between Claude Code and Codex.

import { isPaneAgent, type PaneAgentName, type Role, type Setup } from '../engine/setup/setup.ts'
import type { Member, UsageCursor } from '../engine/state/member.ts'
import type { Spend } from '../engine/state/state.ts'
import type { AgentStart, GeneratedInputs } from './agent-start.ts'
import type { Call } from './calls.ts'
import { claude } from './claude/agent.ts'
import { codex } from './codex/agent.ts'
import type { Entry } from './turns.ts'

export interface RoleStart extends AgentStart {
  /** The path of the agent. */
  program: string
  /** The conversation to resume. It always belongs to this agent. */
  conversation: Member['conversation']
  /** The lanes that the role may be sent to: their common path prefix, and the configured lane folders. */
  lanes?: { prefix: string; folders: string[] }
  /** The log file for cost readings. */
  costLog: string
  /** The command to run when the role's process dies, so that the crew handles the death. */
  onDeath: string[]
}

export interface Invocation extends GeneratedInputs {
  argv: string[]
}

/** Whether a text has reached the conversation (`heard`) or only the agent's queue, which is lost on exit. */
export type DeliveryState = 'heard' | 'queued' | undefined

export interface Activity {
  /** `waiting` means that a dialog is open. */
  status: 'idle' | 'busy' | 'waiting'
  /** The kind of the open dialog. */
  waitingFor?: string
  statusUpdatedAt: number
}

export type UsageReading = { spend: Spend; meter: UsageCursor }

export interface Agent {
  /** Variables that the agent sets for its children. A role that inherited them would think it was nested. */
  nestingVariables: RegExp
  /** Whether one MCP server lasts as long as the process. If not, a server's exit does not mean a failure. */
  keepsOneToolServer: boolean
  /** Whether commands run in the agent's own sandbox, which receives the crew's policy at startup. */
  hasOwnSandbox?: boolean
  /** Instructions that tell the user how to log the role in. */
  loginHint(role: string): string
  invocationOf(start: RoleStart): Promise<Invocation>
  /** The settings that a process reads only at startup, apart from those of its role. */
  startupSettingsOf(setup: Setup, role: Role): unknown
  /** Whether the agent starts in the checkout without a folder trust dialog. */
  isTrusted(root: string, env: NodeJS.ProcessEnv): boolean
  /** The agent's self-reported status, for agents that change state without firing a hook. */
  activityOf(member: Member): Activity | undefined
  deliveryChecker(transcript: string): (text: string) => DeliveryState
  /** What one line of a transcript adds to the conversation. */
  entriesIn(line: string): Entry[]
  /** The tool calls that were made in the conversation for one run. */
  readCalls(transcript: string, run: string): Call[]
  /** Returns the conversation's usage since it was last counted. */
  readUsage(meter: UsageCursor, transcript: string, costLog: string): UsageReading
}

export const agents: Record<PaneAgentName, Agent> = { claude, codex }

/** The config gives no other agent a pane. */
export function paneAgentOf({ agent }: Role): Agent {
  if (!isPaneAgent(agent)) throw new Error(`${agent} cannot run in a pane.`)
  return agents[agent]
}

/** Returns the agent that owns the role's conversation, even if the config has since named another. */
export function agentOf({ conversation }: Member): Agent {
  return agents[conversation?.agent ?? 'claude']
}

export function activityOf(member: Member): Activity | undefined {
  return agentOf(member).activityOf(member)
}

/** Whether the journal shows the role as busy although the agent has been idle for at least `ms`. */
export function wasInterrupted(member: Member, ms: number): boolean {
  const activity = member.status === 'busy' ? activityOf(member) : undefined
  return activity?.status === 'idle' && Date.now() - Math.max(activity.statusUpdatedAt, member.since) >= ms
}

/** A subagent's permission dialog can be open while the role is idle. Other dialogs then are the user's menus. */
export function isAskingPermission(member: Member): boolean {
  const activity = activityOf(member)
  return activity?.status === 'waiting' && activity.waitingFor === 'permission prompt'
}

export function deliveryCheckerOf(member: Member): (text: string) => DeliveryState {
  return member.conversation ? agentOf(member).deliveryChecker(member.conversation.transcript) : () => undefined
}

export function isNestingVariable(name: string): boolean {
  return Object.values(agents).some(({ nestingVariables: nesting }) => nesting.test(name))
}
