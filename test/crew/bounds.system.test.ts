// What ends a turn that would not end by itself, and what keeps a worker's requests small.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { headlessCrew } from '../headless/crew.ts'
import { replaced, sessionOf } from '../processes/machine.ts'
import { bash, crewTool, gate, onCodex, only, report, uncheckedCrew } from '../support/live.ts'

const MINUTE = 60_000
const AGENTS = [
  ['Claude Code', only],
  ['Codex', onCodex],
]
const ended = (crew, role) =>
  crew.until(
    'the turn to be ended',
    () => crew.state().roles[role]?.halted && crew.state().roles[role].status === 'idle',
  )

test.each(AGENTS)('a lead on %s that keeps adding tasks has its turn ended, and the user is asked', async (_, on) => {
  const crew = await uncheckedCrew({
    config: on('teamlead'),
    intercept: ({ fresh }) =>
      fresh.includes('lets you go on') ? undefined : crewTool('add_task', { title: 'Again', body: '' }),
  })
  await crew.type('teamlead', 'Go')
  const ask = await crew.asked('runaway')
  await ended(crew, 'teamlead')
  expect([ask.text, crew.events('task.added').length]).toEqual([expect.stringContaining('added 30 tasks'), 30])
  await crew.ok('answer', ask.id, 'yes')
  await crew.hears('teamlead', 'lets you go on')
})

test("a Stop hook of the user's that always exits 2 is overruled as soon as in plain Claude Code", async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev') })
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'echo Go on >&2; exit 2' }] }] }
  crew.write('../home/.claude/settings.json', JSON.stringify({ hooks }))
  await crew.ok('launch', '--detach')
  await crew.ok('send', 'dev', 'Hello')
  await crew.shows('dev', 'agentcrew has ended this turn, because a Stop hook')
  expect(crew.requests).toHaveLength(9)
  expect(await crew.ok('status')).toContain('a Stop hook had refused 9 times')
})

test('a turn that hangs is interrupted after its time, with its work and its conversation kept', async () => {
  const stuck = gate()
  const crew = await uncheckedCrew({
    config: only('dev'),
    parts: {
      async *build(cue, { edit }) {
        if (cue.run.attempt === 1) yield* edit('src/cart.js', 'half a cart\n')
        else yield report(cue)
      },
    },
    intercept: ({ results }) => (results.length && !stuck.isReached ? stuck.wait() : undefined),
  })
  await crew.add()
  await crew.until('the request to hang', () => stuck.isReached)
  const first = crew.pid('dev')
  await crew.tickAhead(59 * MINUTE)
  expect(crew.events('role.halted')).toEqual([])
  await crew.tickAhead(66 * MINUTE)
  const ask = await crew.asked('blocked')
  expect(ask.text).toContain('60 minutes')
  await replaced(crew, 'dev', first)
  await crew.ok('answer', ask.id, 'yes')
  expect((await crew.workspace('TASK-1.review.1')).read('src/cart.js')).toBe('half a cart\n')
  expect(crew.events('role.nudged')).toEqual([])
  expect(crew.requests.at(-1).conversation).toBe(crew.requests[0].conversation)
})

test('a turn on Codex that passes a budget is interrupted', async () => {
  const crew = await uncheckedCrew({
    config: { ...onCodex('dev'), budget: { task: { tokens: 4000 } } },
    intercept: () => crewTool('status'),
  })
  await crew.add()
  await crew.asked('budget')
  await ended(crew, 'dev')
  expect(crew.state().tasks['TASK-1'].runs).toMatchObject([{ status: 'queued' }])
})

test.each(['claude', 'codex'])(
  'a headless run on %s that passes a budget is ended, and goes on after a yes',
  async (agent) => {
    let isEndless = true
    const crew = await headlessCrew({
      roles: { dev: { agent } },
      config: { budget: { task: { tokens: 8000 } } },
      parts: {
        async *build(cue, { edit }) {
          if (isEndless) yield* edit('src/cart.js', 'half a cart\n')
          while (isEndless) yield bash('git status')
          yield report(cue)
        },
      },
    })
    await crew.task('quick')
    const ask = await crew.asked('budget')
    expect(crew.causes('TASK-1.build.1')).toEqual(['budget'])
    isEndless = false
    await crew.ok('answer', ask.id, 'yes')
    await crew.ended()
    expect(crew.committed()).toEqual(['src/cart.js'])
  },
)

