// The promises of the engine, over random histories. Each is judged by the events, and not by the engine's own gates.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dueJob } from '../../src/engine/runs/jobs.ts'
import { startBlocker } from '../../src/engine/runs/queue.ts'
import { apply, emptyState } from '../../src/engine/state/apply.ts'
import { LANE_ASK_SUBJECT } from '../../src/engine/state/lanes.ts'
import { activeRuns, isOpen, stepApplies } from '../../src/engine/state/select.ts'
import { BadInput } from '../../src/system/errors.ts'
import { contentOf, crewMoves, MOVES } from './moves.ts'
import { world } from './world.ts'

const OFTEN = { work: 60, answer: 8, add: 3, edit: 2, retry: 2, meddle: 9, breakJob: 2, spend: 2 }
const move = fc.constantFrom(...Object.keys(MOVES).flatMap((name) => Array(OFTEN[name] ?? 1).fill(name)))
const number = fc.noBias(fc.nat(99))
const tokens = fc.constantFrom(null, null, 60)
const history = fc.record({
  first: number,
  moves: fc.array(fc.tuple(fc.noBias(move), number), { maxLength: 120, size: 'max' }),
  lanes: fc.integer({ min: 1, max: 3 }),
  hasTests: fc.boolean(),
  isWaived: fc.boolean(),
  hasServer: fc.boolean(),
  budget: fc.record({ task: tokens, day: tokens }),
})

/** Plays each history, looking after every move and at its end. More runs or another seed come from the environment. */
function always({ afterMove = (_w) => {}, atEnd = (_w) => {} }) {
  const play = ({ first, moves, lanes, hasTests, isWaived, hasServer, budget }) => {
    const w = world({
      commands: { test: hasTests ? 't' : null, dev: 'd' },
      checks: { allowUnverified: isWaived },
      devserver: hasServer ? {} : null,
      budget: { task: { usd: null, tokens: budget.task }, day: { usd: null, tokens: budget.day } },
    })
    w.setup.delivery.lanes = lanes
    for (const [name, n] of [['add', first], ...moves]) {
      attempt(() => MOVES[name](w, n))
      afterMove(w)
    }
    atEnd(w)
  }
  const { PROPERTY_SEED = 1, PROPERTY_RUNS = 150 } = process.env
  fc.assert(fc.property(history, play), { seed: Number(PROPERTY_SEED), numRuns: Number(PROPERTY_RUNS) })
}

function attempt(command) {
  try {
    command()
  } catch (error) {
    if (!(error instanceof BadInput)) throw error
  }
}

/** Each event of a type, with the state just before it and the events of its task until then. */
function* moments(w, ...types) {
  const state = emptyState()
  for (const [index, event] of w.events.entries()) {
    const earlier = () => w.events.slice(0, index).filter(({ task }) => task === event.task)
    if (types.includes(event.type)) yield { event, state, task: state.tasks[event.task], earlier: earlier() }
    apply(state, structuredClone(event))
  }
}

/** Also fails if the histories never came to the situation. */
function atEach(types, look) {
  let seen = 0
  always({
    atEnd(w) {
      for (const moment of moments(w, ...types)) if (look(moment, w) !== 'not this one') seen++
    },
  })
  expect(seen).toBeGreaterThan(10)
}

test('nothing lands without passing verdicts on this change set and a check of this tree', () => {
  atEach(['land.intended'], ({ event, task, earlier }, w) => {
    expect(earlier.findLast(({ type }) => type === 'tree.checked').checked.tree).toBe(event.landing.commit)
    const judges = task.stage === 'land' ? task.pinned.steps.filter((step) => step.judge) : []
    for (const { name } of judges.filter((step) => stepApplies(w.setup, task, step))) {
      const { run, verdict } = earlier.findLast(({ type, step }) => type === 'run.complete' && step === name)
      expect(verdict).toBe('pass')
      const given = earlier.findIndex((other) => other.type === 'run.dispatched' && other.run === run)
      expect(given).toBeGreaterThan(earlier.findLastIndex(({ type }) => type === 'task.amended'))
      expect(contentOf(earlier.slice(0, given).findLast(({ changes }) => changes) ?? { changes: {} })).toBe(
        contentOf(task),
      )
    }
  })
})

