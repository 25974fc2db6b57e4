// Worktrees and landings in repositories as people really have them.
import { expect, test } from 'vitest'
import { ticketCrew } from './crew.ts'

const SUBMODULE = (path) =>
  `git init -q ../lib; git -C ../lib -c user.name=a -c user.email=a@b commit -q --allow-empty -m Begin
   git -c protocol.file.allow=always submodule -q add "$PWD/../lib" ${path}; git commit -qm "Add a submodule"`

test('odd names, links, modes, binary files and renames survive a rebase, with docs ignored', async () => {
  const crew = await ticketCrew({ A: {} }, { files: { '.gitignore': 'docs\n' } })
  await crew.start()
  await crew.opened('A.build.1')
  crew.put('A', { 'src/:(top) "é"\n*.js': 'odd\n', 'src/logo.png': Buffer.from([0, 255, 13, 10]) })
  crew.sh('mv src/shop.js src/store.js; ln -s store.js src/link; chmod +x test.sh', 'A')
  await crew.report('A.build.1')
  await crew.opened('A.review.1')
  const built = crew.git('rev-parse', 'ticket/A:src')
  crew.commit({ 'test.sh': 'true\n' })
  await crew.review('A')
  await crew.ended('A')
  expect([crew.git('rev-parse', 'HEAD:src'), crew.dirty(), crew.ledger().length]).toEqual([built, [], 1])
  expect(crew.sh('test -x test.sh; cat test.sh; readlink src/link')).toBe('true\nstore.js\n')
})

test('a repository has a submodule, and git is set to recurse', async () => {
  const crew = await ticketCrew()
  crew.sh(`${SUBMODULE('lib')}; git config submodule.recurse true`)
  await crew.start()
  await crew.deliver('A')
  expect([crew.committed(), crew.dirty()]).toEqual([['docs/delivered.json', 'src/A.js'], []])
  await crew.ok('verify')
})

test('docs is a submodule: the ledger does not take its place', async () => {
  const crew = await ticketCrew({}, { files: { 'tickets/A.md': '---\nid: A\ntitle: A\n---\n' } })
  crew.sh(`rm -rf docs; ${SUBMODULE('docs')}`)
  expect(await crew.run('start', 'tickets/')).toMatchObject({ code: 2, stderr: expect.stringContaining('a submodule') })
})

test.each([
  ['has its git folder elsewhere', 'git init -q --separate-git-dir ../store'],
  [
    'is itself a linked worktree',
    `d=$PWD; mv .git ../store; git -C ../store config core.bare true
     git -C ../store worktree add -q --no-checkout "$d/../link" main; mv ../link/.git .; git worktree repair; git reset -q`,
  ],
])('the checkout %s', async (_, script) => {
  const crew = await ticketCrew()
  crew.sh(script)
  await crew.start()
  await crew.deliver('A')
  expect([crew.read('src/A.js'), crew.dirty()]).toEqual(['A\n', []])
})

test("a landing that would overwrite the user's edit that they hide from git asks first", async () => {
  const crew = await ticketCrew()
  crew.sh('git update-index --skip-worktree src/shop.js; echo mine > src/shop.js')
  await crew.start()
  await crew.build('A', { 'src/shop.js': 'new\n' })
  await crew.review('A')
  expect([(await crew.asked('blocked')).text, crew.read('src/shop.js')]).toEqual([
    expect.stringContaining('- src/shop.js'),
    'mine\n',
  ])
})

test('a ticket rewrites .gitignore: the copied .env is still not committed', async () => {
  const crew = await ticketCrew({ A: {} }, { files: { '.gitignore': '.env\n' } })
  crew.sh('echo KEY=1 > .env; ln -s nowhere .env.local')
  await crew.start()
  await crew.build('A', { '.gitignore': 'dist\n' })
  await crew.opened('A.review.1')
  expect([crew.get('A', '.env'), Object.keys(crew.task('A').changes)]).toEqual(['KEY=1\n', ['.gitignore']])
})

test('a pre-commit hook rewrites files, from a folder that git ignores: that is judged again, and lands', async () => {
  const crew = await ticketCrew({ A: {} }, { files: { '.gitignore': '.husky\n' } })
  crew.write('.husky/pre-commit', '#!/bin/sh\necho tidy > src/A.js\n', { mode: 0o755 })
  crew.git('config', 'core.hooksPath', '.husky')
  await crew.start()
  await crew.build('A')
  for (const attempt of [1, 2]) await crew.review('A', attempt)
  await crew.ended('A')
  expect([crew.git('show', 'HEAD:src/A.js'), crew.dirty()]).toEqual(['tidy', []])
})

test('git has no identity, and HEAD is detached meanwhile: the user is asked, and nothing is lost', async () => {
  const crew = await ticketCrew()
  await crew.start()
  crew.sh('git switch -q --detach; git config user.name ""')
  await crew.build('A')
  await crew.review('A')
  expect((await crew.asked('blocked')).text).toContain('git does not know who you are')
  crew.git('config', 'user.name', 'Ada')
  await crew.answer('blocked', 'yes')
  await crew.ended('A')
  expect([crew.git('show', 'main:src/A.js'), crew.exists('src/A.js'), crew.dirty()]).toEqual(['A', false, []])
})

test('the user rewrites the branch meanwhile: what they dropped does not come back', async () => {
  const crew = await ticketCrew()
  crew.commit({ 'src/oops.js': 'oops\n' })
  await crew.start()
  await crew.build('A')
  crew.git('reset', '-q', '--hard', 'HEAD~')
  await crew.review('A')
  await crew.ended('A')
  expect([crew.git('ls-files', 'src'), crew.dirty()]).toEqual(['src/A.js\nsrc/shop.js', []])
})

test('the checkout is sparse: a change lands, and what is outside it stays', async () => {
  const crew = await ticketCrew({ A: {} }, { files: { 'far/away.txt': 'far\n' } })
  crew.git('sparse-checkout', 'set', 'src', 'docs', '.agent-crew')
  await crew.start()
  await crew.build('A')
  crew.commit({ 'src/shop.js': 'moved on\n' })
  await crew.review('A')
  await crew.ended('A')
  expect([crew.committed(), crew.dirty()]).toEqual([['docs/delivered.json', 'src/A.js'], []])
})
