// Finds source code that steps out of the checks' way.

import type { ProofFinding } from '../../../engine/state/proof.ts'
import type { ChangedFile } from './changed-files.ts'
import { findingOf, quotedLine } from './finding.ts'

const SUPPRESSIONS: Record<string, RegExp> = {
  'turns a checker off for the whole file':
    /^\s*(\/\* eslint-disable *\*\/|\/\/ (@ts-nocheck|biome-ignore-all)|#!\[allow\((warnings|clippy::all))|^# *((flake8|ruff): noqa\s*$|mypy: ignore-errors|type: ignore|pylint: skip-file)/,
  'behaves differently under test':
    /(NODE_ENV|\.MODE) *[!=]==? *['"]test['"]|\b(JEST_WORKER_ID|PYTEST_CURRENT_TEST|NODE_TEST_CONTEXT|AGENTCREW_TEST_RESULTS|env\.VITEST)\b|['"](pytest|unittest)['"] in sys\.modules|cfg!\(test\)|cfg\(not\(test\)\)|testing\.Testing\(\)|Lookup\("test\.v"\)/,
}

export function findingsOfSuppressions(code: ChangedFile[]): ProofFinding[] {
  return code.flatMap(({ path, before, after }) =>
    Object.entries(SUPPRESSIONS).flatMap(([what, pattern]) => {
      const linesIn = (text: string): string[] => text.split('\n').filter((line) => pattern.test(line))
      const [old, now] = [linesIn(before), linesIn(after)]
      const line = now.length > old.length && (now.find((one) => !old.includes(one)) ?? now[0])
      return line ? findingOf('checks-changed', [path], `${path} ${what}: ${quotedLine(line)}.`, [what]) : []
    }),
  )
}
