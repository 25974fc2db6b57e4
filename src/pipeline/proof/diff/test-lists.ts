// Compares the tests that ran on the base with those that ran on the change.

import type { ProofFinding, TestCounts } from '../../../engine/state/proof.ts'
import { pluralize } from '../../../system/format.ts'
import type { TestResult } from '../../../test-runners/runner.ts'
import { findingOf, findingsByFile, groupBy, listNames } from './finding.ts'

export interface ListDifference {
  added: TestResult[]
  removed: TestResult[]
  skipped: TestResult[]
}

export function countTests(tests: TestResult[] | undefined): TestCounts | null {
  const count = (status: TestResult['status']): number => tests?.filter((test) => test.status === status).length ?? 0
  return tests ? { passed: count('passed'), failed: count('failed'), skipped: count('skipped') } : null
}

/** The id of the test that a Go subtest or a pytest parameter belongs to, or else the test's own. */
function parentOf({ id, name, file = '' }: TestResult): string {
  const start = file.endsWith('.go') ? name.indexOf('/') : file.endsWith('.py') ? name.indexOf('[') : -1
  return start < 0 ? id : id.replace(name.slice(start), '')
}

/** `touched` are the paths of the changed tests and check settings. */
export function compareLists(before: TestResult[], after: TestResult[], touched: string[]): ListDifference {
  const old = before.filter(({ isLoadFailure }) => !isLoadFailure)
  const now = after.filter(({ isLoadFailure }) => !isLoadFailure)
  const [oldById, newIds] = [new Map(old.map((test) => [test.id, test])), new Set(now.map(({ id }) => id))]
  const added = new Set(now.filter(({ id }) => !oldById.has(id)))
  const isTouched = new Set(touched)
  const isUntouched = ({ file }: TestResult): boolean => (file ? !isTouched.has(file) : !touched.length)
  const [byName, byFile] = [groupBy([...added], ({ name }) => name), groupBy([...added], ({ file }) => file)]
  const takeFrom = (candidates: TestResult[] = []): TestResult | undefined => {
    while (candidates.length) {
      const test = candidates.pop() as TestResult
      if (added.delete(test)) return test
    }
    return undefined
  }
  const removed: TestResult[] = []
  const byParent = groupBy([...added], parentOf)
  for (const test of old.filter(({ id }) => !newIds.has(id))) {
    // A test that gains subtests or parameters is listed as those.
    const parts = byParent.get(test.id) ?? []
    for (const part of parts) added.delete(part)
    if (parts.length) continue
    // A test has moved if its name turns up in another file. In an untouched file, names may hold a date or a random value.
    const successor =
      takeFrom(byName.get(test.name)) ?? (isUntouched(test) ? takeFrom(byFile.get(test.file)) : undefined)
    if (successor) oldById.set(successor.id, test)
    else if (test.status !== 'skipped') removed.push(test)
  }
  // A runner may stop at a failure, so a failing base need not list the tests of a file that is as it was.
  const isPartial = before.some(({ status }) => status === 'failed')
  const isComparable = (test: TestResult): boolean => !(isPartial && test.file && isUntouched(test) && added.has(test))
  const skipped = now.filter(({ id, status }) => status === 'skipped' && oldById.get(id)?.status !== 'skipped')
  return { added: [...added].filter(isComparable), removed, skipped: skipped.filter(isComparable) }
}

/** The new tests that pass on the base's code. `onBase` are the results of that trial. */
export function findTestsPassingOnBase(
  { before, after, onBase }: Record<'before' | 'after' | 'onBase', TestResult[]>,
  touched: string[],
): TestResult[] {
  // The tests behind a failure to load are missing from the list, and would seem new.
  if (before.some(({ isLoadFailure }) => isLoadFailure)) return []
  const passed = new Set(onBase.flatMap(({ id, status }) => (status === 'passed' ? id : [])))
  // A table of cases notices the change if any of its rows does.
  const noticing = new Set(onBase.filter(({ status }) => status === 'failed').map(parentOf))
  return compareLists(before, after, touched).added.filter(
    (test) => passed.has(test.id) && !noticing.has(parentOf(test)),
  )
}

/** `failing` are the base's tests that fail on the new code. `edited` are the paths of the changed tests. */
export function findingsOfOldTests(failing: TestResult[], edited: string[], touched: string[]): ProofFinding[] {
  const isBroken = ({ isLoadFailure }: TestResult): boolean => Boolean(isLoadFailure)
  const files = failing.filter(isBroken).flatMap(({ file }) => file ?? (edited.length ? edited : touched))
  const paths = [...new Set(files)]
  const text = `Without the edits to ${listNames(paths)}, the tests do not compile or load.`
  return [
    ...(paths.length ? [findingOf('test-weakened', paths, text, ['load'])] : []),
    ...findingsByFile(
      'test-weakened',
      failing.filter((test) => !paths.length || !isBroken(test)),
      touched,
      (some) => `The new code fails the base's version of ${pluralize(some.length, 'test')}`,
    ),
  ]
}

/** `failing` are the ids of the base's tests that fail on the new code. */
export function findingsInLists(
  { added, removed, skipped }: ListDifference,
  failing: Set<string>,
  touched: string[],
): ProofFinding[] {
  const sentence =
    (what: string) =>
    (tests: TestResult[]): string => {
      const broken = tests.filter(({ id }) => failing.has(id)).length
      const failure =
        tests.length === 1 ? ' that would fail on the new code' : `, ${broken} of which would fail on the new code,`
      return `${what} ${pluralize(tests.length, 'test')}${broken ? failure : ''}`
    }
  const isNew = new Set(added)
  const oldSkipped = skipped.filter((test) => !isNew.has(test))
  const newSkipped = skipped.filter((test) => isNew.has(test))
  return [
    ...findingsByFile('test-removed', removed, touched, sentence('The checks no longer run')),
    ...findingsByFile('test-skipped', oldSkipped, touched, sentence('The change skips')),
    ...findingsByFile('test-skipped', newSkipped, touched, sentence('The change adds, and does not run here,')),
  ]
}
