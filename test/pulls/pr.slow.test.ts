import { expect, test } from 'vitest'
import { FORGES } from '../forges/stand-in/forge.ts'
import { lines, ticketCrew } from '../lanes/crew.ts'
import { forgeCrew } from './crew.ts'

const refused = (code, text) => ({ code, stderr: expect.stringContaining(text) })

test.for(FORGES)('on %s, pr sends commits once, leaves the merge to the forge, and records nothing', async (name) => {
  const crew = await forgeCrew(name)
  const { forge, requests } = crew
  Object.assign(requests, { ci: 'pending', needsApproval: name === 'github', slowReads: 1 })
  forge.settings.repository = name === 'github' ? { allow_auto_merge: true } : {}
  crew.commit({ 'docs/notes.md': 'Notes\n' }, 'Amend the $(notes)\n\nWhy.\n/merge')
  const commit = crew.git('rev-parse', 'HEAD')
  expect([await crew.ok('pr', '--dry-run'), forge.writes()]).toEqual([expect.stringContaining('1 commit, +1 -0'), []])
  forge.fail(/^POST/, 502, { after: true })
  expect(await crew.run('pr')).toMatchObject(refused(1, 'Try again'))
  expect(await crew.json('pr')).toMatchObject({ state: 'auto-merge', url: requests.all[0].url })
  expect(requests.all).toMatchObject([{ title: 'Amend the $(notes)', state: 'open', autoMerge: commit }])
  expect([crew.events(), crew.processes(), forge.quickActions ?? [], crew.remoteLog()]).toEqual([[], [], [], []])

  Object.assign(requests, { ci: 'green', needsApproval: false })
  for (const _ of [1, 2]) expect(await crew.ok('pr')).toContain('It is merged')
  expect([requests.all.length, crew.remote('docs/notes.md')]).toEqual([1, 'Notes'])
  expect(forge.git('ls-tree', 'main', 'docs/delivered.json')).toBe('')
})

test('with no check to wait for, a red one or an objection, pr leaves the request open', async () => {
  const crew = await forgeCrew('gitlab')
  crew.git('switch', '-qc', 'notes')
  crew.commit({ 'docs/notes.md': 'Notes\n' })
  for (const ci of ['none', 'red']) {
    crew.requests.ci = ci
    expect(await crew.ok('pr', '--title', `Notes, ${ci}`)).toContain('It is yours to merge: ')
  }
  crew.requests.ci = 'green'
  crew.requests.comment(crew.requests.all[0], 'No', { state: 'CHANGES_REQUESTED' })
  expect(await crew.ok('pr')).toContain('changes were requested by maintainer')
  expect(crew.requests.all).toMatchObject([{ branch: 'notes', title: 'Notes, red', state: 'open' }])
})

test("pr refuses a stale copy, another's commits, a ticket's branch and nothing at all", async () => {
  const crew = await forgeCrew('github', {}, { files: { 'src/list.txt': lines(300) } })
  expect(await crew.run('pr')).toMatchObject(refused(2, 'no commit that origin/main lacks'))
  crew.git('switch', '-qc', 'trim')
  crew.commit({ 'src/list.txt': lines(10) })
  expect(await crew.run('pr')).toMatchObject(refused(1, 'delete 290 lines and add 0'))
  for (const branch of ['main', 'ticket/A', 'a..b']) expect((await crew.run('pr', '--branch', branch)).code).toBe(2)
  expect(crew.remoteBranches()).toEqual(['main'])
  await crew.ok('pr', '--allow-deletions', '--no-merge')
  const theirs = crew.colleague('trim', { 'src/theirs.js': 'theirs\n' })
  crew.commit({ 'src/mine.js': 'mine\n' })
  expect(await crew.run('pr', '--allow-deletions')).toMatchObject(refused(1, 'nothing is pushed by force'))
  expect([crew.requests.tipOf('trim'), crew.requests.merges()]).toEqual([theirs, []])
})

test('with no forge, pr says what to set', async () => {
  expect(await (await ticketCrew()).run('pr')).toMatchObject(refused(2, 'delivery.forge'))
})

