// node:test, Vitest, Jest, Mocha, pytest and unittest. The scripts in templates/runtime/test-runners load into the
// runner's process, and each runner that the command starts leaves one report in the folder.
import { readdirSync } from 'node:fs'
import { delimiter, relative, resolve } from 'node:path'
import * as z from 'zod'
import { packagePath } from '../package.ts'
import { statWithin } from '../system/files.ts'
import { emptyIfMalformed, type Runner, readText, type TestResult } from './runner.ts'

const Entry = z.object({
  file: z.string().nullish(),
  project: z.string().nullish(),
  /** Suites, then the test. None for the file itself. */
  names: z.array(z.string()),
  status: z.enum(['passed', 'failed', 'skipped']),
  isLoadFailure: z.boolean().optional(),
})

function toResult(dir: string, entry: z.infer<typeof Entry>): TestResult {
  const path = entry.file && relative(dir, entry.file)
  const file = path && !path.startsWith('../') ? path : undefined
  // A test that is named for a fixture's path would have another name in another checkout.
  const name = entry.names.join(' > ').replaceAll(dir, '.')
  const id = [entry.project && `[${entry.project}]`, file, name].filter(Boolean).join(' > ')
  return { id, name: name || id, file, status: entry.status, ...(entry.isLoadFailure && { isLoadFailure: true }) }
}

export const preloaded: Runner = {
  env({ folder, dir, env, only }) {
    const scripts = packagePath('templates', 'runtime', 'test-runners')
    const nodeOption = `--require "${scripts.replace(/["\\]/g, '\\$&')}/preload.cjs"`
    return {
      AGENTCREW_TEST_RESULTS: JSON.stringify({ folder, nodeOption, only: only?.map((file) => resolve(dir, file)) }),
      NODE_OPTIONS: [env.NODE_OPTIONS, nodeOption].filter(Boolean).join(' '),
      PYTHONPATH: [`${scripts}/python`, env.PYTHONPATH].filter(Boolean).join(delimiter),
      // Python takes cached bytecode for current if the source has the same size and was changed in the same second.
      PYTHONDONTWRITEBYTECODE: '1',
    }
  },

  read: ({ folder, dir, since }) =>
    readdirSync(folder)
      .filter((name) => /^results-[\d-]+\.json$/.test(name) && (statWithin(folder, name)?.mtimeMs ?? 0) >= since)
      .sort()
      .flatMap((name) => emptyIfMalformed(() => z.array(Entry).parse(JSON.parse(readText(folder, name)))))
      .map((entry) => toResult(dir, entry)),
}
