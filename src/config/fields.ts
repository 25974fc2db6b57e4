// Schemas for the values in a config or a flow. Each accepts the common spellings, and has an error message that
// follows the key's name: "devserver.port must be …".

import * as z from 'zod'
import { truncate } from '../system/truncate.ts'
import { suggest } from './suggest.ts'
import { type Format, VERSIONS } from './versions.ts'

export const NAME_PATTERN = /^[a-z0-9][a-z0-9_-]{0,39}$/
export const NAME_RULE = 'up to 40 lower-case letters, digits, "-" and "_", starting with a letter or digit'

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === 'string' && value.trim() === '')
}

function quote(value: unknown): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map'
  return JSON.stringify(truncate(String(value), 60))
}

function expected(what: string, advice = ''): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) =>
      isBlank(input) ? `is missing. It must be ${what}.` : `must be ${what}, not ${quote(input)}.${advice}`,
  }
}

/** Returns a function that applies `change` to text, and leaves any other value for the schema to refuse. */
export function ifText(change: (typed: string) => unknown): (value: unknown) => unknown {
  return (value) => (typeof value === 'string' ? change(value) : value)
}

export const text = z
  .string(expected('text', ' If it is meant as text, put it in quotes.'))
  .trim()
  .refine((value) => !value.includes('\0'), 'must not hold a NUL character.')

export const command = z
  .string(expected('a shell command', ' Put the command in quotes, or leave the value empty to have none.'))
  .pipe(text)

export function matching(pattern: RegExp, what: string): z.ZodString {
  return z.string(expected(what)).trim().regex(pattern, expected(what))
}

export const name = matching(NAME_PATTERN, `a name of ${NAME_RULE}`)
export const variableName = matching(/^[A-Za-z_][A-Za-z0-9_]*$/, 'the name of an environment variable')

export function parseBoolean(value: unknown): unknown {
  if (typeof value !== 'string') return value
  if (/^(true|yes|y|on|1)$/i.test(value.trim())) return true
  return /^(false|no|n|off|0)$/i.test(value.trim()) ? false : value
}

export const flag = z.preprocess(parseBoolean, z.boolean(expected('true or false')))

/** `1,200` and `1.200` stay text, and are refused: each is a different number in different countries. */
function numeric(pattern: RegExp, what: string, schema: (rule: ReturnType<typeof expected>) => z.ZodNumber) {
  const read = ifText((typed) => (pattern.test(typed.trim()) ? Number(typed.replace(/[_$]/g, '')) : typed))
  return z.preprocess(read, schema(expected(what)))
}

export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const what = `a whole number from ${min} to ${max}`
  return numeric(/^\+?\d+(_\d+)*(\.0{1,2})?$/, what, (rule) => z.int(rule).min(min, rule).max(max, rule))
}

/** `rejectNewerFormat` has already rejected newer versions. */
export function formatVersion(format: Format): z.ZodType<number> {
  const known = Array.from({ length: VERSIONS[format] }, (_, index) => index + 1)
  const read = (value: unknown): unknown => known.find((version) => version === Number(value)) ?? value
  return z
    .preprocess(read, z.literal(known, expected(known.join(' or '))))
    .default(1)
    .describe('The version of this format.')
}

/** A timeout, of a day at most. */
export const seconds = wholeNumber(1, 86_400)

const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 }
const DURATION = /^([1-9]\d{0,4}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)$/

/** A bare number could be any unit. */
export const duration = z.preprocess(
  ifText(asKeyword),
  matching(DURATION, 'a time with its unit, such as 30m, 2h or 1d'),
)

export function durationToSeconds(time: string): number {
  const [, count, unit = ''] = DURATION.exec(time) ?? []
  return Number(count) * UNIT_SECONDS[unit[0] as keyof typeof UNIT_SECONDS]
}

export const dollars = numeric(/^[+$]?\d*\.?\d+$/, 'an amount from 0.01 to 1000000, such as 2.50', (rule) =>
  z.number(rule).min(0.01, rule).max(1_000_000, rule),
)

/** No keyword has a capital, a full-width letter or a final period, so normalizing these is unambiguous. */
export function asKeyword(typed: string): string {
  return typed
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/(?<=\w)\.$/, '')
}

/** One of `values`, ignoring case. `refused` gives the reason for each well-known value that is not allowed. */
export function choice<const T extends string>(
  values: readonly T[],
  refused: Record<string, string> = {},
): z.ZodType<T> {
  const read = ifText((typed) => values.find((known) => known.toLowerCase() === asKeyword(typed)) ?? typed)
  const error = ({ input }: { input?: unknown }): string => {
    const word = String(input)
    return Object.hasOwn(refused, word)
      ? `is ${quote(input)}, which ${refused[word]}`
      : `cannot be ${quote(input)}. ${suggest(word, values)}`
  }
  return z.preprocess(read, z.enum(values, { error }))
}

/** A list, in which a single item needs no brackets. */
export function list<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  const read = (value: unknown): unknown => (Array.isArray(value) ? value.filter((entry) => !isBlank(entry)) : [value])
  return z.preprocess(read, z.array(item)).meta({ shorthand: 'string' })
}

/** A map with keys of the user's choosing. */
export function mapOf<T>(key: z.ZodString, value: z.ZodType<T>): z.ZodType<Record<string, T>> {
  const error: z.core.$ZodErrorMap = (issue) =>
    issue.code === 'invalid_key' ? issue.issues[0]?.message : expected('a map').error(issue)
  return z.record(key, value, { error })
}

interface SectionOptions {
  /** Turns a short form of the section into its map. */
  expand?: (value: unknown) => unknown
  what?: string
}

/** A map with fixed keys. An empty value is the same as an absent key. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
  { expand = (value) => value, what = 'a map of keys and values' }: SectionOptions = {},
): z.ZodType<z.output<z.ZodObject<Shape>>, unknown> {
  const keys = Object.keys(shape)
  const read = (written: unknown, context: z.RefinementCtx): unknown => {
    const value = expand(written)
    if (!isRecord(value)) return value
    const unknown = Object.keys(value).filter((key) => !keys.includes(key))
    for (const key of unknown) {
      const message = `is an unknown key. ${suggest(key, keys)}`
      // Unlike other issues, this kind lets zod go on to check the known keys.
      context.addIssue({ code: 'unrecognized_keys', keys: [key], path: [key], message, input: value, continue: true })
    }
    return Object.fromEntries(Object.entries(value).filter(([key, entry]) => keys.includes(key) && !isBlank(entry)))
  }
  return z.preprocess(read, z.object(shape, expected(what)))
}

export const glob = z.preprocess(
  // `./src` and `src/` are how people write a folder, and neither would match a file in it.
  ifText((typed) => typed.replace(/^(!?)\.\//, '$1').replace(/\/$/, '/**')),
  text.refine(
    (value) => !/^!?[/~]|(^!?|\/)\.\.(\/|$)/.test(value),
    expected("a glob from the repository's root, such as src/**"),
  ),
)

export const folder = z.preprocess(
  ifText((typed) => typed.trim().replace(/^\.\/|\/+$/g, '')),
  text.refine(
    (value) => !/^[/~]|^$|(^|\/)\.\.?(\/|$)/.test(value),
    expected('a folder in the repository, such as docs/tickets'),
  ),
)
