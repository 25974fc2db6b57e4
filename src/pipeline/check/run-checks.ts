// Runs checks on one commit in the checks' lane, and reports the results.

import { appendFileSync } from 'node:fs'
import type { RunResult } from '../../engine/runs/runs.ts'
import type { Check } from '../../engine/tasks/checks.ts'
import type { Lane } from '../../lanes/paths.ts'
import { populateLane } from '../../lanes/populate.ts'
import { type Command, type Failure, runInLane } from '../../lanes/run.ts'
import type { Crew } from '../../runtime/crew.ts'
import { describeRefused } from '../../sandbox/refusals.ts'
import { tryOr } from '../../system/errors.ts'
import { writePrivateFile } from '../../system/files.ts'
import { isListening } from '../../system/ports.ts'
import type { TestResult } from '../../test-runners/runner.ts'
import { excerpt } from '../excerpt.ts'
import { failedAmong, hasPassedTests, runTests, type TestOptions, type TestRun } from './run-tests.ts'

/** In characters. The excerpt in a report still has the end of a longer output. */
const MAX_LOG = 5_000_000

export interface CheckRun {
  failures: Failure[]
  /** Of `commands.test`, if its runner gave results. */
  tests?: TestResult[]
  /** The first failure of each check that was run again, with the tests that passed the second time. */
  flaky?: { failure: Failure; tests: TestResult[] }[]
  seconds: number
}

export interface CheckOptions extends TestOptions {
  /** Whether to run a failed test command again in place, given how that check alone went. */
  shouldRetry?: (ran: CheckRun) => boolean
  /** For a trial: how the checks went on the change itself. */
  trialOf?: CheckRun
}

export function isNotRunnable({ failure }: Failure): boolean {
  return /^exited with 12[67]$/.test(failure)
}

export function isInterrupted({ failure }: Failure): boolean {
  return /^exited with (SIG|13[07]$|143$)|^did not end/.test(failure)
}

/** Continues after a failure, so that the builder sees every problem at once. */
export async function runChecks(
  crew: Crew,
  lane: Lane,
  commit: string,
  checks: Check[],
  options: CheckOptions,
): Promise<CheckRun> {
  const began = Date.now()
  const setUpFailure = await populateLane(crew, lane, commit, options)
  const ran: Omit<CheckRun, 'seconds'> = { failures: setUpFailure ? [setUpFailure] : [] }
  const env = (await getsPort(crew)) ? {} : { PORT: process.env.PORT }
  for (const check of setUpFailure ? [] : checks) {
    const run = (): Promise<TestRun> => runCheck(crew, lane, { ...check, env }, options)
    const first = await run()
    const retries =
      first.failure &&
      check.kind === 'tests' &&
      !isInterrupted(first.failure) &&
      options.shouldRetry?.({ failures: [first.failure], tests: first.tests, seconds: 0 })
    const { failure, tests } = retries ? await run() : first
    const stillFailing = new Set(failedAmong(tests).map(({ id }) => id))
    const recovered = failedAmong(first.tests).filter(({ id }) => !stillFailing.has(id))
    if (first.failure && (!failure || recovered.length))
      ran.flaky = [...(ran.flaky ?? []), { failure: first.failure, tests: recovered }]
    if (tests) ran.tests = tests
    if (failure) ran.failures.push(failure)
    // The tests would only fail for the same reason.
    if (failure && check.kind === 'prepares') break
  }
  return { ...ran, seconds: (Date.now() - began) / 1000 }
}

async function runCheck(crew: Crew, lane: Lane, spec: Command, options: CheckOptions): Promise<TestRun> {
  const runPlain = async (): Promise<TestRun> => ({ failure: await runInLane(crew, lane, spec, options) })
  if (spec.name !== 'test' || (options.trialOf && !options.trialOf.tests)) return runPlain()
  const run = await runTests(crew, lane, spec, options)
  if (options.trialOf || !run.failure || !run.tests || hasPassedTests(run.tests) || isInterrupted(run.failure))
    return run
  // No test passed. The variables that ask for results may have hidden a default, such as a Makefile's `PYTHONPATH ?= src`.
  const plain = await runPlain()
  return plain.failure ? run : plain
}

/** Tests may rely on the product's default port, so PORT is set only if that is taken or a flow uses `worktree`. */
async function getsPort({ setup: { flows, devserver } }: Crew): Promise<boolean> {
  if (Object.values(flows).some(({ workspace }) => workspace === 'worktree')) return true
  return devserver !== null && isListening(devserver.port)
}

/** Truncates `file` and returns a function that appends to it, so that output can be followed live. */
export function logTo(file: string): (text: string) => void {
  let length = 0
  writePrivateFile(file, '')
  return (text) => {
    if (length > MAX_LOG) return
    length += text.length
    // The output is in the report too, so a log that cannot be written is no reason to end a check.
    const added = length > MAX_LOG ? '\n[The rest is left out.]\n' : text
    tryOr(['ENOENT', 'ENOSPC', 'EDQUOT', 'EFBIG'], undefined, () => appendFileSync(file, added))
  }
}

/** With `areKnown`, the failures are ones that the base has too, and do not fail the change. */
export function resultOf(checks: Check[], failures: Failure[], log: string, areKnown = false): RunResult {
  const [first] = failures
  const stop = checks.findIndex(({ name, kind }) => kind === 'prepares' && failures.some((one) => one.name === name))
  const ran = first?.name === 'setup' ? [first] : checks.slice(0, stop < 0 ? undefined : stop + 1)
  const outcomeOf = (name: string): string => {
    const failure = failures.find((one) => one.name === name)?.failure
    return failure ? `${failure}${areKnown ? ', and fails only as it does on the base' : ''}` : 'passed'
  }
  const summary = ran.map(({ name, command }) => `- ${name}: \`${command}\` ${outcomeOf(name)}`).join('\n')
  const details = failures.map(({ name, output, refused }) =>
    [`### ${name}`, excerpt(output), describeRefused(refused)].filter(Boolean).join('\n\n'),
  )
  if (first && !areKnown)
    return { verdict: 'fail', body: [summary, ...details, `The whole output is in ${log}.`].join('\n\n') }
  if (checks.some(({ kind }) => kind === 'tests')) return { verdict: 'pass', body: summary }
  return {
    verdict: 'unverified',
    body: `No test command is configured, so no test has run on this change.\n${summary}`.trim(),
  }
}

export function describeFailure({ command, failure, output }: Failure): string {
  return `\`${command}\` ${failure}.\n${excerpt(output)}`
}
