// A hand-off takes shortcuts around git. Each has to give what git itself would.
import { chmodSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { tryGit, warmUpGit } from '../../src/git/git.ts'
import { areIntact } from '../../src/git/intact.ts'
import { patchBetween, patchOf } from '../../src/git/patch.ts'
import { takeSpare } from '../../src/git/spares.ts'
import { snapshot, versionsIn } from '../../src/git/trees.ts'
import { sandbox, until } from '../support/sandbox.ts'

const ODD = `it's "a" $(touch pwned) \`id\` \\n *\n店.js`
const LONG = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join('')

function repository(files = {}) {
  const box = sandbox({ folder: "the 'shop' $HOME", files })
  const own = process.env
  process.env = box.env
  onTestFinished(() => {
    for (let spare = takeSpare(); spare; spare = takeSpare()) spare.stdin.end()
    process.env = own
  })
  return box
}

test.each([
  ['other text of the same size', (box) => box.write('a.js', 'two\n')],
  ['a new mode', (box) => chmodSync(join(box.dir, 'a.js'), 0o755)],
  ['its removal', (box) => rmSync(join(box.dir, 'a.js'))],
  ['the return of a deleted one', (box) => box.write('gone.js', '')],
  [
    'a link to the same text',
    (box) => {
      box.git('mv', 'a.js', 'b.js')
      symlinkSync('b.js', join(box.dir, 'a.js'))
    },
  ],
])('files are intact until %s', async (_, change) => {
  const box = repository({ 'a.js': 'one\n', [ODD]: '' })
  const versions = await versionsIn(box.dir, 'HEAD', ['a.js', ODD, 'gone.js'])
  expect(areIntact(box.dir, versions)).toBe(true)
  change(box)
  expect(areIntact(box.dir, versions)).toBe(false)
})

test('the patch that is made ahead is the one that would be made afterwards', async () => {
  const box = repository({ 'old.js': LONG, 'edited.js': 'one\n', 'gone.js': 'gone\n', 'mine.js': 'one\n' })
  box.git('mv', 'old.js', 'new.js')
  box.git('rm', '-q', 'gone.js')
  const written = { 'edited.js': 'two\n', 'mine.js': 'two\n', [ODD]: 'odd\n', 'logo.png': '\0\x01' }
  for (const [path, text] of Object.entries(written)) box.write(path, text)
  const paths = ['old.js', 'new.js', 'gone.js', 'edited.js', ODD, 'logo.png']
  const { changes, text } = await patchBetween(box.dir, 'HEAD', await snapshot(box.dir), paths)
  expect(Object.keys(changes).sort()).toEqual(paths.toSorted())
  expect(text).toContain('rename to new.js')
  expect(text).toBe(await patchOf(box.dir, changes))
})

test('a spare shell passes words and folders as they are, and gives what git gives', async () => {
  const box = repository({ [ODD]: 'odd\n' })
  const commands = [
    ['ls-files', '-z', '--', ODD],
    ['rev-parse', '--sq-quote', '', ODD],
    ['cat-file', '-p', 'nothing'],
  ]
  const results = () =>
    Promise.all([
      ...commands.map((args) => tryGit(box.dir, args)),
      tryGit(box.dir, ['ls-files'], { index: join(box.base, ODD) }),
    ])
  const direct = await results()
  expect(direct.map(({ code }) => code)).toEqual([0, 0, 128, 0])
  warmUpGit()
  expect(await results()).toEqual(direct)
  expect(takeSpare()).toBeUndefined()
  expect(box.exists('pwned')).toBe(false)
})

test('a spare that has been killed is passed over', async () => {
  const box = repository()
  warmUpGit()
  const children = async () =>
    (await box.exec('pgrep', ['-P', String(process.pid), '-x', 'sh'])).stdout.split('\n').filter(Boolean)
  const spares = await children()
  expect(spares).toHaveLength(4)
  for (const pid of spares) process.kill(Number(pid), 'SIGKILL')
  await until('their end', async () => !(await children()).length)
  expect(await tryGit(box.dir, ['branch', '--show-current'])).toMatchObject({ ok: true, stdout: 'main\n' })
})
