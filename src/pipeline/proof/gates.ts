// The findings that a judge has to accept: what the change does to the tests and checks that the base has.
import type { Proof } from '../../engine/state/proof.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { checksOf } from '../../engine/tasks/checks.ts'
import { pluralize } from '../../system/format.ts'
import type { TestResult } from '../../test-runners/runner.ts'
import { failsOnlyAsBase, newlyFailing } from '../check/known-failures.ts'
import type { CheckRun } from '../check/run-checks.ts'
import { hasPassedTests } from '../check/run-tests.ts'
import { ofKind, pathsIn } from './diff/changed-files.ts'
import { findingOfCheck } from './diff/checks-changed.ts'
import { findingOf, findingsByFile, listNames } from './diff/finding.ts'
import { findingsOfSuppressions } from './diff/suppressions.ts'
import { findingsInTestText } from './diff/test-edits.ts'
import { compareLists, findingsInLists, findingsOfOldTests } from './diff/test-lists.ts'
import { findOldTests } from './old-tests.ts'
import { type CheckedChange, runTrial, type Variant } from './trial.ts'

export type PartialProof = Pick<Proof, 'findings' | 'notChecked'> & Partial<Pick<Proof, 'shown'>>

/** The tests that fail on the new code as the base has them, and a finding if the run fails with no such test. */
async function tryOldTests(
  change: CheckedChange,
  base: CheckRun,
  variant: Variant,
): Promise<PartialProof & { failing: TestResult[] }> {
  const shouldRetry = (failed: CheckRun): boolean => !failsOnlyAsBase(failed, base)
  const old = await runTrial(change, { title: "the base's tests on the new code", variant, shouldRetry })
  const failing = newlyFailing(old, base)
  const [failure] = failing.length || failsOnlyAsBase(old, base) ? [] : old.failures
  const none = { failing, findings: [], notChecked: [] }
  if (!failure) return { ...none, shown: failing.length || old.failures.length ? [] : ["The base's tests still pass."] }
  if (failure.name === 'setup')
    return { ...none, notChecked: ["The base's tests were not run on the new code, since set-up failed for that."] }
  const paths = pathsIn([...variant.keys()])
  const text = `Without the edits to the tests in ${listNames(paths)}, \`${failure.command}\` ${failure.failure}.`
  return { ...none, findings: [findingOf('test-weakened', paths, text)] }
}

export async function findGates(change: CheckedChange, base: CheckRun | undefined): Promise<PartialProof> {
  const { context, files, ran } = change
  const { crew, task } = context
  const run = checksOf(crew.state, crew.setup, task)
  const { tests, checks, variant, changesMore } = await findOldTests(crew.root, worktreeOf(task).base, files, run)
  const touched = pathsIn([...tests, ...checks.map(({ file }) => file)])
  // Without results now, every test of the base is gone: the command no longer reaches its runner, or ends early.
  const lists = base && hasPassedTests(base.tests) ? compareLists(base.tests, ran.tests ?? [], touched) : undefined
  const old = base && changesMore && variant.size ? await tryOldTests(change, base, variant) : undefined

  // The check has passed, so a test that fails in it is hidden by the exit code.
  const hidden = newlyFailing(ran, base)
  const named = new Set([...hidden, ...(lists?.removed ?? []), ...(lists?.skipped ?? [])].map(({ id }) => id))
  const changed = old?.failing.filter(({ id }) => !named.has(id)) ?? []
  const weakened = [...findingsOfOldTests(changed, pathsIn(tests), touched), ...(old?.findings ?? [])]
  const inText = findingsInTestText(tests, Boolean(lists)).filter(
    ({ kind, paths }) =>
      kind !== 'test-weakened' || !weakened.some((other) => paths.every((path) => other.paths.includes(path))),
  )
  return {
    findings: [
      ...(lists ? findingsInLists(lists, new Set(old?.failing.map(({ id }) => id)), touched) : []),
      ...weakened,
      ...inText,
      ...findingsByFile(
        'checks-changed',
        hidden,
        touched,
        (some) => `The test command exits with 0, and yet reports ${pluralize(some.length, 'failing test')}`,
      ),
      ...checks.map(findingOfCheck),
      ...findingsOfSuppressions(ofKind(files, 'code')),
    ],
    shown: old?.shown,
    notChecked: old?.notChecked ?? [],
  }
}
