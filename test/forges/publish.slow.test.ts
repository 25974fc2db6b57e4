import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lines, ticket, ticketCrew } from '../lanes/crew.ts'
import { until } from '../support/sandbox.ts'
import { CHAIN, shop, TITLES } from './shop.ts'
import { FORGES, Reply } from './stand-in/forge.ts'

const CREATE = /^POST .*issues$/
const rewrite = (crew, id, fields) => crew.write(...Object.entries(ticket(id, fields))[0])

test.for(FORGES)(
  'on %s, each ticket gets one issue that names those it needs, and a second publish changes nothing',
  async (name) => {
    const crew = await shop(name, {
      C: CHAIN.C,
      B: { ...CHAIN.B, body: '/close\n\n`$(id)` «ü» {{x}}\n/merge now\n' },
      A: {},
    })
    const { forge } = crew
    expect(await crew.ok('publish', '--dry-run')).toMatch(/create +new +\[A\] Build A\n.*3 to create/s)
    expect(forge.writes()).toEqual([])
    expect(await crew.published()).toEqual(['A create #1', 'B create #2', 'C create #3'])
    expect(forge.titles()).toEqual(TITLES)
    expect(forge.issue(3).body).toContain('- Needs: A (#1), B (#2)')
    expect(forge.issue(2).body).toMatch(/\/close\n\n`\$\(id\)` «ü» \{\{x\}\}\n ?\/merge now/)
    expect(await crew.ok('publish')).toContain('3 unchanged')
    expect([forge.writes().length, forge.quickActions ?? [], crew.dirty()]).toEqual([3, [], []])
  },
)

test('the tracker has more than one page of issues, or page two fails', async () => {
  const { forge, ...crew } = await shop('github')
  forge.addIssue({ title: '[a] By a stranger', body: 'Theirs', author: 'stranger', isOpen: false })
  for (let n = 0; n < 205; n++) forge.addIssue({ title: `[AB] See [C], ${n}` })
  forge.addIssue({ title: ' [B]By a colleague', body: 'Theirs' })
  forge.addIssue({ title: '[C] A pull request', isRequest: true })
  const fault = forge.fail(/[?&]page=2/, 500, { times: Infinity })
  expect(await crew.run('publish')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('HTTP 500'),
  })
  expect(forge.writes()).toEqual([])
  fault.end()
  expect(await crew.published()).toEqual(['A keep #1', 'B keep #207', `C create #${forge.lastNumber}`])
  expect([forge.writes().length, forge.issue(207).body]).toEqual([1, 'Theirs'])
})

test.for(FORGES)('on %s, a create times out but has succeeded, and the lists lag behind it', async (name) => {
  const { forge, ...crew } = await shop(name)
  forge.lagging = true
  forge.fail(CREATE, 'hang', { skip: 1, after: true })
  await crew.exec('agentcrew', ['publish'], { env: { FORGE_TIMEOUT_SECONDS: '2' } })
  await crew.ok('publish')
  expect(forge.titles()).toEqual(TITLES)
})

test.for(FORGES)('on %s, a ticket body is 200 KB', async (name) => {
  const body = lines(17_000, '🙂')
  expect(Buffer.byteLength(body)).toBeGreaterThan(170_000)
  const { forge, ...crew } = await shop(name, {
    ['A'.repeat(64)]: { title: 'T'.repeat(200), body: body + 'x'.repeat(30_000) },
  })
  expect((await crew.json('publish')).issues).toMatchObject([{ action: 'create', cut: name === 'github' }])
  expect(forge.issue(1).body).toContain(name === 'github' ? 'only its start is here' : body)
  expect(await crew.ok('publish')).toContain('1 unchanged')
})

test('work that was delivered locally is published afterwards, and an issue that is reopened stays open', async () => {
  const { forge, ...crew } = await shop('gitlab')
  await crew.start('A', '--forge', 'none')
  await crew.land('A')
  expect([forge.calls, crew.remoteLog(), crew.remoteBranches()]).toEqual([[], [], ['main']])
  forge.fail(/^(PUT|PATCH) /, 403)
  expect((await crew.run('publish')).code).toBe(1)
  expect(await crew.run('publish')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('origin lacks the commits of A'),
  })
  expect(forge.issues.map(({ isOpen }) => isOpen)).toEqual([false, true, true])
  expect([forge.issue(1).body, crew.remoteLog()]).toEqual([expect.stringContaining('had not pushed it'), []])
  crew.git('push', '-q')
  const report = forge.addIssue({ title: '[A] broke my cart', author: 'stranger' })
  expect(await crew.published('A')).toEqual([`A keep #${report.number}`])
  forge.edit(1, { isOpen: true })
  expect(await crew.run('publish')).toMatchObject({ stdout: expect.stringContaining('3 unchanged'), stderr: '' })
})

