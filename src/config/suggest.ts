import { distance } from 'fastest-levenshtein'

/** The item of `known` that `typed` is most likely a typo of. */
export function closestMatch(typed: string, known: readonly string[]): string | undefined {
  const plain = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '')
  const word = plain(typed)
  const isTypo = (other: string): boolean =>
    distance(word, other) <= Math.max(1, Math.floor(other.length / 3)) ||
    [...word].sort().join() === [...other].sort().join()
  return known
    .filter((candidate) => isTypo(plain(candidate)))
    .sort((a, b) => distance(word, plain(a)) - distance(word, plain(b)))[0]
}

/** A sentence that suggests the closest match for `typed`, or lists the valid values. */
export function suggest(typed: string, known: readonly string[]): string {
  const guess = closestMatch(typed, known)
  return guess ? `Did you mean "${guess}"?` : `Use one of: ${known.join(', ')}.`
}

/** Completes a message about a key whose value is not among `known`. */
export function describeUnknownValue(what: string, typed: string, known: readonly string[]): string {
  return `names the unknown ${what} "${typed}". ${suggest(typed, known)}`
}