test('what no test has run on goes past its check, or lands, only by the waiver or a yes from the user', () => {
  atEach(['land.intended', 'task.moved'], ({ event, task, earlier }, w) => {
    const isPastCheck = task.runs[0]?.step === 'check' && task.reports.check?.verdict === 'unverified'
    const goesOn = event.landing || (isPastCheck && !['check', 'build', 'write', 'answer'].includes(event.stage))
    if (w.setup.commands.test || w.setup.checks.allowUnverified || !goesOn) return 'not this one'
    const asks = earlier.filter(({ kind }) => kind === 'unverified').map(({ ask }) => ask)
    expect(earlier.some(({ ask, answer }) => asks.includes(ask) && answer === 'yes')).toBe(true)
  })
})

test.each([
  ['always fails', () => 'fail'],
  ['never gets past its last judge', (w) => (w.live().some((id) => /qa|land/.test(id)) ? 'fail' : 'pass')],
  ['passes all, and keeps changing the files', () => 'pass'],
])('every loop is bounded: left alone, a crew that %s comes to rest', (_, verdict) => {
  always({
    atEnd(w) {
      const limit = 80 * Object.keys(w.state.tasks).length
      for (let n = 0; crewMoves(w, 'pass', n).length; n++) {
        expect(n).toBeLessThan(limit)
        crewMoves(w, verdict(w), (w.events.length % 3) * 2 + 1)[0]()
        if (w.live().some((id) => id.includes('.land.'))) MOVES.edit(w, n % 2)
      }
    },
  })
})

test('only the holder of a run reports on it, and only once', () => {
  atEach(['run.complete', 'run.started'], ({ event, earlier }) => {
    const own = earlier.filter(({ run, type }) => run === event.run && type.startsWith('run.'))
    if (event.type === 'run.started') expect(own).toEqual([])
    expect(own.filter(({ type }) => type === 'run.complete' || type === 'run.withdrawn')).toEqual([])
    if (!event.reporter) return 'not this one'
    expect(own.find(({ type }) => type === 'run.dispatched')?.role).toBe(event.reporter)
  })
})

test('a command, accepted or refused, leaves the state that it was given alone, and the events replay to its own', () => {
  const freeze = (value) => {
    for (const part of Object.values(Object.freeze(value))) if (part && typeof part === 'object') freeze(part)
  }
  always({
    afterMove: (w) => freeze(w.state),
    atEnd(w) {
      const replayed = emptyState()
      for (const { reporter: _, ...event } of JSON.parse(JSON.stringify(w.events))) apply(replayed, event)
      expect(replayed).toStrictEqual(w.state)
      expect(w.events.map(({ seq }) => seq)).toEqual(w.events.map((_, index) => index + 1))
    },
  })
})

test('no two tasks hold one lane, and a pane holds one run', () => {
  let together = 0
  always({
    afterMove({ state }) {
      const runs = activeRuns(state)
      const lanes = [...Object.values(state.tasks), ...runs.filter(({ workspace }) => workspace)].flatMap(
        ({ lane }) => lane ?? [],
      )
      expect(lanes).toEqual([...new Set(lanes)])
      if (lanes.filter(Number).length > 1) together++
      const holders = runs.flatMap(
        ({ role, status, headless }) => (status === 'open' && !headless && role !== 'human' && role) || [],
      )
      expect(holders).toEqual([...new Set(holders)])
    },
  })
  expect(together).toBeGreaterThan(10)
})

test("a run that writes is handed out only in its task's lane, once that is filled", () => {
  atEach(['run.dispatched'], ({ event, task }) => {
    const { step, headless, role } = task.runs.find(({ id }) => id === event.run)
    if (role !== 'dev' || !['build', 'build-dev', 'write'].includes(step)) return 'not this one'
    expect(task.worktree).toMatchObject({ status: 'ready', path: `/shop-lane-${task.lane}` })
    expect(Boolean(headless)).toBe(task.lane !== '1')
  })
})

