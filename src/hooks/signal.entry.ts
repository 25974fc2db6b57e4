// The hooks for the start of a conversation and for a failed turn. The per-turn hooks are in mcp/hook-tools.ts.
import { failureOf } from '../agents/claude/hook-details.ts'
import { canResume } from '../agents/claude/transcript.ts'
import { agentPid, answerHook, type HookInput } from '../agents/hook-io.ts'
import type { Member } from '../engine/state/member.ts'
import { memberOf } from '../engine/state/select.ts'
import { Mailbox } from '../inbox/mailbox.ts'
import { onFailure, onSessionStart } from '../roles/panes/signals.ts'
import { briefingFor } from '../roles/prompt/briefing.ts'
import { greetingFor } from '../roles/prompt/greeting.ts'
import type { Crew } from '../runtime/crew.ts'
import type { RoleIdentity } from '../system/identity.ts'
import { identifyProcess } from '../system/process.ts'
import { runHook } from './run-hook.ts'

/** A conversation resumed in another folder keeps its first transcript file, though Claude Code reports a new one. */
function transcriptOf({ session_id: id, transcript_path: named }: HookInput, { conversation }: Member): string {
  return conversation?.id === id && canResume(conversation.transcript) ? conversation.transcript : named
}

async function begin(crew: Crew, who: RoleIdentity, input: HookInput): Promise<string | undefined> {
  const agent = identifyProcess(agentPid())
  if (!agent) return undefined
  const { source = 'startup', session_id: id } = input
  const transcript = transcriptOf(input, memberOf(crew.state, who.role))
  const ready = { source, process: agent, conversation: { id, transcript } }
  await onSessionStart(crew, who, ready)
  return briefingFor(crew, who.role)
}

void runHook(async (crew, who, input) => {
  const watchPaths = [new Mailbox(who.root, who.role).wakeFile]
  switch (input.hook_event_name) {
    case 'SessionStart': {
      const briefing = await begin(crew, who, input)
      return answerHook(input, { additionalContext: briefing, watchPaths }, greetingFor(crew, who.role)?.text)
    }
    case 'CwdChanged':
      return answerHook(input, { watchPaths })
    case 'StopFailure':
      return onFailure(crew, who, await failureOf(input, transcriptOf(input, memberOf(crew.state, who.role))))
  }
})
