import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isAlive } from '../../src/system/process.ts'
import { kill, signal } from '../processes/machine.ts'
import { bash, gate, report } from '../support/live.ts'
import { SETSID } from '../support/processes.ts'
import { forever, headlessCrew } from './crew.ts'

const BUILD = 'TASK-1.build.1'
const LOOK = 'TASK-1.look.1'
const verdictOf = (crew, run) => crew.events('run.complete').find((event) => event.run === run)

/** Each of its first `hangs` processes writes a file, leaves a child running and hangs. A later one reports. */
async function stuckBuilder({ hangs = 1, ...options } = {}) {
  const stuck = gate()
  let hung = 0
  const crew = await headlessCrew({
    files: { 'linger.sh': `${SETSID} sleep 1000 >/dev/null 2>&1 &\n` },
    // In the sandbox, a command's children end with it.
    config: { sandbox: { outside: ['sh linger.sh'] }, commands: {}, checks: { allow_unverified: true } },
    roles: { dev: options.dev },
    parts: {
      async *build(cue, { edit }) {
        if (hung < hangs) {
          yield* edit('src/cart.js', 'export const cart = []\n')
          yield bash('sh linger.sh')
          hung++
          await stuck.wait()
        }
        yield report(cue)
      },
    },
  })
  await crew.task('quick')
  const lingers = () => crew.processes().some(({ command }) => command === 'sleep 1000')
  async function hanging(number) {
    await crew.until(`process ${number} to hang`, () => hung === number && lingers())
    return crew.running(BUILD, number)
  }
  return { ...crew, stuck, lingers, hanging, living: await hanging(1) }
}

test.each([
  [
    'within milliseconds',
    'echo "no such option" >&2; exit 3',
    /exited with 3\.\s+It also printed:\n> no such option/,
    'exited',
    'blocked',
  ],
  ['with exit 0 and nothing said', 'exit 0', /exited with 0/, 'exited', 'fail'],
  [
    'with exit 0 and an error result',
    `echo '{"type":"result","subtype":"error_during_execution","is_error":true,"errors":["It broke."]}'`,
    /exited with 0\.\s+The error:\n> It broke\./,
    'error',
    'blocked',
  ],
])(
  'a headless run that ends %s has its end event, and counts as failed',
  async (_how, script, cause, exitCause, verdict) => {
    const crew = await headlessCrew({ launch: false })
    crew.standIn(script)
    const { code, stdout } = await crew.run('run', 'qa', '--prompt', 'Look around.')
    expect([code, stdout]).toEqual([1, expect.stringMatching(cause)])
    expect(crew.artifact('result-v1.md', 'RUN-1')).toMatch(cause)
    expect(crew.causes('RUN-1.qa.1')).toEqual([exitCause])
    expect(await crew.json('runs', 'RUN-1')).toMatchObject({ state: 'failed', verdict })
  },
)

test('a run that ends its turn without a report fails, and its changes are kept and named', async () => {
  const crew = await headlessCrew({
    roles: { dev: { allow: ['Bash(sh make.sh)'] } },
    files: { 'make.sh': 'echo made > made.txt\n' },
    parts: {
      async *build(cue, { edit }) {
        if (cue.run.attempt > 1) return void (yield report(cue))
        yield* edit('src/cart.js', 'export const cart = []\n')
        yield bash('sh make.sh')
        return 'That should do it.'
      },
    },
  })
  await crew.task('quick')
  const ask = await crew.asked('failed')
  expect(verdictOf(crew, BUILD).body).toMatch(
    /gave no report.*> That should do it\..*kept:\n- made\.txt\n- src\/cart\.js/s,
  )
  await crew.ok('answer', ask.id, 'yes')
  await crew.ended()
  expect(crew.committed()).toEqual(['made.txt', 'src/cart.js'])
})

test.each([
  ['the agent, and then the MCP server,', [({ child }) => [child.pid], (_, { holder }) => [holder(`tools-${BUILD}`)]]],
  [
    'the supervisor, and then everything,',
    [
      ({ process }) => [process.pid],
      (_, { processes }) => processes().flatMap(({ pid, command }) => (command === 'sleep 1000' ? [] : pid)),
    ],
  ],
])('when %s is killed, the leftovers are ended and the run goes on', async (what, kills) => {
  const crew = await stuckBuilder({ hangs: 2 })
  for (const [index, victims] of kills.entries()) {
    const living = await crew.hanging(index + 1)
    expect(crew.processes().filter(({ command }) => command === 'sleep 1000')).toHaveLength(1)
    await kill(...victims(living, crew))
  }
  if (what.includes('everything')) await crew.ok('status')
  await crew.ended()
  await crew.quiet()
  expect(crew.causes(BUILD)).toEqual(['died', 'died', 'over'])
  expect(crew.committed()).toEqual(['src/cart.js'])
  // All but the two requests that were never answered.
  expect((await crew.json('cost')).total.input_tokens).toBe((crew.requests.length - 2) * 1000)
})