test('a dialog wakes no lead, and is refused with advice once nobody has answered it for ten minutes', async () => {
  const results = []
  const crew = await uncheckedCrew({
    config: only('teamlead', 'dev'),
    parts: {
      async *build(cue) {
        results.push(yield { tool: 'WebFetch', input: { url: 'http://127.0.0.1:1/', prompt: 'Read it' } })
        yield report(cue, 'blocked')
      },
    },
  })
  await crew.add()
  await crew.asked('permission')
  await crew.tickAhead(10 * MINUTE)
  await crew.hears('teamlead', '(blocked)')
  expect(results).toMatchObject([{ isError: true, text: expect.stringContaining('Go on without it') }])
  expect(['delivered', 'dropped'].flatMap((tray) => crew.tray('teamlead', tray)).join()).not.toContain('ASK-1')
  expect((await crew.json('task', 'show', 'TASK-1')).refusals).toMatchObject([{ by: 'timeout', role: 'dev' }])
  expect(await crew.ok('task', 'show', 'TASK-1')).toMatch(/Refused:\n- WebFetch: .*with no answer/)
})

test.each(AGENTS)(
  'a worker on %s whose conversation has grown large begins a new one for its next task',
  async (_, on) => {
    const crew = await uncheckedCrew({
      config: on('dev'),
      files: { '.agent-crew/flows/look.yaml': 'workspace: none\nsteps: [{ name: look, role: dev }]\n' },
      parts: {
        async *look(cue) {
          if (cue.run.task === 'TASK-2') yield crewTool('remember', { body: 'Prices are in cents.' })
          yield report(cue)
          return cue.run.task === 'TASK-2' ? 'Many words. '.repeat(6000) : 'Done.'
        },
      },
    })
    const session = sessionOf(crew, 'dev')
    const hasWords = () => readFileSync(crew.state().roles.dev.conversation.transcript, 'utf8').includes('Many words')
    for (const id of ['TASK-1', 'TASK-2', 'TASK-3']) {
      await crew.add('Look', '--flow', 'look')
      await crew.ended(id)
      if (id === 'TASK-2') await crew.until('the transcript to have the answer', hasWords)
      await crew.becomes('dev', 'idle')
    }
    const [first, second, third] = crew.cues.filter(({ run }) => run).map(({ request }) => request)
    expect([second.conversation, sessionOf(crew, 'dev')]).toEqual([first.conversation, session])
    expect(third.history).not.toContain('Many words')
    expect(third.system + third.history).toContain('Prices are in cents.')
  },
)

test('a Stop hook that always exits 2 does not keep a role going that holds a run', async () => {
  const crew = await uncheckedCrew({ launch: false, config: only('dev'), intercept: () => 'Done.' })
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'echo Go on >&2; exit 2' }] }] }
  crew.write('../home/.claude/settings.json', JSON.stringify({ hooks }))
  await crew.ok('launch', '--detach')
  await crew.add()
  await crew.asked('runaway')
  await crew.asked('stall')
  // Each of the two reminders may add one.
  expect(crew.requests.length).toBeLessThanOrEqual(11)
})

test('a subagent that passes a budget in the background is stopped', async () => {
  const agent = { tool: 'Agent', input: { description: 'Look', prompt: 'Look for ever' } }
  const crew = await uncheckedCrew({
    config: { ...only('dev'), budget: { task: { tokens: 6000 } } },
    intercept({ fresh, history }) {
      if (!history.includes('Run: TASK-1')) return bash('git status')
      return fresh.includes('Run: TASK-1') ? agent : 'It is looking.'
    },
  })
  await crew.add()
  await crew.asked('budget')
  await crew.until('the end of the subagent', () => crew.requests.some(({ fresh }) => fresh.includes('<status>')))
})

test('a headless run that passes a budget in dollars is ended, and only the user can read what it leaves', async () => {
  const crew = await headlessCrew({ config: { budget: { task: { usd: 0.02 } } }, intercept: () => bash('git status') })
  await crew.task('quick')
  await crew.asked('budget')
  expect(crew.causes('TASK-1.build.1')).toEqual(['budget'])
  const open = await crew.exec('find', ['.agent-crew/.inbox', '.git/agentcrew/journal', '-type', 'f', '-perm', '-004'])
  expect(open.stdout).toBe('')
})
