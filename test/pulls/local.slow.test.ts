// Where work through the forge and local work meet.
import { expect, test } from 'vitest'
import { forgeCrew, SHORT } from './crew.ts'

const TWICE = `${SHORT}  - { name: docs, role: builder }
  - { name: land-docs, action: land }
`

test('the login expires after the merge: local is not offered, and loses no later step if it is given', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: TWICE })
  const { forge, requests } = crew
  requests.closesIssues = false
  await crew.start()
  forge.fail(/^PATCH .*issues/, 401)
  await crew.build('A')
  await crew.asked('forge')
  expect((await crew.status()).asks).toMatchObject([
    { text: expect.stringContaining('A is merged'), answers: expect.not.stringContaining('local') },
  ])
  await crew.answer('forge', 'local')
  await crew.opened('A.docs.1')
  crew.put('A', { 'README.md': 'About A\n' })
  await crew.report('A.docs.1')
  await crew.ended('A')
  expect(crew.task('A').commits).toEqual([requests.of('A').commit, crew.git('rev-parse', 'HEAD')])
  expect([crew.read('src/A.js'), crew.read('README.md'), crew.dirty()]).toEqual(['A\n', 'About A\n', []])
})

test("a need was merged on the forge, and the user's branch has diverged: nothing starts or finishes locally without it", async () => {
  const crew = await forgeCrew('github', { A: {}, B: { needs: ['A'] }, C: { needs: ['A'] } }, { flow: SHORT })
  crew.commit({ 'src/private.js': 'not pushed\n' })
  crew.forge.fail(({ line, body }) => line.startsWith('POST') && body.head === 'ticket/B', 403)
  await crew.start('A')
  await crew.build('A')
  await crew.ended('A')
  for (const flags of [['--dry-run'], []]) {
    expect(await crew.run('start', 'C', '--forge=none', ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/C needs A, which origin has and your main lacks.*\n.*git pull --rebase/),
    })
  }

  await crew.start('B')
  await crew.build('B')
  await crew.answer('forge', 'local')
  expect((await crew.asked('blocked')).text).toMatch(/It builds on A, which origin has[\s\S]*git pull --rebase/)
  crew.git('pull', '-q', '--rebase')
  await crew.answer('blocked', 'yes')
  await crew.ended('B')
  expect(crew.ledger().map(({ id }) => id)).toEqual(['A', 'B'])

  expect((await crew.run('start', 'C', '--forge=none')).stderr).toContain('Your main has 2 commits that origin lacks')
  await crew.opened('C.build.1')
  expect(crew.get('C', 'src/A.js')).toBe('A\n')
})
