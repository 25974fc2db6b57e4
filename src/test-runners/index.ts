import { stripVTControlCharacters } from 'node:util'
import { realPath } from '../system/files.ts'
import { cargo } from './cargo.ts'
import { go } from './go.ts'
import { junit } from './junit.ts'
import { nextest } from './nextest.ts'
import { preloaded } from './preloaded.ts'
import { emptyIfMalformed, type FinishedRun, type PlannedRun, type Runner, type TestResult } from './runner.ts'

export type { TestResult }

const RUNNERS: Runner[] = [preloaded, go, cargo, nextest, junit]

/**
 * Variables to add so that whichever runner the command starts reports each test. With `only`, runners that can do so
 * run just those test files (relative to `dir`); the others run everything.
 */
export function reportingEnv(options: PlannedRun): Record<string, string> {
  const run = { ...options, dir: realPath(options.dir) }
  return Object.assign({}, ...RUNNERS.map((runner) => runner.env?.(run)))
}

/** Undefined if no runner gave results. */
export function readResults(options: FinishedRun): TestResult[] | undefined {
  const output = stripVTControlCharacters(options.output).replaceAll('\r\n', '\n')
  const run = { ...options, dir: realPath(options.dir), output }
  const results = RUNNERS.flatMap((runner) => emptyIfMalformed(() => runner.read(run)))
  return results.length ? numberDuplicates(results) : undefined
}

function numberDuplicates(results: TestResult[]): TestResult[] {
  const taken = new Set(results.map(({ id }) => id))
  const lastNumbers = new Map<string, number>()
  return results.map((result) => {
    let number = (lastNumbers.get(result.id) ?? 0) + 1
    while (number > 1 && taken.has(`${result.id} #${number}`)) number++
    lastNumbers.set(result.id, number)
    return number === 1 ? result : { ...result, id: `${result.id} #${number}` }
  })
}
