import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseJson, readIfExists } from '../system/files.ts'
import { emptyIfMalformed, loadFailure, type Runner, readText, type TestResult } from './runner.ts'

const STATUSES: Record<string, TestResult['status']> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' }

/** What `go env -w` has stored, which the variable would hide. */
function storedFlags({ GOENV, HOME = '', XDG_CONFIG_HOME }: NodeJS.ProcessEnv): string | undefined {
  const config =
    process.platform === 'darwin' ? `${HOME}/Library/Application Support` : XDG_CONFIG_HOME || `${HOME}/.config`
  const text = readIfExists(GOENV || `${config}/go/env`, ['ENOTDIR', 'EACCES']) ?? ''
  return /^GOFLAGS=(.*)$/m.exec(text)?.[1]
}

/** `go test -json` wraps the same text, with the packages interleaved. */
function withoutJson(output: string): string {
  const texts = new Map<string | undefined, string>()
  const rest = output.replace(/^\{"Time":.*\n/gm, (line) => {
    const event = parseJson<{ Package?: string; Output?: string }>(line)
    texts.set(event?.Package, (texts.get(event?.Package) ?? '') + (event?.Output ?? ''))
    return ''
  })
  return [rest, ...texts.values()].join('\n')
}

/** The file of each test function, for a package of the module at `dir`. */
function filesOf(dir: string, importPath: string): Map<string | undefined, string> {
  const module = /^module\s+"?([^\s"]+)/m.exec(readText(dir, 'go.mod'))?.[1]
  if (!module || !`${importPath}/`.startsWith(`${module}/`)) return new Map()
  const folder = join('.', importPath.slice(module.length))
  const files = emptyIfMalformed(() => readdirSync(join(dir, folder))).filter((name) => name.endsWith('_test.go'))
  const functionsIn = (file: string): [string | undefined, string][] =>
    [...readText(dir, file).matchAll(/^func ([^\s(]+)\(/gm)].map(([, name]) => [name, file])
  return new Map(files.flatMap((name) => functionsIn(join(folder, name))))
}

function testsIn(text: string): Map<string, TestResult['status']> {
  const tests = new Map<string, TestResult['status']>()
  // Not anchored at the start, where a test may have printed half a line. The real verdict follows any imitation.
  const lines = /=== (RUN|PAUSE|CONT) +(\S+)$|--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/gm
  const paused = new Set<string>()
  for (const [, step, name = '', verdict = '', ended = ''] of text.matchAll(lines)) {
    // A test that never gets a verdict has crashed.
    if (step === 'RUN' || (step === 'CONT' && paused.delete(name))) tests.set(name, 'failed')
    else if (step === 'PAUSE' && tests.delete(name)) paused.add(name)
    else if (tests.has(ended)) tests.set(ended, STATUSES[verdict] ?? 'failed')
  }
  return tests
}

function readPackage(dir: string, importPath: string, text: string, hasFailed: boolean): TestResult[] {
  const tests = [...testsIn(text)]
  // A verdict without a start means that the command has set its own GOFLAGS.
  if (!tests.length) return hasFailed && !text.includes('--- FAIL') ? [loadFailure(importPath)] : []
  const parentsOf = ([name]: [string, string]): string[] =>
    [...name.matchAll(/\//g)].map((at) => name.slice(0, at.index))
  const failed = tests.filter(([, status]) => status === 'failed')
  const [parents, failedBelow] = [new Set(tests.flatMap(parentsOf)), new Set(failed.flatMap(parentsOf))]
  const files = filesOf(dir, importPath)
  const results = tests
    .filter(([name, status]) => !parents.has(name) || (status === 'failed' && !failedBelow.has(name)))
    .map(([name, status]) => ({ id: `${importPath} > ${name}`, name, file: files.get(name.split('/')[0]), status }))
  return hasFailed && !failed.length ? [...results, { id: importPath, name: importPath, status: 'failed' }] : results
}

export const go: Runner = {
  // Only `go test` knows this spelling, while -v would also reach `go build` and `go vet`. Cached runs replay their lines.
  env: ({ env }) => ({ GOFLAGS: [env.GOFLAGS || storedFlags(env), '-test.v'].filter(Boolean).join(' ') }),

  read({ dir, output }) {
    const text = withoutJson(output)
    let start = 0
    return [...text.matchAll(/^(ok {2}|FAIL)\t(\S+)(?:\t(?:[\d.]+s|\(cached\))| \[\w+ failed\])/gm)].flatMap((end) => {
      const section = text.slice(start, end.index)
      start = end.index
      return readPackage(dir, end[2] ?? '', section, end[1] === 'FAIL')
    })
  },
}
