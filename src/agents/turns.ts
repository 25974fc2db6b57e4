// A conversation as a list of turns, in the same form for every agent.

/**
 * What a line of a transcript adds. `text` is what the model has written, and `call` is a tool call in a few words.
 * A turn whose request failed, or whose process was killed, has no `end`: it goes on with the next prompt.
 */
export type Entry = { at: number } & (
  | { type: 'prompt' | 'text' | 'call'; text: string }
  | { type: 'end'; isInterrupted: boolean }
)

export interface Turn {
  entries: Entry[]
  isOver: boolean
}

/** The start of the mail that follows a crash or a failed request. */
export const RESUME_MAIL_PREFIX = 'Your last turn was cut short.'

export function turnsIn(entries: Entry[]): Turn[] {
  const turns: Turn[] = []
  for (const entry of entries) {
    const last = turns.at(-1)
    if (last && entry.type === 'prompt') {
      const resumes = entry.text.includes(RESUME_MAIL_PREFIX)
      // Codex records an interruption when its terminal is killed.
      if (resumes && isInterrupted(last)) Object.assign(last, { entries: last.entries.slice(0, -1), isOver: false })
      // Codex keeps one turn going for a prompt that came while the model wrote its final answer.
      if (!resumes && last.entries.at(-1)?.type === 'text') last.isOver = true
    }
    if (last && !last.isOver) {
      last.entries.push(entry)
      last.isOver = entry.type === 'end'
    } else if (entry.type === 'prompt') turns.push({ entries: [entry], isOver: false })
  }
  return turns
}

export function isInterrupted({ entries }: Turn): boolean {
  const last = entries.at(-1)
  return last?.type === 'end' && last.isInterrupted
}
