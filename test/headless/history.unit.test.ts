// The history of runs, as a snapshot and as `agentcrew runs` have it.
import { expect, test } from 'vitest'
import { crewEnded } from '../../src/engine/roles/roles.ts'
import { claimRun, openHeadlessRun, processEnded } from '../../src/engine/runs/headless.ts'
import { NO_SPEND } from '../../src/engine/state/spend.ts'
import { cancelTask } from '../../src/engine/tasks/steering.ts'
import { describeState } from '../../src/views/runs/describe.ts'
import { findHeadlessRun } from '../../src/views/runs/headless.ts'
import { findAttempt } from '../../src/views/runs/history.ts'
import { taskHistoryOf } from '../../src/views/task-history.ts'
import { describeProgress, taskView } from '../../src/views/tasks.ts'
import { adding, quickWorld } from '../engine/world.ts'

const BUILD = 'TASK-1.build.1'
const SUPERVISOR = { pid: 1, started: 'today' }

/** A run whose first process has died after it had cost a dollar. */
function interruptedRun() {
  const w = quickWorld()
  Object.assign(w.setup.roles.dev, { runner: 'headless', context: 'fresh' })
  const ending = (cause, exit) => ({ cause, exit, spend: { ...NO_SPEND, output: 1, usd: 1 }, summary: cause })
  Object.assign(w, {
    journal: { eventsOf: () => w.events },
    claim: () => w.do((d) => claimRun(d, BUILD, openHeadlessRun(w.state, BUILD).mail, SUPERVISOR)),
    end: (cause, exit) => w.do((d) => processEnded(d, BUILD, SUPERVISOR, ending(cause, exit))),
    seen: () => [findAttempt(w, BUILD), findHeadlessRun(w, 'task-1')].map((run) => [run.state, run.cost.usd]).join(' '),
  })
  w.add()
  w.handOut(BUILD)
  w.claim()
  w.end('died')
  return w
}

test('a run costs what all its processes have, also one that outlives the report', () => {
  const w = interruptedRun()
  expect(w.seen()).toBe('open,1 waiting,1')
  w.claim()
  expect(w.seen()).toBe('open,1 running,1')
  w.finish(BUILD, 'pass', { body: 'Built.', changes: adding('a') })
  w.end('exited')
  expect(w.seen()).toBe('complete,2 done,2')
  expect(findAttempt(w, BUILD).artifact).toBe('result-v1.md')
  expect(findHeadlessRun(w, BUILD)).toMatchObject({
    artifact: '.agent-crew/.inbox/TASK-1/result-v1.md',
    body: 'Built.',
    files: ['a.js'],
    processes: [{ cause: 'died' }, { cause: 'over' }],
  })
})

const kill = (w) => w.emit({ type: 'process.killed', task: 'TASK-1', run: BUILD, role: 'dev' })

test.each([
  ['ends with no report', () => {}, 'complete,2 failed,2'],
  ['is withdrawn', (w) => w.do((d) => cancelTask(d, 'TASK-1', 'user')), 'withdrawn,2 cancelled,2'],
  ['is killed', kill, 'complete,2 killed,2'],
  ['passes as it is killed', (w) => [kill(w), w.finish(BUILD, 'pass', { changes: adding('a') })], 'complete,2 done,2'],
])('a run that %s', (_, happen, seen) => {
  const w = interruptedRun()
  w.claim()
  happen(w)
  w.end('exited')
  expect(w.seen()).toBe(seen)
})

test.each([
  ['exited', 1, 'crashed'],
  ['exited', 0, 'gave no report'],
  ['unstartable', 127, 'crashed'],
  ['timeout', 'SIGTERM', 'timed out'],
  ['killed', 0, 'killed'],
])('a run whose process ends as %s with %s is shown as: %s', (cause, exit, word) => {
  const w = interruptedRun()
  w.claim()
  if (cause === 'killed') kill(w)
  w.end(cause, exit)
  expect(findAttempt(w, BUILD).outcome).toBe(word.replaceAll(' ', '-'))
  expect(describeState(findHeadlessRun(w, BUILD))).toContain(word)
  expect(taskHistoryOf(w, 'TASK-1').history.map(({ text }) => text)).toContain(`${BUILD}: ${word}`)
})

test('a run is stopped from the end of its process until the next launch', () => {
  const w = interruptedRun()
  const seen = () => [findAttempt(w, BUILD).stopped, describeProgress(taskView(w, 'TASK-1')).split(' ')[0]]
  w.claim()
  w.do(crewEnded)
  expect(seen()).toEqual([null, 'running'])
  w.pass(5000)
  w.end('stopped')
  w.pass(5000)
  expect(seen()).toEqual([w.events.findLast(({ type }) => type === 'process.ended').at, 'stopped'])
  w.emit({ type: 'crew.launched' })
  expect(seen()).toEqual([null, 'running'])
})
