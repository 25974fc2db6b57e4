// Tells the failures that a change has brought from those that its base has too.

import { testKey } from '../../engine/runs/findings.ts'
import type { RunResult } from '../../engine/runs/runs.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { grantFor } from '../../engine/tasks/allowances.ts'
import { checksWith } from '../../engine/tasks/checks.ts'
import type { Failure } from '../../lanes/run.ts'
import { digest } from '../../system/digest.ts'
import type { TestResult } from '../../test-runners/runner.ts'
import { errorLinesOf, normalizedErrorLines, normalizedLines } from '../excerpt.ts'
import type { JobContext } from '../job.ts'
import { allowancesFor } from '../sandbox-advice.ts'
import { type BaseResult, cachedChecks, checkBase, MAX_CACHED_OUTPUT } from './base.ts'
import { type CheckRun, isInterrupted, isNotRunnable } from './run-checks.ts'
import { failedAmong, hasPassedTests } from './run-tests.ts'

const UNREACHABLE = /ECONNREFUSED|connection refused|could not connect|Docker daemon/i
/** What fails a run beside its tests. */
const RUN_ERROR = /Unhandled (Rejection|Error)|uncaughtException|coverage.*(threshold|failure|not reached)|DATA RACE/i
/** Cargo, pytest, Maven, Jest and Go, when they leave out the tests after the first failure. */
const STOPPED_EARLY = [
  /^error: (doc)?test failed, to rerun(?![\s\S]*targets? failed)/m,
  /stopping after \d+ failure/,
  /\.{3} SKIPPED$/m,
  /^Test Suites: (?!.*skipped).* \d+ of \d+ total/m,
  /\bgo test .*-failfast/,
]

/** The failed tests that account for `failure`. Empty if the runner gave no results, or did not get through its tests. */
export function failedTestsOf(failure: Failure, { tests }: CheckRun): TestResult[] {
  const hasStopped = STOPPED_EARLY.some((sign) => sign.test(`${failure.command}\n${failure.output}`))
  const isWhole = failure.name === 'test' && hasPassedTests(tests) && !isInterrupted(failure) && !hasStopped
  return isWhole ? failedAmong(tests) : []
}

export function newlyFailing(ran: CheckRun, base: CheckRun | undefined): TestResult[] {
  const known = new Set(failedAmong(base?.tests).map(({ id }) => id))
  return failedAmong(ran.tests).filter(({ id }) => !known.has(id))
}

function isKnownFailure(failure: Failure, now: CheckRun, base: CheckRun): boolean {
  const before = base.failures.find(({ name }) => name === failure.name)
  if (!before) return false
  const [nowOutput, baseOutput] = [failure.output.slice(-MAX_CACHED_OUTPUT), before.output.slice(-MAX_CACHED_OUTPUT)]
  const hasNoNewLine = (linesOf: (output: string) => string[]): boolean =>
    isSubList(linesOf(nowOutput), linesOf(baseOutput))
  if (failure.name === 'test' && base.tests && newlyFailing(now, base).length) return false
  if (failedTestsOf(failure, now).length && failedTestsOf(before, base).length)
    return hasNoNewLine((output) => normalizedLines(output).filter((line) => RUN_ERROR.test(line)))
  // A linter's complaints need no word such as "error", while a test runner also prints the tests that pass.
  const isTest = failure.name === 'test' && errorLinesOf(before.output).length > 0
  return failure.failure === before.failure && hasNoNewLine(isTest ? normalizedErrorLines : normalizedLines)
}

/** Whether `all` has each of `some`, at least as often. */
function isSubList(some: string[], all: string[]): boolean {
  const counts = new Map<string, number>()
  for (const line of all) counts.set(line, (counts.get(line) ?? 0) + 1)
  for (const line of some) counts.set(line, (counts.get(line) ?? 0) - 1)
  return [...counts.values()].every((count) => count >= 0)
}

/** Also true if nothing fails. */
export function failsOnlyAsBase(now: CheckRun, base: CheckRun): boolean {
  return now.failures.every((failure) => isKnownFailure(failure, now, base))
}

/**
 * `new` is the builder's to fix, and `known` failures let the task go on. The result is `blocked` if the base fails in
 * the same way and no test can run, or if the base has only now begun to fail.
 */
export async function classifyFailures(
  { crew, task, signal }: JobContext,
  ran: CheckRun,
  { body }: RunResult,
): Promise<'new' | 'known' | RunResult> {
  const own = checksWith(crew.setup, [])
  const { failures } = ran
  if (failures.some(({ name }) => name !== 'setup' && !own.some((check) => check.name === name))) return 'new'
  const couldNotRun = (failure: Failure): boolean =>
    failure.name === 'setup' || isNotRunnable(failure) || Boolean(failure.refused?.length)
  const preventsTests = (failure: Failure): boolean =>
    couldNotRun(failure) ||
    isInterrupted(failure) ||
    own.some(({ name, kind }) => name === failure.name && kind === 'prepares')
  const commit = worktreeOf(task).base
  const cached = await cachedChecks(crew, commit)
  let base: BaseResult = cached ?? (await checkBase(crew, commit, { signal }))
  if (failsOnlyAsBase(ran, base) && !failures.some(preventsTests)) return 'known'
  // A cause outside the tree, such as a database that is down, may be new since the base was checked.
  const errorLinesIn = (text: string): string => normalizedErrorLines(text).join('\n')
  const isRepeated = Object.values(task.reports).some(
    (report) => report.by === 'check' && report.verdict === 'fail' && errorLinesIn(report.body) === errorLinesIn(body),
  )
  const isOutside = (failure: Failure): boolean => couldNotRun(failure) || UNREACHABLE.test(failure.output)
  if (cached && (isRepeated || failures.some(isOutside))) base = await checkBase(crew, commit, { signal }, true)
  if (!failsOnlyAsBase(ran, base)) return 'new'
  const advice = base.fault?.advice ?? 'Mend that and answer yes, or say in words that the builder should.'
  const wants = allowancesFor(base.fault?.failure ?? {}).map(grantFor)
  const text = `The checks fail in the same way without this change. ${advice}\n\n${body}`
  return { verdict: 'blocked', body: text, ...(wants.length && { wants }) }
}

/** What the user has to accept before a change with these failures lands. */
export function failureKeysOf(ran: CheckRun): string[] {
  return ran.failures.flatMap((failure) => {
    const tests = failedTestsOf(failure, ran)
    const signs = [failure.name, ...normalizedErrorLines(failure.output)]
    return tests.length ? tests.map(({ id }) => testKey(id)) : `failing-check:${digest(signs.join('\n')).slice(0, 12)}`
  })
}
