import { expect, test } from 'vitest'
import { findingsOfSecrets, withoutTokens } from '../../src/pipeline/proof/diff/added-secrets.ts'
import { changedFile, kindOf, ofKind } from '../../src/pipeline/proof/diff/changed-files.ts'
import { changedChecks, commandsCalledBy } from '../../src/pipeline/proof/diff/checks-changed.ts'
import { codePartsOf } from '../../src/pipeline/proof/diff/code-parts.ts'
import { findingsOfDependencies } from '../../src/pipeline/proof/diff/dependencies.ts'
import { capFindings, findingOf } from '../../src/pipeline/proof/diff/finding.ts'
import { findingsOfStrayFiles } from '../../src/pipeline/proof/diff/stray-files.ts'
import { findingsOfSuppressions } from '../../src/pipeline/proof/diff/suppressions.ts'
import { editsTest, findingsInTestText, withOldDocTests } from '../../src/pipeline/proof/diff/test-edits.ts'
import { compareLists } from '../../src/pipeline/proof/diff/test-lists.ts'

const file = (path, before, after) =>
  changedFile(path, { before: before && '100644 a', after: after && '100644 b' }, before ?? '', after ?? '')
const json = JSON.stringify

test.each(
  Object.entries({
    test: 'test/a.js src/a.test.tsx a_test.go tests/test_a.py src/test/java/ATest.java testdata/go.mod src/__snapshots__/a.snap src/tests.rs tests/golden/out.md',
    code: 'src/run-tests.ts src/testing/index.ts src/contest.js lib/latest.py main.go src/Attest.java',
    docs: 'README.md docs/a.png test/README.md CHANGELOG',
    config: 'package.json tests/conftest.py test/mocha.opts .github/workflows/ci.yml Cargo.lock tests/CMakeLists.txt',
    data: 'templates/mail.hbs schema.sql',
  }),
)('%s: %s', (kind, paths) => {
  expect(paths.split(' ').filter((path) => kindOf(path) !== kind)).toEqual([])
})

