import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { pathOf, ticket, ticketCrew } from '../lanes/crew.ts'
import { manualCrew } from '../support/project.ts'
import { dirty, expectDelivered, expectLanesFree, isLong, killPoints } from './sound.ts'

const SIGNED = `workspace: worktree
steps:
  - { name: build, role: builder }
  - { name: check, action: check }
  - { name: sign-off, role: human }
  - { name: review, role: reviewer, judge: true }
  - { name: land, action: land }
`
const UNLANDED = 'workspace: lane\nsteps: [{ name: build, role: dev }]\n'

/** The effects of a task on git, its lanes and the journal, each with the entry that it leads up to. */
function effectsOf(crew) {
  const lines = crew.read('../effects').trim().split('\n')
  return lines.flatMap((effect, at) => {
    const [program] = effect.split(' ')
    const next = lines.slice(at).find((line) => line.startsWith(`${program} journal `))
    const isOwn = /^\w+: (run (?!background)|journal|write (index|agentcrew-lane|checks))/.test(effect)
    return isOwn && next ? { effect, leadsTo: program === 'report:' ? 'a report' : next.split(' ')[2] } : []
  })
}

/**
 * Does `task` once to list its effects, and then again for each kill: in the long run before every effect, and in the
 * short one before those in `always` and one of each of the `steps`, which are known by the entries that end them.
 */
async function sweep(crew, task, steps, always) {
  const preload = fileURLToPath(new URL('die-before.mjs', import.meta.url))
  const env = { NODE_OPTIONS: `--import ${JSON.stringify(preload)}`, CRASH_FOLDER: crew.base, CRASH_BY_EVENT: '1' }
  Object.assign(crew.env, env)
  dirty(crew)
  const isKilledBefore = async (effect) => {
    // So that each task has to make its lanes, and has the effects of the first.
    for (const lane of crew.git('worktree', 'list', '--porcelain').match(/(?<=\nworktree ).*/g) ?? [])
      crew.git('worktree', 'remove', '--force', lane)
    crew.write('../effects', '')
    crew.write('../plan', effect)
    const id = await task()
    await crew.ended(id)
    await crew.parked(id)
    await crew.until('the worker to leave', () => !crew.state().tasks[id].worker)
    expectLanesFree(crew)
    return crew.read('../plan') === ''
  }

  await isKilledBefore('nothing')
  const effects = effectsOf(crew)
  const ofSteps = Object.entries(steps).flatMap(([step, ends]) => {
    const own = effects.filter(({ leadsTo }) => ends.includes(leadsTo)).map(({ effect }) => effect)
    expect(own, step).not.toEqual([])
    return killPoints(own, [], 1)
  })
  const required = [...new Set([...always, ...ofSteps])]
  const killed = []
  // Another process may get to one of the other effects first, and then there is no kill.
  for (const effect of isLong ? effects.map(({ effect }) => effect) : required)
    if (await isKilledBefore(effect)) killed.push(effect)
  console.log(`Killed before ${killed.length} of ${effects.length} effects:\n${killed.join('\n')}`)
  expect(killed).toEqual(expect.arrayContaining(required))
  expect(crew.events('ask.raised').filter(({ kind }) => kind !== 'step')).toEqual([])
  expect(crew.git('for-each-ref', 'refs/agentcrew')).toBe('')
}

/** After a kill the test does nothing but repeat a report that was not recorded. */
async function report(crew, run) {
  await crew.opened(run)
  await crew.run('report', run, '--verdict=pass')
  if (crew.events('run.complete').every((event) => event.run !== run)) await crew.report(run)
}

test('a process is killed at each step of a task that waits for the user, is rebased twice and lands', async () => {
  const crew = await ticketCrew({}, { flow: SIGNED })
  const ids = []
  const task = async () => {
    const id = `T${ids.length + 1}`
    ids.push(id)
    // A base that has not been checked yet.
    crew.commit({ 'src/shop.js': `// before ${id}\n` })
    crew.write(pathOf(id), ticket(id)[pathOf(id)])
    await crew.start(id)
    await crew.opened(`${id}.build.1`)
    crew.put(id, { [`src/${id}.js`]: `${id}\n` })
    await report(crew, `${id}.build.1`)
    await crew.parked(id)
    crew.commit({ 'src/shop.js': `// while ${id} waits\n` })
    await crew.answer('step', 'yes')
    await crew.opened(`${id}.review.1`)
    crew.commit({ 'src/shop.js': `// while ${id} is judged\n` })
    await report(crew, `${id}.review.1`)
    return id
  }
  const steps = {
    placing: ['worktree.placed'],
    'filling a lane': ['worktree.ready'],
    "saving a report's work": ['a report'],
    rebase: ['worktree.rebased', 'worktree.resumed'],
    release: ['worktree.left', 'lane.released', 'worktree.removed'],
    landing: ['land.intended', 'land.complete'],
  }
  await sweep(crew, task, steps, ['work: run checkout-index after land.intended (1)'])
  await expectDelivered(crew, ids)
}, 7_200_000)

test('a process is killed at each step of a task that hands its files over', async () => {
  const crew = await manualCrew({ files: { '.agent-crew/flows/default.yaml': UNLANDED } })
  const ids = []
  const task = async () => {
    const id = await crew.add()
    ids.push(id)
    const lane = await crew.workspace(`${id}.build.1`)
    lane.write(`src/${id}.js`, id)
    lane.write('src/shop.js', `${lane.read('src/shop.js')}${id}\n`)
    await report(crew, `${id}.build.1`)
    return id
  }
  const always = [
    'work: journal changes.recorded after worker.started (1)',
    'work: run update-ref after worktree.left (1)',
  ]
  await sweep(crew, task, { 'hand-over': ['changes.recorded'] }, always)
  expect(ids.map((id) => crew.read(`src/${id}.js`))).toEqual(ids)
  expect(crew.read('src/shop.js')).toBe(['export const open = true', ...ids, ''].join('\n'))
  expect(crew.git('status', '--porcelain').split('\n').sort()).toEqual(
    [' M package.json', ' M src/shop.js', ...ids.map((id) => `?? src/${id}.js`)].sort(),
  )
}, 3_600_000)
