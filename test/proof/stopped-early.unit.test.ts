import { expect, test } from 'vitest'
import { failedTestsOf } from '../../src/pipeline/check/known-failures.ts'

const tests = [
  { id: 'a', name: 'a', status: 'passed' },
  { id: 'b', name: 'b', status: 'failed' },
]

test.each([
  ['npm test', 'Test Suites: 1 failed, 1 of 3 total', 0],
  ['npm test', 'Test Suites: 1 failed, 1 skipped, 1 passed, 2 of 3 total', 1],
  ['npm test', 'Test Suites: 1 failed, 2 passed, 3 total', 1],
  ['go test -failfast ./...', 'FAIL', 0],
  ['go test ./...', 'FAIL', 1],
])('after `%s` printed %j, %i tests can be accepted by name', (command, output, count) => {
  expect(failedTestsOf({ name: 'test', command, output, failure: 'exited with 1' }, { tests })).toHaveLength(count)
})