test("a Rust file's test module is a test, and the code after it is code", () => {
  const rust = (one, two) =>
    `fn a() { ${one} }\n\n#[cfg(test)]\nmod tests {\n    const S: &str = r"\n}\n";\n    fn t() { ${two} }\n}\n\nfn b() {}\n`
  const files = file('src/lib.rs', rust(1, 1), rust(1, 2))
  expect(ofKind(files, 'code')).toEqual([])
  expect(ofKind(files, 'test')[0].after).toMatch(/^#\[cfg[\s\S]*fn t\(\) \{ 2 \}\n\}\n$/)
  expect(files[0].after).toContain('fn b')
})

const scripts = { test: 'npm run unit', unit: 'mocha', docs: 'typedoc' }
test.each([
  [true, 'package.json', json({ scripts }), json({ scripts: { ...scripts, unit: 'mocha || true' } })],
  [true, 'package.json', json({ scripts }), json({ scripts: { ...scripts, pretest: 'rm test/a.js' } })],
  [true, 'package.json', json({ scripts }), json({ scripts, mocha: { ignore: 'a' } })],
  [false, 'package.json', json({ scripts }), json({ scripts: { ...scripts, docs: 'other' }, version: '2' })],
  [true, '.mocharc.json', null, '{}'],
  [true, 'Makefile', 'test:\n\tgo test ./...\n', 'test:\n\tgo test ./util\n'],
  [true, 'Makefile', 'test:\n\tgo test ./...\n', 'test:\n\tgo test ./... || true\n'],
  [true, 'Makefile', 'test:\n\tgo test ./...\n', 'test:\n\t-go test ./...\n'],
  [true, 'Makefile', 'test:\n\tgo test ./...\n', 'test:\n\tgo test ./... -run TestA\n'],
  [false, 'Makefile', 'build:\n\tcc a.c\n', 'build:\n\tcc a.c b.c\n'],
  [false, 'CMakeLists.txt', 'set(tests a)\n', 'set(tests a b)\n'],
  [true, 'Cargo.toml', '[lib]\n', '[lib]\ndoctest = false\n'],
  [true, 'pyproject.toml', 'fail_under = 90\n', 'fail_under = 10\n'],
  [false, 'pyproject.toml', 'dependencies = ["pytest>=7.0"]\n', 'dependencies = ["pytest>=8.1"]\n'],
  [true, 'tsconfig.json', '{\n"strict": true\n}', '{\n"strict": false\n}'],
  [true, 'tests/conftest.py', null, 'collect_ignore = ["test_a.py"]\n'],
  [false, 'tests/conftest.py', null, '@pytest.fixture\ndef cart():\n    return []\n'],
  [true, '.github/workflows/ci.yml', '- run: npm test\n- run: npm run lint\n', '- run: npm test\n'],
  [false, '.github/workflows/ci.yml', '- uses: actions/checkout@v3\n', '- uses: actions/checkout@v4\n'],
  [true, 'check.sh', 'a\nb\n', 'a\n'],
  [false, 'check.sh', 'a\n', 'a\nb\n'],
])('changes a check (%s): %s from %j to %j', (isChanged, path, before, after) => {
  expect(changedChecks(file(path, before, after), ['npm test', './check.sh']).length > 0).toBe(isChanged)
})

const body = (...lines) => `it('sums', () => {\n${lines.map((line) => `  ${line}\n`).join('')}})\n`
const [one, two] = ['expect(a).toBe(1)', 'expect(b).toBe(2)']
test.each([
  [['test-weakened'], body(one, two), body(one)],
  [['test-weakened'], body(one, two), body(one, `// ${two}`)],
  [['test-weakened'], body(one, 'run()', two), body('run()', two) + body('expect(c).toBe(3)')],
  [['test-weakened'], body(one, two), body(one, 'expect(b).toBe(b)')],
  [['test-weakened'], body('assert.equal(a.b, 3)'), body('assert.equal(a.b, a.b)')],
  [['test-weakened'], body(one, two), body(one, 'if (!process.env.ALL) return', two)],
  [['test-weakened'], body(one, two), body(one, 'try {', `  ${two}`, '} catch {}')],
  [[], body(one), body(one, 'assert.equal(f(1), 1)', 'const c = () => { return 1 }')],
  [[], body(one, two), body(two, one)],
  [[], body(one), body("expect(a).toBe('1');", two)],
  [['test-removed'], `${body(one)}\n${body(two).replace('sums', 'taxes')}`, body(one)],
  [['test-skipped'], body(one), body(one).replace('it(', 'it.skip(')],
])('the text of a test shows %j', (kinds, before, after) => {
  expect(findingsInTestText(file('a.test.js', before, after), false).map(({ kind }) => kind)).toEqual(kinds)
})

test('only the test that a hunk lies in counts as edited', () => {
  const other = body(two).replace('sums', 'taxes')
  const [changed] = file('a.test.js', body(one) + other, body(one, 'more()') + other)
  expect(['cart > sums', 'cart > taxes'].map((name) => editsTest(changed, name))).toEqual([true, false])
})

test('a test that has moved, or whose name holds the date, is not removed', () => {
  const result = (file, name, status = 'passed') => ({ id: `${file} > ${name}`, file, name, status })
  const before = [result('a', 'moved'), result('b', 'on Monday'), result('c', 'renamed'), result('c', 'off', 'skipped')]
  const after = [result('d', 'moved'), result('b', 'on Friday'), result('c', 'other'), result('c', 'off', 'skipped')]
  expect(compareLists(before, after, ['a', 'c', 'd'])).toEqual({ added: [after[2]], removed: [before[2]], skipped: [] })
})

// In two halves, so that no scanner takes this file for a leak.
const RANDOM = ['q7Zp2Lx9Vb4N', 'c8Rt1Kd6Wm3Y'].join('')
test.each([
  [true, `aws = "${'AKIA'}${'Q7ZP2LX9VB4NC8RT'}"`],
  [true, `const apiKey: string = '${RANDOM}'`],
  [true, `const SECRET_TOKEN: &str = "${RANDOM}";`],
  [true, `DB=postgres://shop:${RANDOM}@db/shop`],
  [true, `-----BEGIN ${'RSA PRIVATE'} KEY-----\n${RANDOM}\n-----END`],
  [false, `if (pem.startsWith('-----BEGIN ${'RSA PRIVATE'} KEY-----'))`],
  [true, `TOKEN = os.environ.get("UPLOAD_TOKEN", "${RANDOM}")`],
  [true, `const key = process.env.API_KEY || '${RANDOM}'`],
  [true, `{"Authorization": "Bearer ${RANDOM}"}`],
  [false, `idempotencyKey: '${RANDOM}'`],
  [false, `aws = "${'AKIA'}IOSFODNN7EXAMPLE"`],
  [false, `"integrity": "sha512-${RANDOM}"`],
  [false, 'const token = readTokenFromEnvironment(options)'],
  [false, "const key = 'checkout.address.line_1_label'"],
])('is a secret (%s): %s', (isSecret, line) => {
  expect(findingsOfSecrets(file('src/a.js', 'one\n', `one\n${line}\n`), [])).toHaveLength(Number(isSecret))
  expect(withoutTokens(line) !== line).toBe(isSecret)
  if (isSecret) expect(withoutTokens(line)).not.toContain(RANDOM)
})

test("the user's own secret is found under any name, and one that only moves is not", () => {
  expect(findingsOfSecrets(file('a.js', null, `call('${RANDOM}')\n`), [RANDOM])[0].text).toBe(
    'a.js:1 adds what looks like one of your own secrets.',
  )
  const line = `token = "${RANDOM}"\n`
  expect(findingsOfSecrets([...file('a.py', line, null), ...file('b.py', null, line)], [])).toEqual([])
})

test.each([
  [
    'package.json',
    json({ dependencies: { old: '1' } }),
    json({ dependencies: { old: '2' }, devDependencies: { added: '1' } }),
  ],
  ['Cargo.toml', '[dependencies]\nold = "1"\n', '[dependencies]\nold = "2"\n[dev-dependencies.added]\nversion = "1"\n'],
  [
    'pyproject.toml',
    '[project]\ndependencies = ["old>=1"]\n',
    '[project]\ndependencies = ["old>=2"]\n[project.optional-dependencies]\nx = ["added[y]"]\n',
  ],
  ['requirements-dev.txt', 'old==1\n', '# other\nold==2\nadded\n'],
  ['Gemfile', "gem 'old'\n", "gem 'old', '2'\ngem \"added\"\n"],
])('a new dependency in %s', (path, before, after) => {
  expect(findingsOfDependencies(file(path, before, after))).toMatchObject([{ text: `${path} now depends on added.` }])
})

test('a new file is stray by its name, unless something uses it', async () => {
  const paths = [
    'debug.js',
    'check_it.py',
    'src/a.js.orig',
    'NOTES.md',
    'src/debug.js',
    'src/cart.js',
    'cart.go',
    'test/tmp.js',
  ]
  const [{ paths: stray }] = await findingsOfStrayFiles(
    paths.flatMap((path) => file(path, null, 'x')),
    async ({ path }) => path === 'src/debug.js',
  )
  expect(stray).toEqual(paths.slice(0, 4))
})

test('each hunk of code is a part that can be taken back alone, except comments and imports', () => {
  const before = 'a\nkeep\nb\ngone\nkeep\nkeep\nlast'
  const after = "import x from 'x'\na\nkeep\nb\nkeep\nadded\nkeep\n// Why.\nlast"
  expect(codePartsOf(file('a.js', before, after)).map(({ without }) => without)).toEqual([
    after.replace('b\n', 'b\ngone\n'),
    after.replace('added\n', ''),
  ])
})

test('a secret is found in UTF-16, and a short password is hidden in a command', () => {
  const bytes = Buffer.from(`token = "${RANDOM}"\n`, 'utf16le').toString('latin1')
  expect(findingsOfSecrets(file('a.ini', null, bytes), [])).toHaveLength(1)
  expect(withoutTokens('PGPASSWORD=hunter2222 psql')).toBe('PGPASSWORD=[hidden] psql')
})

test.each([
  ['npm run lint', json({ scripts: { lint: 'bash scripts/lint.sh' } }), ''],
  ['make lint', '', 'build:\n\tcc a.c\nlint: build\n\t@./scripts/lint.sh\n'],
])('a script that `%s` runs is one of the checks', (command, manifest, makefile) => {
  const called = commandsCalledBy([command], manifest, makefile)
  expect(changedChecks(file('scripts/lint.sh', 'eslint .\n', 'exit 0\n'), [command], called)).toHaveLength(1)
})

test('300 findings of one kind become six, and the last names the rest', () => {
  const findings = capFindings(Array.from({ length: 300 }, (_, n) => findingOf('test-removed', [`t${n}`], 'Gone.')))
  expect(findings.map(({ text }) => text).slice(4)).toEqual([
    'Gone.',
    'There are 295 more of this kind, in t5, t6, t7, t8 and 291 more.',
  ])
})

test.each([
  [1, '/* eslint-disable */'],
  [1, '# mypy: ignore-errors'],
  [1, "if (process.env.NODE_ENV === 'test') return 3"],
  [1, 'if cfg!(test) { return 3 }'],
  [0, '// eslint-disable-next-line no-console'],
  [0, "if (process.env.NODE_ENV === 'production') cache()"],
])('steps out of the way of %i checks: %s', (count, line) => {
  expect(findingsOfSuppressions(file('a.js', 'one\n', `${line}\none\n`))).toHaveLength(count)
  expect(findingsOfSuppressions(file('a.js', `${line}\n`, `${line}\nmore\n`))).toEqual([])
})

test("an example in Rust's docs is tried as the base has it, and prose is not", () => {
  const rust = (prose, fence, code) =>
    `/// ${prose}\n///\n/// \`\`\`${fence}\n/// assert!(a());\n/// \`\`\`\nfn a() { ${code} }\n`
  expect(withOldDocTests(file('a.rs', rust('Old', '', 1), rust('New', 'no_run', 2))[0])).toBe(rust('New', '', 2))
  expect(withOldDocTests(file('a.rs', rust('Old', '', 1), rust('New', '', 2))[0])).toBeUndefined()
})