test('a run whose processes keep being killed waits for the user', async () => {
  const crew = await headlessCrew({ intercept: forever })
  await crew.task('look')
  for (const [index, name] of ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGKILL'].entries()) {
    const { child } = await crew.running(LOOK, index + 1)
    await crew.until('its request', () => crew.requests.length > index)
    process.kill(child.pid, name)
  }
  expect((await crew.asked('blocked')).text).toContain('4 processes of this run were killed')
  expect(crew.causes(LOOK)).toEqual(['died', 'died', 'died', 'died'])
})

test('at its timeout a run fails, even if its agent ignores every signal that it can', async () => {
  const crew = await headlessCrew({ roles: { qa: { timeout_seconds: 1 } }, launch: false })
  crew.standIn('trap "" INT TERM; sleep 1000')
  const { code, stdout } = await crew.run('run', 'qa', '--prompt', 'Take your time.')
  expect([code, stdout]).toEqual([1, expect.stringContaining('did not report within 1 s')])
  expect(crew.causes('RUN-1.qa.1')).toEqual(['timeout'])
  await crew.quiet()
})

test('a cancel ends the process with its children, and its cost is known', async () => {
  const crew = await stuckBuilder()
  await crew.ok('task', 'cancel', 'TASK-1')
  await crew.quiet()
  await crew.parked()
  expect(crew.events('worktree.removed')[0].seq).toBeGreaterThan(crew.events('process.ended')[0].seq)
  expect(crew.exists('src/cart.js')).toBe(false)
  expect(crew.git('show', 'ticket/TASK-1:src/cart.js')).toBe('export const cart = []')
  const run = await crew.json('runs', BUILD)
  expect(run).toMatchObject({ state: 'cancelled', pid: null })
  expect(run.cost.usd).toBeGreaterThan(0)
})

test('a process that goes on after its report is ended', async () => {
  const crew = await headlessCrew({
    parts: {
      async *look(cue) {
        yield report(cue)
        await forever()
      },
    },
  })
  await crew.task('look')
  await crew.ended()
  await crew.quiet()
  expect(crew.causes(LOOK)).toEqual(['over'])
})

test('`runs kill` ends a run of a flow for good, and its task waits for the user', async () => {
  const crew = await stuckBuilder()
  expect(await crew.ok('runs', 'kill', BUILD)).toBe(`${BUILD} is killed. TASK-1 waits for your answer to ASK-1.\n`)
  expect([isAlive(crew.living.child), crew.lingers()]).toEqual([false, false])
  expect(crew.causes(BUILD)).toEqual(['killed'])
  expect(Object.keys(crew.state().tasks['TASK-1'].changes)).toEqual(['src/cart.js'])
  expect((await crew.run('runs', 'kill', BUILD)).code).toBe(2)
})

test('after `stop --force` or a reboot the next launch tries the run again, and a plain `stop` lets it finish', async () => {
  const crew = await stuckBuilder({ hangs: 3 })
  await crew.ok('stop', '--force')
  expect([crew.state().headless, isAlive(crew.living.child), crew.lingers()]).toEqual([{}, false, false])
  expect(crew.state().tasks['TASK-1'].runs[0].tries).toMatchObject({ count: 1, deaths: 0 })
  expect((await crew.json('cost')).total.usd).toBeGreaterThan(0)
  expect(await crew.ok('runs')).toContain('waiting for `agentcrew launch`')
  await crew.ok('launch', '--detach')

  await crew.hanging(2)
  const before = crew.processes().map(({ pid }) => pid)
  for (const pid of before) signal(pid, 'SIGSTOP')
  await kill(...before)
  const record = join(crew.read('.git/agentcrew/launch-folder'), 'launch.json')
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), boot: 'an earlier one' }))
  expect((await crew.status()).launched).toBe(false)
  await crew.quiet()
  expect(crew.causes(BUILD)).toEqual(['stopped', 'stopped'])
  await crew.ok('launch', '--detach')

  await crew.hanging(3)
  const stopping = crew.run('stop')
  await crew.until('the crew to be stopped', () => !crew.state().launched)
  crew.stuck.open()
  expect(await stopping).toMatchObject({ code: 0, stderr: expect.stringContaining(`Waiting for ${BUILD}`) })
  expect(verdictOf(crew, BUILD).verdict).toBe('pass')
  expect([crew.state().headless, crew.lingers()]).toEqual([{}, false])
  await crew.ok('launch', '--detach')
  await crew.ended()
  expect(crew.committed()).toEqual(['src/cart.js'])
})

test('`stop ROLE --force` ends the headless run of a role with a pane, until the role is launched again', async () => {
  const crew = await stuckBuilder({ dev: { runner: 'tmux', context: 'fresh' } })
  await crew.ok('stop', 'dev', '--force')
  expect([crew.causes(BUILD), crew.lingers()]).toEqual([['stopped'], false])
  expect((await crew.json('runs', BUILD)).waits_for).toBe('`agentcrew launch dev`')
  await crew.ok('launch', 'dev', '--detach')
  await crew.ended()
})

test('a lane that is deleted under a run is made again, and the run starts over there', async () => {
  const crew = await stuckBuilder()
  const { path } = crew.state().tasks['TASK-1'].worktree
  rmSync(path, { recursive: true })
  crew.stuck.open()
  await crew.ended()
  await crew.quiet()
  expect(crew.causes(BUILD)).toEqual(['died', 'over'])
  expect(crew.folder(path).exists('src/shop.js')).toBe(true)
})
