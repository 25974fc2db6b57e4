// Keys that are not ours are ignored. These are the ones whose author may not expect that.
import { isRecord } from '../config/fields.ts'
import type { Problem } from '../config/problems.ts'
import { nearest } from '../config/suggest.ts'
import { KEYS, NEEDS_KEYS } from './front-matter.ts'
import type { Draft } from './ticket-file.ts'
import { words } from './values.ts'

const SOUNDS_LIKE_NEEDS = /^(dep(s|end(?!ents|ants).*)?|requires?|prereq.*|(run)?after|blockers?|wait(s|ing)?(for|on))$/

/** A key that looks like `needs` is a problem if it names a ticket, and a remark if it names anything else. */
export function nearMisses(draft: Draft, isId: (word: string) => boolean): { problems: Problem[]; remarks: Problem[] } {
  const problems: Problem[] = []
  const remarks: Problem[] = []
  for (const [key, value] of draft.others) {
    const guess = guessAt(key)
    const inner = isRecord(value) ? Object.entries(value) : []
    const nested = inner.find(([name, entry]) => NEEDS_KEYS.includes(guessAt(name) ?? '') && wordsIn(entry).some(isId))
    if (nested)
      problems.push(
        draft.at(key, `has "${nested[0]}" under it, where it is not read. Write it as "needs", unindented.`),
      )
    else if (guess && wordsIn(value).length) {
      const dropsNeed = NEEDS_KEYS.includes(guess) && wordsIn(value).some(isId)
      ;(dropsNeed ? problems : remarks).push(draft.at(key, `is not a key that is read. Did you mean "${guess}"?`))
    }
  }
  return { problems, remarks }
}

function guessAt(key: string): string | undefined {
  return nearest(key, KEYS) ?? (SOUNDS_LIKE_NEEDS.test(key.toLowerCase().replace(/[-_ ]/g, '')) ? 'needs' : undefined)
}

/** The words of a value, whatever its shape. */
export function wordsIn(value: unknown): string[] {
  const found = words.safeParse(JSON.stringify(value).replace(/["[\]{}:]/g, ' ')).data ?? []
  return found.filter((word) => !/^(true|false|yes|no)$/i.test(word))
}
