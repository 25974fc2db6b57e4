import { basename } from 'node:path'
import type { Agent } from '../agent.ts'
import { callsInRollout } from './calls.ts'
import { entriesInRollout } from './entries.ts'
import { LOGIN } from './errors.ts'
import { deliveryChecker, readSpend } from './rollout.ts'

export const codex: Agent = {
  nestingVariables: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*|PERMISSION_PROFILE|MANAGED_(BY_\w+|PACKAGE_ROOT))$/,
  keepsOneToolServer: false,
  loginHint: (role) => `${LOGIN}, then \`agentcrew restart ${role}\`.`,
  invocationOf: async (start) => (await import('./invocation.ts')).paneInvocation(start),
  hasOwnSandbox: true,
  startupSettingsOf: ({ sandbox, requiredEnv, delivery }) => [
    sandbox?.hosts,
    sandbox?.services,
    sandbox?.sockets,
    requiredEnv,
    delivery.lanes,
  ],
  // Codex does not ask when its sandbox is set explicitly. The project's Codex settings still need the user's trust.
  isTrusted: () => true,
  activityOf: () => undefined,
  deliveryChecker,
  entriesIn: entriesInRollout,
  readCalls: callsInRollout,
  readUsage(meter, transcript) {
    const key = basename(transcript)
    const { spend, offset } = readSpend(transcript, meter.transcripts[key]?.offset)
    return { spend, meter: { ...meter, transcripts: { [key]: { offset, message: null, output: 0 } } } }
  },
}
