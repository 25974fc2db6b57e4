import { readWithin, statWithin } from '../system/files.ts'

export interface TestResult {
  /** Unique within a run, and the same for the same test in another run or checkout: no line numbers, times or absolute paths. */
  id: string
  /** The full name with its suites, for people, without the file. */
  name: string
  /** Relative to `dir`, where the runner tells or it can be derived cheaply. */
  file?: string
  status: 'passed' | 'failed' | 'skipped'
  /** Not a test: a file or package that failed to load or compile. */
  isLoadFailure?: true
}

export interface PlannedRun {
  folder: string
  dir: string
  env: NodeJS.ProcessEnv
  only?: string[]
}

export interface FinishedRun {
  folder: string
  dir: string
  /** Stdout and stderr in the order they were written: cargo names a target on one and its tests on the other. */
  output: string
  /** When the command began, in milliseconds. Older report files are ignored. */
  since: number
}

export interface Runner {
  env?(run: PlannedRun): Record<string, string>
  /** The ids need not be unique yet. */
  read(run: FinishedRun): TestResult[]
}

const MAX_BYTES = 32 * 1024 * 1024

/** Empty for anything but a plain file of a sane size. */
export function readText(top: string, path: string): string {
  return (statWithin(top, path)?.size ?? 0) > MAX_BYTES ? '' : (readWithin(top, path)?.toString() ?? '')
}

export function firstFile(top: string, paths: string[]): string | undefined {
  return paths.find((path) => statWithin(top, path)?.isFile())
}

export function loadFailure(name: string, file?: string): TestResult {
  return { id: name, name, file, status: 'failed', isLoadFailure: true }
}

/** Sandboxed code writes the reports, so they can be malformed in any way, down to names that no path can have. */
export function emptyIfMalformed<T>(read: () => T[]): T[] {
  try {
    return read()
  } catch {
    return []
  }
}
