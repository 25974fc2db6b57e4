// What each key of a ticket may hold.
import * as z from 'zod'
import { glob, isBlank, list, text, wholeNumber } from '../config/fields.ts'
import { splitList } from './front-matter.ts'

export const MAX_SCOPE_ITEMS = 100
export const MAX_GLOB_LENGTH = 300

const PRIORITY_WORDS = [
  ['critical', 'urgent', 'blocker', 'highest'],
  ['high', 'must'],
  ['medium', 'normal', 'should'],
  ['low', 'could', 'lowest'],
]

/** How people write that there is nothing. */
export function isNothing(value: unknown): boolean {
  return isBlank(value) || (typeof value === 'string' && /^\(?(none|null|n\/a|[-–—~])\)?$/i.test(value.trim()))
}

/** A list in which any item may itself be several, with commas between them. */
function listOf(item: z.ZodType<string>, split: (text: string) => string[]): z.ZodType<string[]> {
  const read = (value: unknown): unknown[] =>
    [value]
      .flat()
      .flatMap((entry) => (typeof entry === 'string' ? split(entry) : [entry]))
      .filter((entry) => !isNothing(entry))
  return z.preprocess(read, list(item))
}

export const words = listOf(text, (entry) => entry.split(/[\s,;]+/))

export const scope = listOf(
  glob
    .refine((value) => value.length <= MAX_GLOB_LENGTH, `is over the limit of ${MAX_GLOB_LENGTH} characters.`)
    .refine((value) => !/\\[\w*]/.test(value), 'has "\\" between folders. Write "/".'),
  (entry) => entry.split('\n').flatMap((line) => splitList(line) ?? [line]),
).refine((globs) => globs.length <= MAX_SCOPE_ITEMS, `is over the limit of ${MAX_SCOPE_ITEMS} items. Name folders.`)

export const priority = z.preprocess(
  (value) => {
    const word = String(value).trim().toLowerCase()
    const level = PRIORITY_WORDS.findIndex((synonyms) => synonyms.includes(word))
    return level < 0 ? word.replace(/^p(?=\d$)/, '') : level
  },
  z
    .custom<number>(() => true)
    .transform((value, context) => {
      const level = wholeNumber(0, 1_000_000).safeParse(value).data
      if (level === undefined) context.addIssue('must be a whole number, P0 to P3, or critical, high, medium or low.')
      return level ?? 0
    }),
)
