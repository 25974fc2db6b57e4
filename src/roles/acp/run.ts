// Plays a role's run on an agent of the Agent Client Protocol. This process stays outside the sandbox.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { type Ending, runTurn, type Turn } from '../../agents/acp/client.ts'
import type { Log } from '../../agents/acp/events.ts'
import { AgentFailed, unusable } from '../../agents/acp/failures.ts'
import { profileOf } from '../../agents/acp/profiles.ts'
import { type Relay, startRelay } from '../../agents/acp/relay.ts'
import { Updates } from '../../agents/acp/updates.ts'
import { requireRole } from '../../engine/state/select.ts'
import { pathsAllowed } from '../../lanes/policy.ts'
import { packagePath } from '../../package.ts'
import { logFailure } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { Policy } from '../../sandbox/policy.ts'
import { endSandbox } from '../../sandbox/runtime.ts'
import type { RoleIdentity } from '../../system/identity.ts'
import { sendSignal } from '../../system/process.ts'
import { findRefusals, recordRunRefusals } from '../sandbox/refusals.ts'
import { scratchOf } from '../sandbox/scratch.ts'
import { HostAsks } from './hosts.ts'
import { refusalOf } from './permissions.ts'
import { startAcpAgent } from './start.ts'

const HANDSHAKE_MS = 60_000
const EXIT_MS = 1000

/** Without a `prompt` there is only the handshake, and no MCP server. The last event of the log says how it ended. */
export async function runAcpAgent(
  crew: Crew,
  who: RoleIdentity,
  prompt: string[] | undefined,
  write: Log,
  interrupted: AbortSignal,
): Promise<Ending> {
  const { root, setup } = crew
  const { agent, effort } = requireRole(setup, who.role)
  const profile = profileOf(setup, agent)
  const cwd = process.cwd()
  const recorder = refusalRecorder(crew, who)
  const updates = new Updates(profile, (event) => {
    write(event)
    recorder.log(event)
  })
  const hosts = new HostAsks(crew, who, updates.log)
  const relay = prompt && (await startRelay([process.execPath, packagePath('dist', 'mcp.js')], root, updates.log))
  const relays = relay ? [relay] : []
  const end = (ending: Ending): Ending => {
    updates.log({ type: 'end', ...ending })
    return ending
  }
  try {
    const { child, model, policy } = await startAcpAgent(crew, who, {
      cwd,
      ports: relays.map(({ port }) => port),
      mayReach: hosts.mayReach,
    })
    recorder.policy = policy
    const writable = policy ? [scratchOf(root, who), ...pathsAllowed(crew, 'write')] : null
    const turn: Turn = {
      profile,
      cwd,
      model,
      effort: effort ?? undefined,
      mcpServers: relays.map(({ server }) => server),
      prompt,
      refusalOf: (call) => refusalOf(crew, who, call, cwd, writable),
      handshakeDeadline: handshakeDeadline(hosts),
      interrupted,
    }
    const ending = end(withRelay(await runTurn(child, turn, updates), relay))
    await endAgent(child)
    return ending
  } catch (error) {
    if (!(error instanceof AgentFailed)) throw error
    return end({ failure: error.failure })
  } finally {
    relay?.close()
    await endSandbox()
  }
}

/** An agent that could not report has not failed its run. */
function withRelay(ending: Ending, relay: Relay | undefined): Ending {
  if (!relay || ending.failure || ending.interrupted || relay.state() === 'connected') return ending
  if (relay.state() === 'lost') return { interrupted: true }
  const message =
    'It did not connect to the MCP server `crew`, so it cannot report. Check that its settings allow that server.'
  return { failure: unusable(message).failure }
}

/** Time that is spent waiting for the user does not count. */
function handshakeDeadline(hosts: HostAsks): AbortSignal {
  const deadline = new AbortController()
  let left = HANDSHAKE_MS
  const timer = setInterval(() => {
    if (!hosts.isWaiting) left -= 1000
    if (left > 0) return
    clearInterval(timer)
    deadline.abort()
  }, 1000).unref()
  return deadline.signal
}

/** Records on the task what the output of the agent's commands shows to have been refused, once `policy` is set. */
function refusalRecorder(crew: Crew, who: RoleIdentity): { policy?: Policy; log: Log } {
  const commands = new Set<string>()
  return {
    log(event) {
      if (event.type === 'tool_call' && event.tool === 'Bash') commands.add(event.id)
      if (event.type !== 'tool_result' || !commands.delete(event.id) || !this.policy) return
      findRefusals(this.policy, event.output)
        .then((refused) => recordRunRefusals(crew, who, refused))
        .catch((error: unknown) => logFailure(crew.root, error))
    },
  }
}

/** An agent exits at the end of its input. */
async function endAgent(child: ChildProcess): Promise<void> {
  child.stdin?.end()
  if (child.exitCode === null && !child.signalCode)
    await Promise.race([once(child, 'exit'), delay(EXIT_MS, undefined, { ref: false })])
  sendSignal(-(child.pid as number), 'SIGKILL')
}
