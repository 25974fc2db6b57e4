// The hooks that tell when a conversation or a turn begins and ends.
import { agentPid, answerHook, type HookInput, isTyped } from '../agents/hook-io.ts'
import type { Crew } from '../crew/crew.ts'
import { briefingFor } from '../crew/roles/briefing.ts'
import { onFailure, onPrompt, onSessionStart, onStop } from '../crew/roles/signals.ts'
import { labelOf, Mailbox } from '../inbox/mailbox.ts'
import { type Identity, SESSION_VARIABLE } from '../system/identity.ts'
import { identify } from '../system/process.ts'
import { runHook } from './run-hook.ts'

async function begin(crew: Crew, who: Identity, input: HookInput): Promise<string | undefined> {
  const agent = identify(agentPid())
  if (!agent) return undefined
  const { source = 'startup', session_id: id, transcript_path: transcript } = input
  const ready = { source, process: agent, conversation: { id, transcript } }
  await onSessionStart(crew, who, process.env[SESSION_VARIABLE] ?? '', ready)
  return briefingFor(crew, who.role)
}

/** For the user, who sees only that a notification has come. */
function describeMail(names: string[]): string {
  const labels = names.map(labelOf).map(({ kind, subject }) => `${kind} ${subject}`.trim())
  return `Crew mail: ${[...new Set(labels)].join(', ')}`
}

await runHook(async (crew, who, input) => {
  const watchPaths = [new Mailbox(who.root, who.role).bell]
  const { prompt = '' } = input
  switch (input.hook_event_name) {
    case 'SessionStart':
      return answerHook(input, { additionalContext: await begin(crew, who, input), watchPaths })
    case 'CwdChanged':
      return answerHook(input, { watchPaths })
    case 'UserPromptSubmit': {
      const received = await onPrompt(crew, who, prompt, isTyped(prompt))
      return received.length ? answerHook(input, {}, { systemMessage: describeMail(received) }) : undefined
    }
    case 'Stop':
      return onStop(crew, who, !input.background_tasks?.length)
    case 'StopFailure':
      return onFailure(crew, who, input.error ?? 'unknown', input.last_assistant_message ?? '')
  }
})
