import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { FORGE_TOOLS } from '../../scripts/forge-tools.mjs'
import { lines } from '../lanes/crew.ts'
import { forgeCrew, SHORT } from './crew.ts'

test('the head moves after the review, as the merge is asked for: no merge', async () => {
  const crew = await forgeCrew('github')
  const { forge, requests } = crew
  let theirs = ''
  forge.fail(/^PUT .*\/merge$/, () => {
    theirs = crew.colleague('ticket/A', { 'src/A.js': 'theirs\n', 'src/more.js': 'more\n' })
  })
  await crew.start()
  await crew.build('A')
  await crew.review('A')
  const { id, text } = await crew.asked('approval')
  expect(text).toMatch(/no check or judge here has seen[\s\S]*by Colleague\n- src\/A\.js\n- src\/more\.js/)
  expect([requests.merges().map(({ status }) => status), crew.remoteLog()]).toEqual([[409], []])

  await crew.ok('answer', id, 'yes')
  await crew.opened('A.review.2')
  expect([crew.get('A', 'src/A.js'), requests.tipOf('ticket/A')]).toEqual(['theirs\n', theirs])
  crew.colleague('main', { 'src/other.js': 'other\n' })
  await crew.review('A', 2)
  await crew.ended('A')
  expect(['A', 'more', 'other'].map((file) => crew.remote(`src/${file}.js`))).toEqual(['theirs', 'more', 'other'])
  expect(forge.git('rev-list', requests.of('A').head)).toContain(theirs)
})

test('a person merges the target into the branch: nobody is asked, their commit stays, and a merge into another branch delivers nothing', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT, files: { 'src/list.txt': lines(20) } })
  const { forge, requests } = crew
  await crew.ok('start')
  await crew.build('A', { 'src/list.txt': lines(20).replace('line 1\n', 'first\n') })
  await crew.waits('A', 'your merge')
  const request = requests.of('A')
  const offered = requests.headOf(request)
  // What touches other files leaves a supervised request as it is, even with the trailer of a task of the same id.
  const twin = 'git commit -q --allow-empty -m Twin -m "Crew-Run: A.land.1"'
  const tip = crew.colleague('main', { 'src/other.js': 'other\n' }, twin)
  await crew.run('start', '--wait')
  expect([crew.git('rev-parse', 'origin/main'), requests.headOf(request)]).toEqual([tip, offered])

  const theirs = crew.colleague('ticket/A', {}, 'git merge -q --no-edit origin/main')
  crew.colleague('main', { 'src/list.txt': lines(20).replace('line 18\n', 'last\n') })
  await crew.until('the update', () => !requests.isBehind(request))
  expect(forge.git('rev-list', 'ticket/A')).toContain(theirs)
  expect(forge.git('show', 'ticket/A:src/list.txt')).toMatch(/first[\s\S]*last/)
  expect(crew.events('ask.raised').map(({ kind }) => kind)).toEqual(['merge'])

  await crew.waits('A', 'your merge')
  forge.git('branch', 'other', 'main')
  requests.merge(Object.assign(request, { target: 'other' }))
  await crew.waits('A', 'counts as merged, but origin/main does not have it')
  expect([crew.task('A').commits, crew.remoteBranches()]).toEqual([[], ['main', 'other', 'ticket/A']])
})

test('a branch that is behind is checked again first, and the user keeps their own work', async () => {
  const test = 'if [ -f src/A.js ] && [ -f src/B.js ]; then echo "FAIL: not both"; exit 1; fi'
  const crew = await forgeCrew('gitlab', { A: {} }, { flow: SHORT, files: { 'test.sh': test } })
  const { forge, requests } = crew
  forge.git('config', 'receive.denyNonFastForwards', 'true')
  crew.commit({ 'src/private.js': 'not pushed\n' })
  const own = crew.git('rev-parse', 'HEAD')
  requests.ci = 'pending'
  await crew.start()
  await crew.build('A')
  await crew.waits('A', "the forge's checks")
  crew.colleague('main', { 'src/B.js': 'B\n' })
  requests.ci = 'green'
  await crew.opened('A.build.2')
  expect([crew.task('A').reports.land.body, requests.merges()]).toEqual([expect.stringContaining('not both'), []])
  await crew.build('A', { 'src/A.js': null, 'src/a2.js': 'A\n' }, 2)
  await crew.ended('A')
  expect(forge.git('ls-tree', '--name-only', 'main', 'src/')).toBe('src/B.js\nsrc/a2.js\nsrc/shop.js')
  expect(crew.git('rev-parse', 'HEAD')).toBe(own)
  expect(crew.artifact('land-v2.md', 'A')).toMatch(/Your main has 1 commit that origin lacks.*git pull --rebase/)
  // The local ledger lacks it.
  expect(await crew.ok('start', '--dry-run')).toContain('There is nothing to do')
})

