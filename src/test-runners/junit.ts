// Maven and Gradle, which write JUnit XML without being asked.
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { XMLParser } from 'fast-xml-parser'
import { statWithin } from '../system/files.ts'
import { emptyIfMalformed, firstFile, loadFailure, type Runner, readText, type TestResult } from './runner.ts'

const BUILD_FILE = /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/
const REPORT = /^(?:(.*)\/)?(?:target\/(surefire|failsafe)-reports|build\/test-results\/([^/]+))\/TEST-[^/]*\.xml$/
const NOT_COMPILED =
  /^\[ERROR\] Failed to execute goal \S+:(?:testC|c)ompile .*? on project ([^\s:]+)|^Execution failed for task '(\S*:compile\w+)'/gm
const LANGUAGES = Object.entries({ java: 'java', kotlin: 'kt', groovy: 'groovy', scala: 'scala' })
const PRUNED = /(^|\/)(\.[^/]*|node_modules|src\/(main|test)|(test-)?classes)$/
/** How deep a build may lie in the checkout, and a report. */
const [MAX_BUILD_DEPTH, MAX_DEPTH] = [3, 9]

interface Suite {
  testcase?: { '@name': string; '@classname'?: string; failure?: unknown; error?: unknown; skipped?: unknown }[]
}

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  // This also turns on numeric references, such as the one for a newline.
  htmlEntities: true,
  isArray: (name) => name === 'testcase',
  stopNodes: ['*.failure', '*.error', '*.system-out', '*.system-err', '*.properties'],
})

function findReports(dir: string, folder: string, isInBuild: boolean): string[] {
  const entries = emptyIfMalformed(() => readdirSync(join(dir, folder), { withFileTypes: true }))
  const isBuild = isInBuild || entries.some(({ name }) => BUILD_FILE.test(name))
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name)
    if (!entry.isDirectory()) return isBuild && REPORT.test(path) ? [path] : []
    const isTooDeep = path.split('/').length > (isBuild ? MAX_DEPTH : MAX_BUILD_DEPTH)
    return isTooDeep || PRUNED.test(path) ? [] : findReports(dir, path, isBuild)
  })
}

/** Gradle skips a task whose inputs and reports are unchanged, so those old reports still hold. */
function isUpToDate(dir: string, path: string, output: string): boolean {
  const [, module = '', , task] = REPORT.exec(path) ?? []
  const isRoot = !module || firstFile(dir, [`${module}/settings.gradle`, `${module}/settings.gradle.kts`])
  const skipped = [...output.matchAll(/^(?:> Task )?(:\S+) (?:UP-TO-DATE|FROM-CACHE)$/gm)]
  return skipped.some(([, name]) => (isRoot ? name === `:${task}` : name?.endsWith(`:${basename(module)}:${task}`)))
}

function readReport(dir: string, path: string): TestResult[] {
  const [, module = '', plugin, task] = REPORT.exec(path) ?? []
  const { testsuite } = parser.parse(readText(dir, path), true) as { testsuite: Suite }
  return (testsuite.testcase ?? []).map((test) => {
    const className = test['@classname'] ?? ''
    const name = [className, test['@name']].filter(Boolean).join(' > ')
    const source = className.replace(/\$.*/, '').replaceAll('.', '/')
    const sources = LANGUAGES.map(([language, suffix]) => join(module, 'src/test', language, `${source}.${suffix}`))
    const status = 'failure' in test || 'error' in test ? 'failed' : 'skipped' in test ? 'skipped' : 'passed'
    // Java prints an array or a plain object, as a parameter, with its address.
    const id = `${join(module, plugin ?? task ?? '')} > ${name.replace(/(?<=[\w;])@[0-9a-f]{5,8}\b/g, '')}`
    return { id, name, file: firstFile(dir, sources), status }
  })
}

export const junit: Runner = {
  read: ({ dir, output, since }) => [
    ...findReports(dir, '', false)
      .filter((path) => (statWithin(dir, path)?.mtimeMs ?? 0) >= since || isUpToDate(dir, path, output))
      .sort()
      .flatMap((path) => emptyIfMalformed(() => readReport(dir, path))),
    ...[...output.matchAll(NOT_COMPILED)].map(([, project, task]) => loadFailure(project ?? task ?? '')),
  ],
}
