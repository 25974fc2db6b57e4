// The hooks that fire at every turn. Claude Code calls them here, which spares the start of a process on the way of
// each hand-off. They are not listed, so the model neither sees them nor can call them.
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises'
import * as z from 'zod'
import { isTyped } from '../agents/hook-io.ts'
import { logFailure } from '../crew/background.ts'
import { onPrompt, onStop, onTurn } from '../crew/roles/signals.ts'
import { labelOf } from '../inbox/mailbox.ts'
import { ownIdentity } from '../system/identity.ts'
import { type Tool, tool } from './tool.ts'

/** For the user, who sees only that a notification has come. */
function describeMail(names: string[]): string {
  const labels = names.map(labelOf).map(({ kind, subject }) => `${kind} ${subject}`.trim())
  return `Crew mail: ${[...new Set(labels)].join(', ')}`
}

export const hookTools: Tool[] = [
  tool('on_prompt', 'UserPromptSubmit', { prompt: z.string() }, (crew, _role, { prompt }) => {
    const [who, at] = [ownIdentity(), Date.now()]
    const received = onPrompt(who, prompt)
    // The model's request waits for this answer, and need not wait for the journal. No later call can come between.
    nextTurnOfLoop()
      .then(() => onTurn(crew, who, isTyped(prompt), at))
      .catch((error: unknown) => logFailure(who.root, error))
    return JSON.stringify(received.length ? { systemMessage: describeMail(received) } : {})
  }),
  // A hook's fields come as text.
  tool('on_stop', 'Stop', { background: z.string() }, async (crew, _role, { background }) => {
    await onStop(crew, ownIdentity(), ['', '[]'].includes(background))
    return '{}'
  }),
]
