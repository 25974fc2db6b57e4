import { expect, test } from 'vitest'
import { expectOneDelivery, forgeCrew, SHORT, WRITES } from './crew.ts'

test('kill -9 right after each write: nothing is done twice', async () => {
  const crew = await forgeCrew('gitlab', { A: {} }, { flow: SHORT })
  const { forge, requests } = crew
  forge.addIssue({ title: '[A] Build A' })
  requests.closesIssues = false
  await crew.start()
  const kill = () => process.kill(crew.task('A').worker.pid, 'SIGKILL') && 'hang'
  const justPushed = () => requests.tipOf('ticket/A') && !requests.all.length
  const kills = [forge.fail(justPushed, kill)]
  for (const write of Object.values(WRITES)) kills.push(forge.fail(write, kill, { after: true }))
  await crew.build('A')
  await crew.ended('A')
  expectOneDelivery(crew)
  const counts = Object.values(WRITES).map((write) => forge.writes().filter((line) => write.test(line)).length)
  expect([...kills.map(({ hits }) => hits.length), ...counts]).toEqual(Array(7).fill(1))
})

test('a second page that fails is no green light, and an outage or a timeout after a success ends by itself', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT })
  const { forge, requests } = crew
  crew.env.FORGE_TIMEOUT_SECONDS = '2'
  await crew.start()
  forge.fail(WRITES.merge, 'hang', { after: true })
  // The first page has only a check that was skipped.
  Object.assign(forge, { pageSize: 1 })
  const outage = forge.fail(/check-runs.*page=2/, 502, { times: Number.POSITIVE_INFINITY })
  await crew.build('A')
  await crew.waits('A', 'another try')
  expect([requests.merges(), crew.state().asks]).toEqual([[], {}])
  outage.end()
  await crew.ended('A')
  expectOneDelivery(crew)
})

test('a refusal holds up only its task, which can finish locally with the remote gone', async () => {
  const crew = await forgeCrew('gitlab', { A: {}, B: {}, C: { needs: ['A'] } }, { flow: SHORT })
  const { forge, requests } = crew
  forge.fail(({ line, body }) => line.startsWith('POST') && body.source_branch === 'ticket/A', 403)
  await crew.start()
  await crew.build('A')
  const { id, text } = await crew.asked('forge')
  expect(text).toMatch(/^A cannot land through the forge.*\n.*403/)
  expect(await crew.run('answer', id, 'maybe')).toMatchObject({ code: 2, stderr: expect.stringContaining('local') })
  await crew.build('B')
  await crew.ended('B')
  crew.sh(`mv '${forge.bare}' ../gone`)
  await crew.ok('answer', id, 'local')
  await crew.ended('A')
  expect([crew.landed()[0], crew.ledger().map((entry) => entry.id), crew.dirty()]).toEqual(['Build A', ['B', 'A'], []])

  // C would start from the remote, without the A that it needs.
  expect((await crew.asked('workspace')).text).toContain('C needs A, which your main has and origin lacks')
  crew.sh(`mv ../gone '${forge.bare}'; git push -q`)
  await crew.answer('workspace', 'yes')
  await crew.build('C', undefined, 2)
  await crew.ended('C')
  expect(requests.all.map(({ branch }) => branch)).toEqual(['ticket/B', 'ticket/C'])
})

test('a pre-push hook has its say with its secrets hidden, and start --forge none then finishes locally', async () => {
  const crew = await forgeCrew('github', { A: {} }, { flow: SHORT, config: { required_env: ['DEPLOY_TOKEN'] } })
  crew.env.DEPLOY_TOKEN = 'swordfish-in-a-variable'
  crew.hook('pre-push', 'cat src/A.js; echo "$DEPLOY_TOKEN https://ada:swordfish@shop.test/a"; exit 1')
  await crew.start()
  await crew.build('A', { 'src/A.js': 'not this\n' })
  expect((await crew.asked('forge')).text).toContain(
    'The pre-push hook refused ticket/A.\n~~~~\nnot this\n[hidden] https://ada:[hidden]@shop.test/a',
  )
  expect(JSON.stringify(crew.events())).not.toContain('swordfish')
  expect(await crew.ok('start', '--autonomous', '--forge=none', '--wait')).toContain('To publish it')
  expect([crew.landed(), crew.remoteBranches(), crew.state().asks]).toEqual([['Build A'], ['main'], {}])
  expect([(await crew.run('verify')).code, (await crew.run('verify', '--local')).code]).toEqual([1, 0])
})