test('a protection is not bypassed, though an administrator could', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT, debian: existsSync(FORGE_TOOLS.debian) })
  const { forge, requests } = crew
  forge.settings.repository = { allow_squash_merge: false, allow_merge_commit: true }
  requests.needsApproval = true
  const following = crew.run('start', '--autonomous', '--wait')
  await crew.build('A')
  expect(await following).toMatchObject({ code: 1, stdout: expect.stringContaining('the forge to allow its merge') })
  expect(requests.merges()).toEqual([])
  forge.fail(/^PATCH .*issues/, 403)
  Object.assign(requests, { needsApproval: false, closesIssues: false })
  await crew.ended('A')
  await crew.worktreeIs('A', 'removed')
  expect([requests.of('A').how, crew.state().asks]).toEqual(['merge', {}])
  expect(crew.artifact('land-v1.md', 'A')).toContain('Its issue is still open')
  expect(await crew.run('verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('A: its issue #1 is open'),
  })
})

test('a request that is closed unmerged asks the user each time, and a merge is noticed while they are asked', async () => {
  const crew = await forgeCrew('gitlab', { A: {} }, { flow: SHORT })
  const { requests } = crew
  await crew.ok('start')
  await crew.build('A')
  await crew.waits('A', 'your merge')
  requests.close(requests.of('A'))
  expect((await crew.asked('approval')).text).toContain('closed without a merge')
  await crew.run('start', '--wait')
  expect([requests.all.length, crew.task('A').commits]).toEqual([1, []])
  requests.of('A').state = 'open'
  await crew.answer('approval', 'yes')
  await crew.waits('A', 'your merge')
  requests.close(requests.of('A'))
  expect([(await crew.asked('approval')).text, requests.all.length]).toEqual([
    expect.stringContaining('closed without a merge'),
    1,
  ])
  await crew.answer('approval', 'yes')
  await crew.waits('A', 'your merge')
  expect(requests.all.map(({ state }) => state)).toEqual(['closed', 'open'])

  crew.colleague('ticket/A', { 'src/A.js': 'theirs\n' })
  await crew.asked('approval')
  requests.merge(requests.of('A'))
  await crew.ended('A')
  expect([crew.read('src/A.js'), crew.remoteBranches(), crew.state().asks]).toEqual(['theirs\n', ['main'], {}])
})

test('a person merges while the builder answers a comment: the later work is kept, and not lost or pushed', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT })
  const { requests } = crew
  await crew.ok('start')
  await crew.build('A')
  requests.comment(await crew.opens('A'), 'Say more')
  await crew.opened('A.build.2')
  requests.merge(requests.of('A'))
  await crew.build('A', { 'src/A.js': 'more\n' }, 2)
  await crew.ended('A')
  expect([crew.remote('src/A.js'), requests.all.length]).toEqual(['A', 1])
  expect(crew.git('show', 'refs/agentcrew/left/A^:src/A.js')).toBe('more')
})

test('a squash without the trailer is recognised before the forge calls the request merged', async () => {
  const crew = await forgeCrew('gitlab', { A: {} }, { flow: SHORT })
  const { requests } = crew
  await crew.ok('start')
  await crew.build('A')
  await crew.waits('A', 'your merge')
  const commit = requests.merge({ ...requests.of('A') })
  await crew.ended('A')
  expect([crew.task('A').commits, crew.remoteBranches(), crew.git('rev-parse', 'HEAD')]).toEqual([
    [commit],
    ['main'],
    commit,
  ])
})

test('a `lane` flow that lands twice, with no CI: a ticket goes through the forge, and any other task stays local', async () => {
  const flow = `${SHORT.replace('worktree', 'lane')}  - { name: docs, role: builder, when: docs }
  - { name: land-docs, action: land, when: docs }
`
  const crew = await forgeCrew('github', { A: { tags: ['docs'] } }, { flow })
  const { requests } = crew
  requests.ci = 'none'
  await crew.start()
  await crew.build('A')
  await crew.opened('A.docs.1')
  crew.put('A', { 'README.md': 'A\n' })
  await crew.report('A.docs.1')
  await crew.ended('A')
  expect(requests.all.map(({ state, body }) => [state, body.includes('Closes #1')])).toEqual([
    ['merged', true],
    ['merged', false],
  ])
  await crew.add()
  await crew.build('TASK-1')
  await crew.ended()
  expect([crew.landed()[0], crew.remoteLog().length, requests.all.length]).toEqual(['Add a cart', 2, 2])
})

test('a stale change that would delete 200 lines is not pushed until the user says yes', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT, files: { 'src/list.txt': lines(300) } })
  await crew.start()
  await crew.build('A', { 'src/list.txt': lines(10) })
  expect([(await crew.asked('approval')).text, crew.remoteBranches()]).toEqual([
    expect.stringContaining('would delete 290 lines'),
    ['main'],
  ])
})