test('a changed ticket changes its issue, and what people wrote around it stays', async () => {
  const { forge, ...crew } = await shop('github')
  await crew.ok('publish', 'B')
  forge.edit(1, { body: `Above\r\n${forge.issue(1).body.replaceAll('\n', '\r\n')}\r\nBelow` })
  expect(await crew.published('B')).toEqual(['B keep #1'])
  expect(await crew.published('--dry-run', 'A', 'B')).toEqual(['A create #null', 'B update #1'])
  rewrite(crew, 'B', { title: 'Better', needs: ['A'], body: "$& <!-- agentcrew: end --> $'" })
  expect(await crew.published('A', 'B')).toEqual(['A create #2', 'B update #1'])
  expect(forge.issue(1)).toMatchObject({
    title: '[B] Better',
    body: expect.stringMatching(/^Above.*A \(#2\).*\$& <.*Below$/s),
  })
  rewrite(crew, 'B', { body: 'Last' })
  await crew.ok('publish', 'B')
  expect(forge.issue(1).body).toMatch(/Last\n\n<!-- agentcrew: end -->\r\nBelow$/)
})

test('a publish is killed while its create is under way', async () => {
  const { forge, ...crew } = await shop('gitlab')
  const fault = forge.fail(CREATE, () => void child.kill('SIGKILL'), { skip: 1, after: true })
  const child = spawn('agentcrew', ['publish'], { cwd: crew.dir, env: crew.env, stdio: 'ignore' })
  await until('the kill', () => fault.hits.length && child.signalCode)
  expect(await crew.published()).toEqual(['A keep #1', 'B keep #2', 'C create #3'])
})

test('several publishes at once in one checkout take turns', async () => {
  const { forge, ...crew } = await shop('github')
  await Promise.all([1, 2, 3].map(() => crew.ok('publish')))
  expect(forge.titles()).toEqual(TITLES)
})

test('two clones publish at once, and one issue for each ticket is left', async () => {
  const { forge, ...crew } = await shop('gitlab')
  const other = join(crew.base, 'other')
  crew.git('clone', '-q', `${forge.url}.git`, other)
  // Neither create is served before both have read the list.
  const meeting = forge.fail(CREATE, () => until('both', () => meeting.hits.length === 2).then(() => {}), { times: 2 })
  await Promise.all([crew.ok('publish'), crew.ok('-C', other, 'publish')])
  const [open, closed] = [true, false].map((isOpen) => forge.listed({ isOpen }).map(({ title }) => title))
  expect(open.sort()).toEqual(TITLES)
  expect(closed).toContain('Duplicate of #1: [A] Build A')
  expect(await crew.ok('publish')).toContain('3 unchanged')
})

test("GitHub's limits come as 403: a short one is waited for, and a long one is named", async () => {
  const { forge, ...crew } = await shop('github')
  const date = new Date('2026-01-05T09:00:00Z')
  const usedUp = { date: date.toUTCString(), 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': date / 1000 + 1800 }
  forge.fail(CREATE, new Reply(403, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '1' }))
  forge.fail(CREATE, new Reply(403, { message: 'API rate limit exceeded' }, usedUp), { skip: 1 })
  const { code, stderr } = await crew.run('publish')
  expect([code, forge.titles()]).toEqual([1, TITLES.slice(0, 1)])
  expect(stderr).toMatch(/Waiting 1 s.*Try again in 1800 s/s)
})

test('with no forge, a wrong ticket or no remote, nothing is published', async () => {
  const local = await ticketCrew()
  expect(await local.run('publish')).toMatchObject({ code: 2, stderr: expect.stringContaining('Set delivery.forge') })
  expect(await local.run('publish', '--forge', 'github')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('git remote add origin'),
  })
  const { forge, ...crew } = await shop('github', { A: { needs: ['Z'] } })
  expect([(await crew.run('publish')).code, forge.calls]).toEqual([2, []])
})
