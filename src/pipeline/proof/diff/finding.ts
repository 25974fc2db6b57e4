import type { FindingKind, ProofFinding } from '../../../engine/state/proof.ts'
import { digest } from '../../../system/digest.ts'
import type { TestResult } from '../../../test-runners/runner.ts'

const MAX = { names: 4, nameCharacters: 100, lineCharacters: 100, paths: 20, findingsOfKind: 5 }

/** `subject` tells this finding from another of its kind at the same paths. */
export function findingOf(kind: FindingKind, paths: string[], text: string, subject: string[] = []): ProofFinding {
  const id = `${kind}-${digest(JSON.stringify([paths, subject])).slice(0, 6)}`
  return { id, kind, paths: paths.slice(0, MAX.paths), text }
}

/** Such as `a, b, c, d and 3 more`. */
export function listNames(names: string[]): string {
  const shown = names.slice(0, MAX.names).join(', ')
  return names.length > MAX.names ? `${shown} and ${names.length - MAX.names} more` : shown
}

export function quotedLine(line: string): string {
  return `\`${line.trim().slice(0, MAX.lineCharacters)}\``
}

function quotedNames(tests: TestResult[]): string {
  return listNames(tests.map(({ name }) => `"${name.replace(/\s+/g, ' ').slice(-MAX.nameCharacters)}"`))
}

/** One finding for each file that has some of `tests`, or one for all if there are many files. */
export function findingsByFile(
  kind: FindingKind,
  tests: TestResult[],
  otherPaths: string[],
  sentence: (tests: TestResult[]) => string,
): ProofFinding[] {
  const byFile = [...groupBy(tests, ({ file }) => file).values()]
  const isMerged = byFile.length > MAX.findingsOfKind
  return (isMerged ? [tests] : byFile).map((group) => {
    const known = [...new Set(group.flatMap(({ file }) => file ?? []))]
    const text = `${sentence(group)}${known.length ? ` in ${listNames(known)}` : ''}: ${quotedNames(group)}.`
    // The files that the change has edited come first, since the list is cut.
    const edited = otherPaths.filter((path) => isMerged || known.includes(path))
    const paths = known.length ? [...new Set([...edited, ...known])] : otherPaths
    const ids = group.map(({ id }) => id)
    return findingOf(kind, paths, text, ids)
  })
}

export function groupBy<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>()
  for (const item of items) {
    const group = groups.get(keyOf(item))
    if (group) group.push(item)
    else groups.set(keyOf(item), [item])
  }
  return groups
}

/** Each finding needs a reason and goes into the commit, so of a kind with many, the rest become one. */
export function capFindings(findings: ProofFinding[]): ProofFinding[] {
  const distinct = [...new Map(findings.map((finding) => [finding.id, finding])).values()]
  return [...groupBy(distinct, ({ kind }) => kind)].flatMap(([kind, all]) => {
    const rest = all.slice(MAX.findingsOfKind)
    if (rest.length < 2) return all
    const paths = [...new Set(rest.flatMap((finding) => finding.paths))]
    const text = `There are ${rest.length} more of this kind, in ${listNames(paths)}.`
    return [
      ...all.slice(0, MAX.findingsOfKind),
      findingOf(
        kind,
        paths,
        text,
        rest.map(({ id }) => id),
      ),
    ]
  })
}
