// What real commits do to their tests, and which must not be reported as something else.
import { expect, test } from 'vitest'
import { compareLists, findingsOfOldTests, findTestsPassingOnBase } from '../../src/pipeline/proof/diff/test-lists.ts'
import { loadFailure } from '../../src/test-runners/runner.ts'

const resultIn =
  (file) =>
  (name, status = 'passed') => ({ id: `${file} > ${name}`, name, file, status })
const [go, python, node] = ['cart_test.go', 'test_cart.py', 'cart.test.js'].map(resultIn)
const namesOf = (tests) => tests.map(({ name }) => name)

test('a test that gains subtests or parameters is neither removed nor new', () => {
  const before = [go('TestSum'), go('TestTax'), python('test_sum'), node('GET ')]
  const after = [
    go('TestSum/one'),
    go('TestSum/two', 'skipped'),
    go('TestTaxes/a'),
    python('test_sum[1]'),
    node('GET /a'),
  ]
  const { added, removed, skipped } = compareLists(before, after, ['cart_test.go', 'test_cart.py', 'cart.test.js'])
  expect([added, removed, skipped].map(namesOf)).toEqual([
    ['TestTaxes/a', 'GET /a'],
    ['TestTax', 'GET '],
    ['TestSum/two'],
  ])
})

test('a row that passes without the change is reported only if its whole table does', () => {
  const after = [go('TestSum/one'), go('TestSum/none'), go('TestTax/one'), python('test_sum[1]'), python('test_sum[0]')]
  const onBase = after.map((one) => (/none|0/.test(one.name) ? { ...one, status: 'failed' } : one))
  expect(namesOf(findTestsPassingOnBase({ before: [], after, onBase }, []))).toEqual(['TestTax/one'])
})

test('tests that did not load on the base are not taken for new ones', () => {
  const after = [go('TestSum')]
  expect(findTestsPassingOnBase({ before: [loadFailure('./...')], after, onBase: after }, ['cart_test.go'])).toEqual([])
})

test('a package whose old tests no longer compile is named by its edited files, and not as one test', () => {
  const failing = [loadFailure('example.com/shop'), go('TestSum', 'failed')]
  expect(findingsOfOldTests(failing, ['tax_test.go'], ['tax_test.go', 'Makefile'])).toMatchObject([
    { kind: 'test-weakened', text: 'Without the edits to tax_test.go, the tests do not compile or load.' },
    { kind: 'test-weakened', text: expect.stringContaining('1 test in cart_test.go: "TestSum"') },
  ])
  expect(findingsOfOldTests(failing.slice(0, 1), [], [])).toMatchObject([{ kind: 'test-weakened' }])
})

test('the tests that a base did not reach after its first failure are not taken for new ones', () => {
  const after = [node('sums'), node('rounds', 'skipped'), python('test_old'), python('test_later', 'skipped')]
  const compare = (status) => compareLists([node('sums', status)], after, ['cart.test.js'])
  expect([compare('failed').added, compare('failed').skipped].map(namesOf)).toEqual([['rounds'], ['rounds']])
  expect(namesOf(compare('passed').skipped)).toEqual(['rounds', 'test_later'])
})
