// Whether the tests notice the change: it is taken back as a whole, and then part by part.

import type { ProofFinding } from '../../engine/state/proof.ts'
import { pluralize } from '../../system/format.ts'
import type { TestResult } from '../../test-runners/runner.ts'
import { failedTestsOf, failsOnlyAsBase } from '../check/known-failures.ts'
import { type CheckRun, isInterrupted } from '../check/run-checks.ts'
import { failedAmong, hasPassedTests } from '../check/run-tests.ts'
import { ofKind, pathsIn } from './diff/changed-files.ts'
import { type CodePart, codePartsOf } from './diff/code-parts.ts'
import { findingOf, findingsByFile, listNames } from './diff/finding.ts'
import { addsTests } from './diff/test-edits.ts'
import { findTestsPassingOnBase } from './diff/test-lists.ts'
import type { PartialProof } from './gates.ts'
import { type CheckedChange, revertedVariant, runTrial, type Variant } from './trial.ts'

/** Code that is half taken back may loop for ever, so a trial gets a multiple of what the checks took. */
const TRIAL_LIMIT = { timesChecks: 3, atLeastSeconds: 30 }

/** `unknown` means that the time ran out or set-up failed. */
type Verdict = 'noticed' | 'unnoticed' | 'unknown'

type Outcome = { verdict: Verdict; tests?: TestResult[] }

class Trials {
  private secondsLeft: number
  /** The changed test files, if the runner says which tests are in them. */
  private readonly affected: string[] | undefined

  constructor(private readonly change: CheckedChange) {
    this.secondsLeft = change.context.crew.setup.checks.proofSeconds ?? 0
    const withTests = new Set(change.ran.tests?.map(({ file }) => file))
    const touched = pathsIn(ofKind(change.files, 'test'))
    this.affected = touched.length && touched.every((path) => withTests.has(path)) ? touched : undefined
  }

  /** Runs the changed test files, or all of them if those cannot be told. */
  runAffected(title: string, variant: Variant): Promise<Outcome> {
    return this.run(title, variant, this.affected)
  }

  /** Runs the whole suite only if the changed test files notice nothing. */
  async runAll(title: string, variant: Variant): Promise<Verdict> {
    const { verdict, tests = [] } = await this.runAffected(title, variant)
    const wasPartial = this.affected && tests.length < (this.change.ran.tests?.length ?? 0)
    return verdict === 'unnoticed' && wasPartial ? (await this.run(title, variant)).verdict : verdict
  }

  private async run(title: string, variant: Variant, only?: string[]): Promise<Outcome> {
    const { ran } = this.change
    const limit = Math.ceil(Math.max(TRIAL_LIMIT.atLeastSeconds, TRIAL_LIMIT.timesChecks * ran.seconds))
    const timeoutSeconds = Math.min(limit, Math.ceil(this.secondsLeft))
    if (timeoutSeconds <= 0) return { verdict: 'unknown' }
    const trial = await runTrial(this.change, { title, variant, only, timeoutSeconds })
    this.secondsLeft -= trial.seconds
    const { tests } = trial
    const [failure] = trial.failures
    if (failure && (failure.name === 'setup' || (isInterrupted(failure) && timeoutSeconds < limit)))
      return { verdict: 'unknown' }
    // Part of a suite may fail a coverage threshold, with no test failing.
    const isThreshold =
      only && failure && !isInterrupted(failure) && hasPassedTests(tests) && !failedAmong(tests).length
    return { verdict: isThreshold || failsOnlyAsBase(trial, ran) ? 'unnoticed' : 'noticed', tests }
  }
}

function findingOfParts(parts: CodePart[], text: string): ProofFinding {
  return findingOf('untested-change', pathsIn(parts.map(({ file }) => file)), text)
}

function passingWithoutChange(
  { files, ran }: CheckedChange,
  base: CheckRun,
  onBase: TestResult[] | undefined,
  verdict: Verdict,
): ProofFinding[] {
  const touched = pathsIn(ofKind(files, 'test').filter(({ change }) => change.after !== null))
  if (!hasPassedTests(ran.tests)) {
    const text = `The tests pass on the base's code too, with the changes to ${listNames(touched)}.`
    return verdict === 'unnoticed' && ofKind(files, 'test').some(addsTests)
      ? [findingOf('test-passes-without-change', touched, text)]
      : []
  }
  const idle = findTestsPassingOnBase({ before: base.tests ?? [], after: ran.tests, onBase: onBase ?? [] }, touched)
  return findingsByFile(
    'test-passes-without-change',
    idle,
    touched,
    (some) => `The base's code already passes ${pluralize(some.length, 'new test')}`,
  )
}

export async function findWeakTests(change: CheckedChange, base: CheckRun, stray: string[]): Promise<PartialProof> {
  const { files, ran } = change
  const [work, parts] = [ofKind(files, 'code', 'data'), codePartsOf(files.filter(({ path }) => !stray.includes(path)))]
  const found: PartialProof = { findings: [], notChecked: [] }
  if (!work.length) return found
  if (ran.failures.some((failure) => failure.name === 'test' && !failedTestsOf(failure, ran).length))
    return { ...found, notChecked: ['Whether the tests notice the change is unknown, since they fail either way.'] }

  const trials = new Trials(change)
  // With no test changed, taking the change back gives the base, whose result is known.
  const whole = ofKind(files, 'test').length
    ? await trials.runAffected("the new tests on the base's code", revertedVariant(work))
    : { verdict: 'unnoticed' as const }
  if (whole.verdict === 'unknown') found.notChecked.push("The new tests were not run on the base's code.")
  else found.findings.push(...passingWithoutChange(change, base, whole.tests, whole.verdict))
  const fixesBase = !failsOnlyAsBase({ ...base, failures: base.failures.filter(({ name }) => name === 'test') }, ran)
  if (parts.length && whole.verdict === 'unnoticed' && !fixesBase) {
    const paths = listNames(pathsIn(parts.map(({ file }) => file)))
    found.findings.push(findingOfParts(parts, `No test notices when the whole change to ${paths} is taken back.`))
    return found
  }
  if (whole.verdict === 'noticed') found.shown = ['The tests fail without the change.']
  if (parts.length === 1 && work.length === 1 && whole.verdict !== 'unknown') return found

  const verdicts: Verdict[] = []
  for (const { file, place, without } of parts)
    verdicts.push(await trials.runAll(`without ${place}`, new Map([[file, without]])))
  const unnoticed = parts.filter((_, index) => verdicts[index] === 'unnoticed')
  const unknown = parts.filter((_, index) => verdicts[index] === 'unknown')
  if (parts.length > 1 && !unnoticed.length && !unknown.length)
    found.shown = [`The tests fail without any one of the change's ${parts.length} parts.`]
  const places = (some: CodePart[]): string => listNames(some.map(({ place }) => place))
  if (unnoticed.length)
    found.findings.push(
      findingOfParts(unnoticed, `No test notices when the change at ${places(unnoticed)} is taken back.`),
    )
  if (unknown.length)
    found.notChecked.push(`No trial took back ${places(unknown)}, for lack of time or since set-up failed.`)
  return found
}
