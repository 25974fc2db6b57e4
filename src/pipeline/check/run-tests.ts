// Runs a test command, and reads its results test by test where the runner gives them.
import { mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Lane } from '../../lanes/paths.ts'
import { type Command, type Failure, type RunOptions, runInLane } from '../../lanes/run.ts'
import type { Crew } from '../../runtime/crew.ts'
import { withTempFolder } from '../../system/temp-folders.ts'
import { readResults, reportingEnv, type TestResult } from '../../test-runners/index.ts'

/** In characters. Go and Cargo report their tests in their output. */
const MAX_OUTPUT = 100_000_000

export interface TestRun {
  failure?: Failure
  tests?: TestResult[]
}

export interface TestOptions extends RunOptions {
  /** The test files to run, for a runner that can leave out the others. */
  only?: string[]
}

export function runTests(crew: Crew, lane: Lane, spec: Command, options: TestOptions): Promise<TestRun> {
  return withTempFolder(async (scratch) => {
    const where = { folder: join(scratch, '.test-results'), dir: lane.dir }
    mkdirSync(where.folder)
    const env = { ...spec.env, ...reportingEnv({ ...where, env: process.env, only: options.only }) }
    // The file system's clock, since report files are told from old ones by their time.
    const since = statSync(where.folder).mtimeMs
    let output = ''
    const onOutput = (text: string): void => {
      if (output.length < MAX_OUTPUT) output += text
      options.onOutput?.(text)
    }
    const failure = await runInLane(crew, lane, { ...spec, env, scratch }, { ...options, onOutput })
    return { failure, tests: readResults({ ...where, output, since }) }
  })
}

export function hasPassedTests(tests: TestResult[] | undefined): tests is TestResult[] {
  return Boolean(tests?.some(({ status }) => status === 'passed'))
}

export function failedAmong(tests: TestResult[] = []): TestResult[] {
  return tests.filter(({ status }) => status === 'failed')
}
