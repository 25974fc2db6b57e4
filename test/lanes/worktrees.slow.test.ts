import { existsSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { freePort } from '../../src/system/ports.ts'
import { ticketCrew } from './crew.ts'

const SERVER =
  "require('http').createServer((_, reply) => reply.end(process.cwd())).listen(process.env.PORT, 'localhost')"

test('a new lane lacks .env and dependencies, and two lanes want one port', async () => {
  const config = {
    commands: {
      setup: 'cat .env > deps.lock; mkdir -p deps; touch deps/lib',
      test: 'test -f deps/lib -a -f deps.lock -a -f conf/local.ini',
      dev: 'node server.cjs',
    },
    devserver: { port: await freePort() },
    delivery: { copy: ['.env', 'conf/*.ini'] },
  }
  const crew = await ticketCrew(
    { A: {}, B: {} },
    { config, files: { '.gitignore': 'deps\n.env\n', 'server.cjs': SERVER } },
  )
  crew.write('.env', 'KEY=1\n')
  crew.write('conf/local.ini', 'mine\n')
  await crew.start()
  for (const id of ['A', 'B']) await crew.build(id, { [`src/${id}.js`]: id, 'conf/local.ini': 'edited\n' })
  for (const id of ['A', 'B']) {
    await crew.opened(`${id}.review.1`)
    expect(await (await fetch(crew.task(id).runs[0].url)).text()).toBe(crew.tree(id))
  }
  for (const id of ['A', 'B']) {
    await crew.review(id)
    await crew.ended(id)
    expect(crew.committed()).toEqual(['docs/delivered.json', `src/${id}.js`])
  }
})

test('a set-up that fails asks the user before any role works there', async () => {
  const crew = await ticketCrew({ A: {} }, { config: { commands: { setup: 'cat "$HOME/token"', test: 'true' } } })
  await crew.start()
  const ask = await crew.asked('workspace')
  expect(ask.text).toMatch(/could not be set up[\s\S]*No such file/)
  crew.sh('touch "$HOME/token"')
  await crew.ok('answer', ask.id, 'yes')
  await crew.build('A', undefined, 2)
  await crew.opened('A.review.1')
})

test('four lanes are made at once, beside the checkout, and no stray branch is left', async () => {
  const ids = ['A', 'B', 'C', 'D']
  const crew = await ticketCrew(Object.fromEntries(ids.map((id) => [id, {}])))
  await crew.start()
  for (const id of ids) await crew.opened(`${id}.build.1`)
  expect(ids.map((id) => crew.sh('git branch --show-current; git status --short', id))).toEqual(
    ids.map((id) => `ticket/${id}\n`),
  )
  expect(ids.map(crew.tree)).toEqual([1, 2, 3, 4].map((lane) => `${crew.dir}-lane-${lane}`))
  expect(new Set(ids.map((id) => crew.task(id).worktree.port)).size).toBe(4)
  await Promise.all(ids.map((id) => crew.ok('task', 'cancel', id)))
  for (const id of ids) await crew.worktreeIs(id, 'removed')
  expect([crew.branches(), crew.dirty()]).toEqual([['main'], []])
})

test('a lane with uncommitted work is emptied and filled again: the work is kept', async () => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.opened('A.build.1')
  crew.put('A', { 'src/draft.js': 'draft\n', 'src/shop.js': null })
  expect(await crew.ok('task', 'cancel', 'A')).toContain('Its changes are saved as ticket/A')
  expect([existsSync(`${crew.tree('A')}/src/draft.js`), crew.git('show', 'ticket/A:src/draft.js')]).toEqual([
    false,
    'draft',
  ])
  await crew.ok('task', 'retry', 'A')
  await crew.opened('A.build.2')
  expect([crew.get('A', 'src/draft.js'), existsSync(`${crew.tree('A')}/src/shop.js`)]).toEqual(['draft\n', false])
})

test('the journal is purged under a ticket: the next start takes up what was reported, and the rest is saved', async () => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.build('A', { 'src/first.js': 'first\n' })
  await crew.report('A.review.1', 'fail')
  await crew.opened('A.build.2')
  crew.put('A', { 'src/draft.js': 'draft\n' })
  const { stderr } = await crew.run('stop', '--force', '--purge')
  expect(crew.git('show', `${/saved as (\S+)\./.exec(stderr)[1]}:src/draft.js`)).toBe('draft')
  await crew.start()
  await crew.deliver('A')
  expect(crew.committed()).toEqual(['docs/delivered.json', 'src/A.js', 'src/first.js'])
})

