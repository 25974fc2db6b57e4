// The parts of a report that a context packet has a key for. They are found by their headings, and none is required.
import type { Token, Tokens } from 'marked'
import { outerTokens } from '../../engine/tasks/markdown.ts'

const HEADINGS = {
  decisions: /^(key )?decisions?\b/i,
  blocking: /^(blocking|blockers?)\b/i,
  suggestions: /^suggestions?\b/i,
  files: /^files( changed)?$/i,
}

type Part = keyof typeof HEADINGS

export interface ReportParts extends Record<Part, string[]> {
  /** All text outside the other parts. */
  notes: string
}

export function partsOf(body: string): ReportParts {
  const parts: ReportParts = { decisions: [], blocking: [], suggestions: [], files: [], notes: '' }
  let part: Part | undefined
  for (const token of outerTokens(body)) {
    if (token.type === 'heading') {
      const words = token.text.replace(/[*_:]/g, '').trim()
      part = (Object.keys(HEADINGS) as Part[]).find((name) => HEADINGS[name].test(words))
    }
    if (!part) parts.notes += token.raw
    else if (token.type !== 'heading') parts[part].push(...listItemsIn(token))
  }
  return { ...parts, notes: parts.notes.trim() }
}

/** Returns the list items in `text`, or the whole text as one item if it has no list. */
export function listItemsOf(text: string): string[] {
  const items = outerTokens(text).flatMap((token) => (token.type === 'list' ? listItemsIn(token) : []))
  return items.length || !text ? items : [text]
}

function listItemsIn(token: Token): string[] {
  // Ticked items are acceptance rows that were met, not findings.
  const items = token.type === 'list' ? (token as Tokens.List).items.filter(({ checked }) => !checked) : undefined
  const texts = (items?.map(({ text }) => text) ?? [token.raw]).map((text) => text.trim())
  return texts.filter((text) => !/^(none|n\/a|-?)\.?$/i.test(text))
}