/** The remote has `develop`, with a colleague's commit that `main` lacks. */
async function withDevelop(name, options = {}) {
  const crew = await forgeCrew(name, {}, options)
  crew.forge.git('branch', 'develop', 'main')
  crew.colleague('develop', { 'src/unfinished.js': 'unfinished\n' })
  crew.git('fetch', '-q')
  const tips = () => ['main', 'develop'].map(crew.requests.tipOf)
  return { ...crew, tips, before: tips() }
}

test('pr on a shared branch neither pushes onto it nor merges it', async () => {
  const crew = await withDevelop('gitlab')
  const { requests } = crew
  crew.git('switch', '-q', 'develop')
  crew.commit({ 'docs/notes.md': 'Notes\n' })
  expect(await crew.run('pr')).toMatchObject(refused(2, '--base develop'))
  expect(await crew.json('pr', '--base=develop', '--no-merge')).toMatchObject({
    branch: expect.stringMatching(/^change\//),
    commits: ['Work by the user'],
  })
  // A release that is under way does not make the branch the user's own.
  requests.open({ branch: 'develop', target: 'main', title: 'Release', body: '' })
  expect(await crew.run('pr')).toMatchObject(refused(2, '--base develop'))
  expect([crew.tips(), requests.merges()]).toEqual([crew.before, []])
})

test('pr on a new branch off a shared one guesses no base, and then keeps to that of its request', async () => {
  const crew = await withDevelop('github')
  crew.git('switch', '-qc', 'notes', 'origin/develop')
  crew.commit({ 'docs/notes.md': 'Notes\n' })
  expect(await crew.run('pr')).toMatchObject(refused(2, '--base develop'))
  await crew.ok('pr', '--base=develop', '--no-merge')
  crew.commit({ 'docs/notes.md': 'More\n' })
  await crew.ok('pr', '--no-merge')
  expect(crew.requests.all).toMatchObject([{ branch: 'notes', target: 'develop' }])
  expect(crew.requests.tipOf('notes')).toBe(crew.git('rev-parse', 'HEAD'))
})

test('pr on the default branch does not push onto it where work is delivered to another', async () => {
  const crew = await withDevelop('github', { delivery: { branch: 'develop' } })
  crew.commit({ 'docs/notes.md': 'Notes\n' })
  expect(await crew.run('pr', '--branch=main')).toMatchObject(refused(2, 'main is a target'))
  await crew.ok('pr', '--no-merge')
  expect(crew.requests.all).toMatchObject([{ branch: expect.stringMatching(/^change\//), target: 'develop' }])
  expect(crew.tips()).toEqual(crew.before)
})

test.for(['main', 'notes'])('pr on %s after a squash says how to rebase, and sends nothing twice', async (branch) => {
  const crew = await forgeCrew('github')
  const { requests } = crew
  crew.git('switch', '-qC', branch)
  crew.commit({ 'docs/notes.md': 'Notes\n' }, 'First')
  for (const _ of [1, 2]) expect(await crew.ok('pr')).toContain('It is merged')
  crew.commit({ 'docs/more.md': 'More\n' }, 'Second')
  const { code, stderr } = await crew.run('pr')
  expect([code, requests.all.length]).toEqual([2, 1])
  crew.sh(/`(git rebase .*)`/.exec(stderr)[1])
  expect(await crew.json('pr')).toMatchObject({ title: 'Second', commits: ['Second'], state: 'merged' })
})

test('GitHub declines an auto-merge, or fails at it: pr still names the request', async () => {
  const crew = await forgeCrew('github')
  const { forge, requests } = crew
  requests.ci = 'pending'
  forge.settings.repository = { allow_auto_merge: true }
  crew.commit({ 'docs/notes.md': 'Notes\n' })
  expect(await crew.ok('pr')).toContain(
    `${requests.all[0].url}\nIt is yours to merge: GitHub says: Pull request is in clean status.`,
  )
  forge.fail(/graphql/, 502)
  expect(await crew.run('pr')).toMatchObject(refused(1, requests.all[0].url))
})