test('a task that has ended, or that waits for the user, ends up with no lane', () => {
  const WAITS = ['bound', 'failed', 'blocked', 'unverified', 'approval', 'drafts', 'children']
  let waited = 0
  always({
    afterMove(w) {
      for (const task of Object.values(w.state.tasks)) {
        const asks = w.asks().filter((ask) => ask.task === task.id)
        const waits = asks.some(({ kind, run }) => WAITS.includes(kind) || /\.(sign|approve)\./.test(run ?? ''))
        // A lane that could not be emptied may have the only copy of some work.
        if ((isOpen(task) && !waits) || asks.some(({ kind }) => kind === 'workspace')) continue
        if (task.lane) expect(dueJob(w.state, w.setup, task)?.kind).toBe(isOpen(task) ? 'release' : 'remove')
        else if (task.worktree?.status === 'resting') waited++
      }
    },
  })
  expect(waited).toBeGreaterThan(10)
})

test('an open task is never stuck: something can move, or the user has been asked or has said stop', () => {
  always({
    afterMove(w) {
      const { tasks, launched, pausedDay } = w.state
      if (!Object.values(tasks).some(isOpen) || !launched || pausedDay === w.today()) return
      expect(crewMoves(w, 'pass', 0).length + w.asks().length).toBeGreaterThan(0)
    },
  })
})

test('a question about one task keeps no lane from another', () => {
  let seen = 0
  always({
    atEnd(w) {
      w.emit({ type: 'crew.launched' })
      while (crewMoves(w, 'pass', 1).length) crewMoves(w, 'pass', 1)[0]()
      const isByHand = ({ runs }) => runs.some(({ step, role }) => role === 'human' && step === 'write')
      const tasks = Object.values(w.state.tasks)
      const isForAll = ({ subject }) => subject === LANE_ASK_SUBJECT
      if (!w.asks().length || w.asks().some(isForAll) || tasks.some(isByHand)) return
      seen++
      expect(tasks.filter(isOpen).map((task) => task.status === 'waiting' && startBlocker(w, task))).not.toContain(
        'a free lane',
      )
    },
  })
  expect(seen).toBeGreaterThan(10)
})

test('whatever has happened, a crew that does well and a user who says yes finish every open task', () => {
  always({
    atEnd(w) {
      w.emit({ type: 'crew.launched' })
      for (let n = 0; Object.values(w.state.tasks).some(isOpen); n++) {
        expect(n).toBeLessThan(1000)
        const [next] = crewMoves(w, 'pass', 1)
        if (next) next()
        else if (w.asks()[0].kind === 'step') w.finish(w.asks()[0].run)
        else w.answer('yes')
      }
      while (crewMoves(w, 'pass', 1).length) crewMoves(w, 'pass', 1)[0]()
      const asked = w.asks().filter(({ task }) => task)
      // A lane that could not be emptied is asked about after its task has ended.
      expect(asked.filter(({ kind }) => kind !== 'workspace')).toEqual([])
      for (const { id, lane } of Object.values(w.state.tasks))
        if (!asked.some(({ task }) => task === id)) expect(lane).toBeNull()
    },
  })
})

test('no run starts, and none leaves its queue, past a budget', () => {
  atEach(['run.started', 'run.dispatched'], ({ event, state }, { setup: { budget } }) => {
    const day = event.at.slice(0, 10)
    const since = (spent, subject) => (spent[subject]?.output ?? 0) - (state.budgetBase[subject]?.output ?? 0)
    expect(since({ [event.task]: state.tasks[event.task].spend }, event.task)).toBeLessThan(
      budget.task.tokens ?? Infinity,
    )
    expect(since(state.spend.byDay, day)).toBeLessThan(budget.day.tokens ?? Infinity)
  })
})
