import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pathOf, ticket, ticketFiles, yard } from '../lanes/crew.ts'
import { liveCrew } from '../support/live.ts'
import { dirty, isLong } from './sound.ts'

const seed = Number(process.env.SEED ?? 1)

/** Each ticket has landed once with its own file, and nothing is left behind or taken from the user. */
async function expectDelivered(crew, ids, others = []) {
  const trailers = crew.git('log', '--format=%(trailers:key=Crew-Task,valueonly)').split('\n').filter(Boolean)
  const ledger = JSON.parse(crew.read('docs/delivered.json')).delivered.map(({ id }) => id)
  expect([trailers.sort(), ledger.sort()]).toEqual([ids.toSorted(), ids.toSorted()])
  for (const id of ids) {
    const files = ['docs/delivered.json', ...others.map((path) => path.replace('ID', id)), `src/${id}.js`]
    expect(crew.committed(crew.state().tasks[id].commits[0])).toEqual(files)
  }
  expect(crew.git('status', '--porcelain', '--', ':!docs/prd')).toBe(' M package.json')
  expect(crew.git('for-each-ref', '--format=%(refname)', 'refs/heads')).toBe('refs/heads/main')
  expect(crew.git('worktree', 'list').split('\n')).toHaveLength(1)
  expect(await crew.exec('git', ['fsck', '--strict', '--no-dangling'])).toEqual({ code: 0, stdout: '', stderr: '' })
}

test("a worker is killed between each pair of effects in a worktree's life", async () => {
  const crew = await yard({})
  const preload = fileURLToPath(new URL('die-before.mjs', import.meta.url))
  Object.assign(crew.env, {
    NODE_OPTIONS: `--import ${JSON.stringify(preload)}`,
    CRASH_FOLDER: crew.base,
    CRASH_BY_EVENT: '1',
  })
  dirty(crew)
  const ids = []
  const deliver = async (plan) => {
    const id = `T${ids.length + 1}`
    ids.push(id)
    crew.write('../plan', plan)
    crew.write(pathOf(id), ticket(id)[pathOf(id)])
    await crew.start(id)
    await crew.build(id)
    // So that it has to be rebased.
    crew.commit({ 'src/shop.js': `// before ${id}\n` })
    await crew.review(id)
    await crew.worktreeIs(id, 'removed')
    await crew.until('the worker to leave', () => !crew.task(id).worker)
    return crew.read('../plan') === ''
  }

  await deliver('nothing')
  const effects = [...new Set(crew.read('../effects').trim().split('\n'))].filter((effect) =>
    /^work: (run|journal|write index)/.test(effect),
  )
  const riskiest = effects.filter((effect) =>
    /^work: \S+ \S+ after land\.intended|-u after worktree\.rebased|journal worktree\.(ready|removed)/.test(effect),
  )
  const killed = []
  for (const effect of isLong ? effects : riskiest) if (await deliver(effect)) killed.push(effect)
  console.log(`Killed before ${killed.length} effects:\n${killed.join('\n')}`)
  expect(killed).toEqual(expect.arrayContaining(['work: run checkout-index after land.intended (1)', ...riskiest]))
  expect(crew.events('ask.raised')).toEqual([])
  expect(crew.git('for-each-ref', 'refs/agentcrew')).toBe('')
  await expectDelivered(crew, ids)
}, 3_600_000)

const rounds = isLong ? 24 : 3

test(`everything is killed ${rounds} times in the middle, and start lands each ticket exactly once (seed ${seed})`, async () => {
  const ids = Array.from({ length: isLong ? 16 : 4 }, (_, n) => `T${n + 1}`)
  const tickets = Object.fromEntries(ids.map((id, n) => [id, n % 4 === 3 ? { needs: [ids[n - 1]] } : {}]))
  const crew = await liveCrew({ launch: false, config: { preset: 'three-agent' }, files: ticketFiles(tickets) })
  dirty(crew)
  const start = () =>
    crew.exec('sh', ['-c', 'echo $$ > ../start.pid; exec agentcrew start --autonomous --lanes=4 --wait'])
  const isDone = () => ids.every((id) => crew.state().tasks[id]?.status === 'done')
  const moment = fc.record({
    type: fc.constantFrom('worktree.placed', 'process.started', 'run.complete', 'worktree.rebased', 'land.intended'),
    lag: fc.nat(150),
  })
  const moments = [
    { type: 'run.complete', lag: 0 },
    { type: 'land.intended', lag: 0 },
    ...fc.sample(fc.noBias(moment), { seed, numRuns: rounds - 2 }),
  ]
  let kills = 0
  for (const { type, lag } of moments) {
    const seen = crew.events(type).length
    const progress = crew.events('land.complete').length
    let isOver = false
    const running = start().finally(() => {
      isOver = true
    })
    await crew.until(
      `a ${type}`,
      () => isOver || crew.events(type).length > seen || crew.events('land.complete').length > progress,
      300_000,
    )
    // This waits for nothing. It chooses the moment.
    await delay(lag)
    if (!isOver) kills++
    for (
      let pids = isOver ? [] : [Number(crew.read('../start.pid')), ...crew.processes().map(({ pid }) => pid)];
      pids.length;
    ) {
      await crew.exec('sh', ['-c', 'kill -9 "$@"', 'sh', ...pids.map(String)])
      pids = crew.processes().map(({ pid }) => pid)
    }
    await running
  }
  // Kills in a row may have reached a bound, and each start takes that up again.
  for (let tries = 0; tries < 2 && !isDone(); tries++) await start()
  expect(await start()).toMatchObject({ code: 0 })
  // The removal of a landed ticket's worktree has a bound too, and only an answer takes that up.
  for (const { id, kind } of Object.values(crew.state().asks))
    if (kind === 'workspace') await crew.ok('answer', id, 'yes')
  await crew.until('the worktrees to go', () => ids.every((id) => crew.state().tasks[id].worktree.status === 'removed'))
  console.log({ kills, tickets: ids.length, asks: crew.events('ask.raised').map(({ text }) => text.slice(0, 200)) })
  expect(kills).toBeGreaterThanOrEqual(2)
  await expectDelivered(crew, ids, ['docs/plans/ID.md'])
  await crew.ok('stop')
  await crew.until('every process to be gone', () => !crew.processes().length)
}, 3_600_000)
