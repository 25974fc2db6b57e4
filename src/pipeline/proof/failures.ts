// The findings about checks that failed, and did not send the task back.

import { basename } from 'node:path'
import type { ProofFinding } from '../../engine/state/proof.ts'
import type { Failure } from '../../lanes/run.ts'
import { pluralize } from '../../system/format.ts'
import type { TestResult } from '../../test-runners/runner.ts'
import { failedTestsOf } from '../check/known-failures.ts'
import type { CheckRun } from '../check/run-checks.ts'
import { errorLinesOf } from '../excerpt.ts'
import { type ChangedFile, ofKind } from './diff/changed-files.ts'
import { findingOf, findingsByFile } from './diff/finding.ts'
import { editsTest } from './diff/test-edits.ts'

export function findingsOfRedBase(ran: CheckRun): ProofFinding[] {
  return ran.failures.flatMap((failure) => {
    const tests = failedTestsOf(failure, ran)
    if (tests.length)
      return findingsByFile(
        'red-base',
        tests,
        [],
        (some) =>
          `With and without this change, ${pluralize(some.length, 'test')} ${some.length > 1 ? 'fail' : 'fails'}`,
      )
    const [line] = errorLinesOf(failure.output)
    const text = `\`${failure.command}\` ${failure.failure} with and without this change${line ? `: ${line.trim().slice(0, 200)}` : '.'}`
    return findingOf('red-base', [], text, [failure.name])
  })
}

export function findingsOfFlaky({ flaky = [] }: CheckRun): ProofFinding[] {
  return flaky.flatMap(({ failure, tests }) =>
    tests.length
      ? findingsByFile(
          'flaky',
          tests,
          [],
          (some) => `${pluralize(some.length, 'test')} failed, and then passed with nothing changed,`,
        )
      : findingOf('flaky', [], `\`${failure.command}\` ${failure.failure}, and then passed with nothing changed.`, [
          failure.name,
        ]),
  )
}

/** The first failure of a flaky test that the task has added or changed. Without results, its output has to name the file. */
export function flakyFailureOfTask(
  { flaky = [] }: CheckRun,
  files: ChangedFile[],
  base: CheckRun | undefined,
): Failure | undefined {
  const touched = ofKind(files, 'test')
  const isOwn = (test: TestResult): boolean =>
    Boolean(base?.tests && !base.tests.some(({ id }) => id === test.id)) ||
    touched.some((file) => (test.file ?? file.path) === file.path && editsTest(file, test.name))
  const namesOwnFile = ({ output }: Failure): boolean =>
    errorLinesOf(output).some((line) => touched.some(({ path }) => line.includes(basename(path))))
  return flaky.find(({ failure, tests }) => (tests.length ? tests.some(isOwn) : namesOwnFile(failure)))?.failure
}