test('a lane that the user deletes is made again with its work', async () => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.build('A')
  await crew.opened('A.review.1')
  rmSync(crew.tree('A'), { recursive: true })
  expect(await crew.run('report', 'A.review.1', '--verdict=pass')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('made again'),
  })
  await crew.worktreeIs('A', 'ready')
  await crew.review('A')
  await crew.ended('A')
  expect(crew.read('src/A.js')).toBe('A\n')
})

test('the user deletes every lane during a build: the builder is told, and the ticket still lands', async () => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.opened('A.build.1')
  crew.sh('rm -r "$PWD-lane-1" "$PWD-lane-check"')
  expect(await crew.run('report', 'A.build.1', '--verdict=pass')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Redo what this run changed'),
  })
  await crew.worktreeIs('A', 'ready')
  await crew.deliver('A')
  expect([crew.committed(), crew.events('ask.raised')]).toEqual([['docs/delivered.json', 'src/A.js'], []])
})

test('the tests or a judge leave files that git does not ignore: they are not committed, and cause no re-review', async () => {
  const crew = await ticketCrew({ A: { scope: 'src/**' } }, { files: { 'test.sh': 'echo $$ > coverage.txt' } })
  await crew.start()
  await crew.build('A')
  await crew.opened('A.review.1')
  crew.put('A', { 'notes.txt': 'notes\n' })
  await crew.review('A')
  await crew.worktreeIs('A', 'removed')
  expect([crew.committed(), crew.branches()]).toEqual([['docs/delivered.json', 'src/A.js'], ['main']])
  expect(crew.git('ls-tree', '--name-only', 'refs/agentcrew/left/A')).toBe('notes.txt')
})

test("a ticket's branch that the user has checked out is left alone", async () => {
  const crew = await ticketCrew({ A: {} }, { config: { delivery: { branch: 'main' } } })
  crew.git('switch', '-qc', 'ticket/A')
  await crew.start()
  expect(await crew.answer('workspace', 'no')).toContain(`ticket/A is checked out at ${crew.dir}`)
  await crew.ended('A', 'failed')
  expect(crew.branches()).toEqual(['main', 'ticket/A'])
})

test('with core.autocrlf, a lane shows no change that nobody made', async () => {
  const crew = await ticketCrew({ A: {}, B: {} }, { files: { 'test.sh': 'true #', 'src/list.txt': '1\n2\n3\n4\n5\n' } })
  crew.git('config', 'core.autocrlf', 'true')
  await crew.start()
  await crew.build('B', { 'src/list.txt': '1\r\n2\r\n3\r\n4\r\nB\r\n' })
  await crew.deliver('A', { 'src/list.txt': 'A\r\n2\r\n3\r\n4\r\n5\r\n' })
  await crew.review('B')
  await crew.ended('B')
  expect([crew.git('show', 'HEAD:src/list.txt'), crew.dirty()]).toEqual(['A\n2\n3\n4\nB', []])
})

test("the user commits in a lane while a judge looks at it: their commit outlives the ticket's branch", async () => {
  const crew = await ticketCrew()
  await crew.start()
  await crew.build('A')
  await crew.opened('A.review.1')
  crew.sh('echo mine > mine.txt; git add mine.txt; git commit -qm Mine', 'A')
  await crew.review('A')
  await crew.worktreeIs('A', 'removed')
  expect([crew.branches(), crew.git('log', '--format=%s', 'refs/agentcrew/left/A')]).toEqual([
    ['main'],
    expect.stringContaining('Mine'),
  ])
})

test("the user works on a waiting ticket's branch in their checkout: their commit joins the ticket", async () => {
  const crew = await ticketCrew()
  await crew.ok('start')
  await crew.build('A')
  await crew.review('A')
  await crew.worktreeIs('A', 'resting')
  crew.git('switch', '-q', 'ticket/A')
  crew.commit({ 'src/A.js': 'better\n' })
  await crew.answer('approval', 'yes')
  await crew.asked('workspace')
  expect(crew.dirty()).toEqual([])
  crew.git('switch', '-q', 'main')
  await crew.start()
  await crew.review('A', 2)
  await crew.ended('A')
  expect(crew.read('src/A.js')).toBe('better\n')
})

test('a cancel in the middle of a check does not take what the tests left for work', async () => {
  const crew = await ticketCrew(
    { A: {} },
    { files: { 'test.sh': 'test -e src/A.js || exit 0; echo x > coverage.txt; echo ran > "$HOME/../ran"; sleep 600' } },
  )
  await crew.start()
  await crew.build('A')
  await crew.until('the tests to run', () => crew.noted('ran').length)
  await crew.ok('task', 'cancel', 'A')
  await crew.worktreeIs('A', 'removed')
  expect(crew.git('diff', '--name-only', 'main', 'ticket/A')).toBe('src/A.js')
})
