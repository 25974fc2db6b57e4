import { expect, test } from 'vitest'
import { EventFeed } from '../../src/runtime/feed.ts'
import { isLong } from '../crash/sound.ts'
import { headlessCrew } from '../headless/crew.ts'
import { liveCrew, only } from '../support/live.ts'
import { manualCrew } from '../support/project.ts'
import { apiProgram, dashboard, started } from './program.ts'

const parsed = (text) => (Array.isArray(text) ? text : text.split('\n').filter(Boolean)).map((line) => JSON.parse(line))
const seqs = (events) => events.map(({ seq }) => seq)
const upTo = (last, after = 0) => Array.from({ length: last - after }, (_, index) => after + index + 1)

test('--since begins after any event, also in the middle of a decision', async () => {
  const crew = await manualCrew()
  await crew.opened(`${await crew.add()}.build.1`)
  await crew.until('all to rest', () => !crew.processes().length)
  const { seq } = crew.state()
  for (const since of [0, 1, 3, seq - 1, seq]) {
    expect(seqs(parsed(await crew.ok('events', `--since=${since}`)))).toEqual(upTo(seq, since))
  }
  expect(parsed(await crew.ok('events'))[0]).toMatchObject({ seq: 1, version: 1, type: 'task.added', task: 'TASK-1' })
  for (const since of ['-1', '1.5', 'now', '', String(seq + 1)]) {
    expect(await crew.run('events', `--since=${since}`)).toMatchObject({ code: 2, stdout: '' })
  }
})

test('a follower may be there before the journal, and says so when that is purged', async () => {
  const crew = await manualCrew()
  const follower = started(crew, 'agentcrew', 'events', '--follow')
  await crew.opened(`${await crew.add()}.build.1`)
  await crew.until('the events', () => follower.lines.length === crew.state().seq)
  await crew.ok('stop', '--force', '--purge')
  expect(await follower.closed).toEqual([1, null])
})

const RUNS = isLong ? 500 : 100

test(`${RUNS} very short runs give as many end events to each surface, once and in order`, async () => {
  const steps = upTo(50).map((n) => `  - { name: s${n}, role: qa }\n`)
  const crew = await manualCrew({
    files: { '.agent-crew/flows/many.yaml': `workspace: none\nsteps:\n${steps.join('')}` },
  })
  const program = apiProgram(crew)
  const cli = started(crew, 'agentcrew', 'events', '--follow')
  const listening = program.script(
    "api.createWatcher(project, { since: 0 }).on('event', (e) => console.log(JSON.stringify(e)))",
  )
  const looping = program.script(
    'for await (const e of api.createWatcher(project, { since: 0 })) console.log(JSON.stringify(e))',
  )
  const watchers = [listening, looping].map((file) => started(crew, 'node', file))
  const server = await dashboard(crew)
  const streams = [await server.listen(), await server.listen()]
  const work = `for (let task = 0; task < ${RUNS / 100}; task++) {
    const { id } = await project.addTask({ title: 'Short', flow: 'many' })
    for (let n = 1; n <= 50; n++) await project.report(id + '.s' + n + '.1', { verdict: 'pass' })
  }
  return null`
  await Promise.all([program.evaluate(work), program.evaluate(work)])

  const { seq } = crew.state()
  const lists = [cli.lines, ...watchers.map(({ lines }) => lines), ...streams]
  await crew.until('all to have the last event', () => lists.every(({ length }) => length >= seq))
  const received = [cli, ...watchers].map(({ lines }) => parsed(lines))
  for (const events of [...received, ...streams.map((stream) => stream.map(({ data }) => data))]) {
    expect(seqs(events)).toEqual(upTo(seq))
    expect(new Set(events.flatMap(({ type, run }) => (type === 'run.complete' ? run : []))).size).toBe(RUNS)
  }
})

test('a headless run is complete once, with all that it has cost', async () => {
  const crew = await headlessCrew()
  const { id, cost } = await crew.json('run', 'qa', '--prompt=Look around.')
  const ends = parsed(await crew.ok('events')).filter(({ type, run }) => run === id && /^run\.(rep|com|clo)/.test(type))
  expect(cost.usd).toBeGreaterThan(0)
  expect(ends).toMatchObject([{ type: 'run.reported' }, { type: 'run.complete', verdict: 'pass', by: 'qa', cost }])
})

test('a headless run that ends at once, with no report, is complete too', async () => {
  const crew = await headlessCrew({ launch: false })
  crew.standIn('exit 0')
  await crew.run('run', 'qa', '--prompt=Look around.')
  const ends = parsed(await crew.ok('events')).filter(({ type }) => /^run\.(rep|com)/.test(type))
  expect(ends).toMatchObject([{ type: 'run.complete', verdict: 'fail', cost: { tokens: 0 } }])
})

test("a pane's run is complete with what it has used", async () => {
  const crew = await liveCrew({ config: only('dev') })
  await crew.add()
  await crew.opened('TASK-1.review.1')
  const ends = parsed(await crew.ok('events')).filter(({ type }) => type === 'run.complete')
  expect(ends.map(({ step, cost }) => [step, cost.tokens > 0])).toEqual([
    ['build', true],
    ['check', false],
  ])
})

test('the stream resumes after Last-Event-ID, across a restart of the server, and tells of another journal', async () => {
  const crew = await manualCrew()
  const first = await dashboard(crew)
  await crew.add()
  const { seq } = crew.state()
  await first.kill()
  await crew.add()
  for (const id of ['TASK-1', 'TASK-2']) await crew.opened(`${id}.build.1`)
  await crew.until('all to rest', () => !crew.processes().length)
  const second = await dashboard(crew)
  expect(second.token).toBe(first.token)
  const resumed = await second.listen({ 'last-event-id': String(seq) }, '?since=1')
  await crew.until('the rest', () => resumed.length === crew.state().seq - seq)
  expect(resumed.map(({ id }) => Number(id))).toEqual(upTo(crew.state().seq, seq))

  await crew.ok('stop', '--force', '--purge')
  const anew = await second.listen({ 'last-event-id': String(seq) })
  await crew.add()
  await crew.until('the new journal', () => anew.length > 1)
  expect(anew.slice(0, 2)).toMatchObject([{ event: 'reset' }, { id: '1' }])
})

test('a reader that has stood still does not take a new journal for the rest of the old', async () => {
  const crew = await manualCrew()
  await crew.add()
  const feed = new EventFeed(crew.dir, 0)
  expect([...feed.readNew()].length).toBeGreaterThan(0)
  await crew.ok('stop', '--force', '--purge')
  for (const title of ['One', 'Two', 'Three']) await crew.add(title)
  expect(() => [...feed.readNew()]).toThrow('has been removed')
})

test('a run that waits behind the user is known, is not waited for in vain, and has an end when it is killed', async () => {
  const hold = { workspace: 'none', exclusive: true, steps: [{ name: 'hold', role: 'human' }] }
  const crew = await headlessCrew({ flows: { hold } })
  await crew.task('hold')
  const seen = await apiProgram(crew).evaluate(`
    const { id } = await project.dispatch({ role: 'dev', prompt: 'Wait.' })
    const states = [(await project.run(id)).state, (await project.waitForRun(id)).state, (await project.killRun(id)).state]
    return [...states, (await project.run(id)).state]`)
  expect(seen).toEqual(['queued', 'waiting', 'killed', 'withdrawn'])
  expect(crew.events('run.withdrawn')).toMatchObject([{ run: 'RUN-1.dev.1' }])
})
