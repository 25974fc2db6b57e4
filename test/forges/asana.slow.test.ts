import { expect, test } from 'vitest'
import { complaints, like } from '../doctor/examine.ts'
import { ticket, ticketCrew } from '../lanes/crew.ts'
import { SHORT } from '../pulls/crew.ts'
import { CONFIG } from '../support/project.ts'
import { until } from '../support/sandbox.ts'
import { ASANA_TOKEN, LINK, ROOT, withAsana } from './stand-in/asana.ts'

const TICKETS = { A: {}, B: { needs: ['A'] }, C: { module: '02-pay' } }
const OUTLINE = ['[01-shop/] The shop', '  [A] Build A', '  [B] Build B', '[02-pay/]', '  [C] Build C']

async function mirrored(config = { asana: LINK }) {
  const crew = await ticketCrew(TICKETS, {
    flow: SHORT,
    config,
    files: { 'docs/prd/01-shop/README.md': '# The shop\r\n' },
  })
  return { ...crew, asana: await withAsana(crew) }
}

test('it is inert until connected, then mirrors and completes on delivery, and the token is written nowhere', async () => {
  const { asana, ...crew } = await mirrored({})
  await crew.start()
  await crew.build('A')
  await crew.ended('A')
  expect([asana.calls, (await crew.run('connect', 'asana')).code]).toEqual([[], 2])
  expect(await crew.ok('connect', 'asana', ` ${LINK}?focus=true`)).toMatch(/Connected to "Launch the shop".*5 created/s)
  expect(asana.outline()).toEqual(OUTLINE.with(1, '  x [A] Build A'))
  await crew.build('B')
  await crew.until('the module to be completed', () => asana.named('[01-shop/]').completed)
  expect(asana.outline()).toEqual(['x [01-shop/] The shop', '  x [A] Build A', '  x [B] Build B', ...OUTLINE.slice(3)])
  expect(await crew.exec('grep', ['-rlF', ASANA_TOKEN, crew.base])).toMatchObject({ stdout: '' })
  await crew.ok('connect', 'asana', '--off')
  expect(crew.read(CONFIG)).not.toContain('asana')
})

test('a wrong link or token changes nothing, and the token is not shown', async () => {
  const crew = await mirrored({})
  const connect = (url, token = ASANA_TOKEN) =>
    crew.exec('agentcrew', ['connect', 'asana', url], { env: { ASANA_ACCESS_TOKEN: token } })
  const results = [
    await connect(ASANA_TOKEN),
    await connect(`${LINK}9`),
    await connect(LINK, ''),
    await connect(LINK, 'expired-token'),
  ]
  expect(results).toMatchObject([
    { code: 2, stderr: like(/^[^2]*Copy task link/) },
    { code: 2, stderr: like(/no task 3009/) },
    { code: 1, stderr: like(/ASANA_ACCESS_TOKEN is not set/) },
    { code: 1, stderr: like(/Bearer \[hidden\]/) },
  ])
  expect(crew.dirty()).toEqual([])
})

test('there is no duplicate past one page, for a ticket that has moved, or when page two fails', async () => {
  const { asana, ...crew } = await mirrored()
  const fill = (parent) => Array.from({ length: 120 }, (_, n) => asana.add(parent, { name: `Other ${n}` }))
  fill(ROOT)
  const module = asana.add(ROOT, { name: '[01-shop/]', completed: true })
  fill(module.gid)
  for (const name of ['[a] Old title', '[C] Build C']) asana.add(module.gid, { name, completed: true })
  const fault = asana.fail(/offset=/, 500, { times: Infinity })
  expect([(await crew.run('connect', 'asana')).code, asana.writes()]).toEqual([1, []])
  fault.end()
  expect(await crew.json('connect', 'asana')).toMatchObject({ created: 2, updated: 2, unchanged: 1 })
  expect(asana.outline().filter((line) => line.includes('['))).toEqual([
    OUTLINE[0],
    '  x [A] Build A',
    '  x [C] Build C',
    OUTLINE[2],
    'x [02-pay/]',
  ])
  crew.write(...Object.entries(ticket('D', { module: '02-pay' }))[0])
  expect(await crew.json('connect', 'asana')).toMatchObject({ created: 1, updated: 1, unchanged: 4 })
  expect(asana.outline().slice(-2)).toEqual(['[02-pay/]', '  [D] Build D'])
})

test.for([[403], [429], [500], [502, true], ['drop', true]])(
  '%s at a create leaves no duplicate',
  async ([how, after]) => {
    const { asana, ...crew } = await mirrored()
    asana.fail(/^POST/, how, { skip: 2, after })
    expect((await crew.run('connect', 'asana')).code).toBe(after || how === 429 ? 0 : 1)
    await crew.ok('connect', 'asana')
    expect(asana.outline()).toEqual(OUTLINE)
  },
)

test('a mirror that needs the quota of several minutes waits out each, and an update then costs little', async () => {
  const { asana, ...crew } = await mirrored()
  asana.quota = 2
  let result = null
  crew.run('connect', 'asana').then((ended) => (result = ended))
  let minutes = 0
  await until('the mirror', () => {
    // The wait may not have begun yet, so the clock moves until the next request comes.
    if (asana.calls.at(-1)?.status === 429) crew.advanceClock(60_000)
    if (asana.quota < 0) [asana.quota, minutes] = [2, minutes + 1]
    return result
  })
  expect(result).toMatchObject({ code: 0, stderr: like(/rate limit.*Waiting 60 s/) })
  expect([minutes > 2, asana.outline()]).toEqual([true, OUTLINE])
  asana.quota = 3
  await crew.ok('connect', 'asana')
  expect(asana.quota).toBe(0)
})

test('two clones mirror at once', async () => {
  const { asana, ...crew } = await mirrored()
  crew.git('clone', '-q', '.', '../other')
  const meeting = asana.fail(/^POST/, () => until('both', () => meeting.hits.length === 2).then(() => {}), { times: 2 })
  await Promise.all([crew.ok('connect', 'asana'), crew.ok('-C', '../other', 'connect', 'asana')])
  expect(asana.outline().sort()).toEqual(OUTLINE.toSorted())
})

test("a mirror's failure fails no ticket: it is reported, and caught up later", async () => {
  const { asana, ...crew } = await mirrored()
  const fault = asana.fail(/subtasks/, 403, { times: Infinity })
  const started = crew.run('start', 'C', '--autonomous', '--wait')
  await crew.build('C')
  expect(await started).toMatchObject({ code: 0, stderr: like(/Asana is behind.*HTTP 403/) })
  expect(await crew.ok('status')).toContain('Asana is behind')
  expect((await complaints(crew)).asana).toMatch(/^warn: Asana is behind/)
  fault.end()
  await crew.start('C')
  await crew.until('the mirror to catch up', async () => !(await crew.status()).asana_failure)
  expect(asana.outline().slice(3)).toEqual(['x [02-pay/]', '  x [C] Build C'])
})

test('a repository is connected before it has any ticket', async () => {
  const crew = await ticketCrew({})
  await withAsana(crew)
  expect(await crew.ok('connect', 'asana', LINK)).toContain('There is no ticket to mirror yet.')
})
