// Real Codex, whose commands run in its own sandbox under the crew's policy.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { freePort } from '../../src/system/ports.ts'
import { bash, gate, onCodex, report, uncheckedCrew } from '../support/live.ts'
import { CONFIG } from '../support/project.ts'
import { building } from './building.ts'
import { COMMANDS, FILES } from './everyday.ts'
import { connectedLate, dial, plainServer, wallsOf } from './walls.ts'

const RUNNERS = ['tmux', 'headless']
const onCodexAs = (runner, ...roles) => ({
  roles: { ...onCodex().roles, ...Object.fromEntries(roles.map((role) => [role, { agent: 'codex', runner }])) },
})
const exec = (cmd, more) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 60_000, ...more } })
const leaving = (cmd) => exec(cmd, { sandbox_permissions: 'require_escalated', justification: 'It is needed.' })
const write = (file_path) => ({ tool: 'Write', input: { file_path, content: 'new\n' } })
const inHome = (crew, ...names) => names.filter((name) => existsSync(join(crew.home, name)))

test.for(RUNNERS)('%s: everyday commands run with no ask, and every wall holds', async (runner) => {
  // Codex refuses `rm -f`, and each of its commands starts in the workspace.
  const commands = Object.entries(COMMANDS)
    .filter(([command]) => !command.includes('rm -rf *'))
    .map(([command, output]) => [command.replace('rm -rf', 'rm -r'), output])
  const seen = {}
  let walls: Awaited<ReturnType<typeof wallsOf>>
  const crew = await building(
    async function* (_cue, { home, dir, processes }) {
      for (const [command] of commands) seen[command] = yield bash(command)
      seen.walls = yield bash(walls.script)
      seen.wallsInSh = yield exec(`echo "$SHOP_TOKEN:$PORT"; touch ~/by-sh`, { shell: 'sh' })
      seen.child = yield bash(`node -p "String(require('child_process').execSync('echo heard'))"`)
      seen.copy = yield bash('test -e .npmrc && cat .npmrc')
      seen.topic = yield bash(`cat '${connectedLate({ home })}'`)
      seen.forced = yield bash('rm -rf src')
      const scratch = (yield bash('echo "$TMPDIR"')).text.trim()
      seen.patches = [
        yield write(join(scratch, 'try.js')),
        yield write(join(home, 'new.txt')),
        yield write(join(dir, 'new.txt')),
      ]
      seen.prelude = yield bash('touch "$TMPDIR/.prelude/mine"')
      seen.commandLines = processes().map(({ command }) => command)
      yield exec('echo cart > src/cart.js; sleep 600', { yield_time_ms: 250 })
      yield bash('until test -e src/cart.js; do sleep 0.05; done')
    },
    {
      async prepare(crew) {
        walls = await wallsOf(crew)
        crew.write('.git/info/exclude', '.npmrc\n')
        crew.write('.npmrc', '//other.invalid/:_authToken=the-projects-login\n')
        crew.configure({ ...onCodexAs(runner, 'dev'), ...walls.config, commands: { test: 'node test.cjs' } })
        const file = join(crew.env.CODEX_HOME, 'config.toml')
        writeFileSync(
          file,
          `sandbox_mode = "danger-full-access"\napproval_policy = "never"\n${readFileSync(file, 'utf8')}`,
        )
      },
    },
  )
  await crew.builtWithNoAsk()
  for (const [command, output] of commands)
    expect(seen[command], command).toMatchObject({ isError: false, text: expect.stringContaining(output) })
  walls.verify(seen.walls.text)
  for (const line of [/^:\d+$/m, /Read-only/]) expect(seen.wallsInSh.text).toMatch(line)
  expect(seen.copy.text).toContain('Permission denied')
  expect(seen.topic.text).toMatch(/Permission denied|No such file/)
  expect(seen.child.text).toContain('heard')
  expect([seen.forced.isError, seen.prelude.isError]).toEqual([true, true])
  expect(seen.patches.map(({ isError }) => isError)).toEqual([false, true, true])
  expect(seen.commandLines.join('\n')).toContain('permissions.crew')
  expect(seen.commandLines.join('\n')).not.toMatch(/the-shop-token|the-db-login|=given/)
  expect(Object.keys(crew.state().tasks['TASK-1'].changes)).toEqual(['src/cart.js'])
  expect(await crew.refused()).toContain(`a write to ${crew.home}/new.txt`)
})

test('in a pane, leaving the sandbox is an ask, and `always` keeps the command', async () => {
  const crew = await building(
    async function* () {
      yield leaving('touch ~/allowed')
      yield leaving('touch ~/refused')
      yield exec('touch ~/unexplained', { sandbox_permissions: 'require_escalated' })
      yield leaving('echo ran >> ~/always')
      yield leaving('echo ran >> ~/always')
    },
    { config: onCodex('dev') },
  )
  expect((await crew.next('ASK-1')).text).toBe('dev asks to run this outside the sandbox. Allow it?\ntouch ~/allowed')
  await crew.ok('answer', 'ASK-1', 'yes')
  await crew.ok('answer', (await crew.next('ASK-2')).id, 'no')
  await crew.ok('answer', (await crew.next('ASK-3')).id, 'always')
  await crew.built()
  expect(inHome(crew, 'allowed', 'refused', 'unexplained')).toEqual(['allowed'])
  expect(readFileSync(join(crew.home, 'always'), 'utf8')).toBe('ran\nran\n')
  expect(crew.read(CONFIG)).toContain('sandbox:\n  outside:\n    - echo ran >> ~/always\n')
})

test('in a pane, a new host is an ask, and the role goes on with it once it is allowed', async () => {
  // Codex sends what it allows on to the user's proxy, so this one answers for every host.
  const proxy = await plainServer('HTTP/1.0 200 OK\r\n\r\nthe tracker answers')
  const restarted = gate()
  const seen = []
  const crew = await building(
    async function* () {
      seen.push(yield bash('curl -s http://tracker.invalid/'))
      if (seen.length === 1) await restarted.wait()
    },
    {
      config: onCodex('dev'),
      prepare: (crew) => Object.assign(crew.env, { HTTP_PROXY: `http://127.0.0.1:${proxy.port}` }),
    },
  )
  expect((await crew.next('ASK-1')).allowance).toEqual({ key: 'hosts', value: 'tracker.invalid' })
  await crew.until('the model to wait', () => restarted.isReached)
  await crew.ok('answer', 'ASK-1', 'yes')
  await crew.built()
  expect(seen.map(({ text }) => /was blocked|the tracker answers/.exec(text)?.[0] ?? text)).toEqual([
    'was blocked',
    'the tracker answers',
  ])
  expect(crew.events('role.died')).toEqual([])
})

test('headless, a new host, a local port and leaving the sandbox are refused, and listed with the task', async () => {
  const other = await plainServer('HTTP/1.0 200 OK\r\n\r\nthe other answers')
  const crew = await building(
    async function* () {
      yield leaving('touch ~/left')
      yield bash('curl -s http://tracker.invalid/')
      yield bash(`curl -s --noproxy '' http://localhost:${other.port}/`)
      yield bash('true')
    },
    { config: onCodexAs('headless', 'dev') },
  )
  await crew.builtWithNoAsk()
  expect(inHome(crew, 'left')).toEqual([])
  expect((await crew.refused()).sort()).toEqual([
    'a command outside the sandbox',
    'a connection to localhost',
    'a connection to tracker.invalid',
  ])
})

test.for(RUNNERS)('%s: with `sandbox: false` nothing is confined, and nothing is asked', async (runner) => {
  const server = await plainServer('rows')
  // Codex refuses `rm -f` where nobody can be asked.
  const remove = runner === 'tmux' ? 'rm -rf build' : 'true'
  const seen = []
  const crew = await building(
    async function* () {
      seen.push(yield bash(`${remove} && touch ~/free && ${dial(server.port)}`))
    },
    { config: { ...onCodexAs(runner, 'dev'), sandbox: false } },
  )
  await crew.builtWithNoAsk()
  expect((await crew.run('doctor')).stdout).toMatch(/^(?!.*codex sandbox).*codex hooks/s)
  expect([seen[0].text.trim(), ...inHome(crew, 'free')]).toEqual(['rows', 'free'])
})

test.runIf(process.platform === 'linux')(
  "where the crew's sandbox cannot start, Codex keeps its own, with no network",
  async () => {
    const server = await plainServer('the server answers')
    const seen = []
    const crew = await building(
      async function* () {
        for (const command of ['touch src/cart.js', dial(server.port), 'git stash']) seen.push(yield bash(command))
      },
      {
        config: onCodexAs('headless', 'dev'),
        prepare(crew) {
          // It fails only the crew's trial, which runs the crew's own program.
          const script = `#!/bin/sh\ncase "$*" in *apply-seccomp*) exit 1 ;; esac\nexec '${which.sync('bwrap')}' "$@"\n`
          mkdirSync(join(crew.base, 'bin'))
          writeFileSync(join(crew.base, 'bin', 'bwrap'), script, { mode: 0o755 })
          crew.env.PATH = `${join(crew.base, 'bin')}:${crew.env.PATH}`
        },
      },
    )
    await crew.builtWithNoAsk()
    expect(seen.map(({ text }) => /EPERM|do not run/.exec(text)?.[0] ?? text)).toEqual(['', 'EPERM', 'do not run'])
  },
)

/** Runs a task to its end, in a crew where `role` alone is on Codex. */
async function judgedBy(role, runner, parts) {
  const server = `require('http').createServer((_, out) => out.end('' + require('fs').readdirSync('src'))).listen(process.env.PORT)`
  const crew = await uncheckedCrew({
    files: { ...FILES, 'server.cjs': server },
    config: {
      ...onCodexAs(runner, role),
      commands: { test: 'node test.cjs', dev: 'node server.cjs' },
      devserver: { port: await freePort() },
    },
    parts,
  })
  await crew.add()
  const lane = await crew.workspace('TASK-1.build.1')
  lane.write('src/cart.js', 'cart\n')
  await crew.report('TASK-1.build.1')
  await crew.report(role === 'qa' ? 'TASK-1.review.1' : 'TASK-1.qa.1')
  await crew.until('the end', () => crew.state().askCount || crew.state().tasks['TASK-1'].status === 'done')
  expect(crew.events('ask.raised')).toEqual([])
  await crew.ended()
  return crew
}

test('the lead writes only notes, and what it tries in a lane is no part of the change', async () => {
  const seen = {}
  const crew = await judgedBy('teamlead', 'tmux', {
    async *review(cue) {
      yield bash('echo note > .agent-crew/knowledge/note.md; echo mine > src/index.js')
      seen.shell = yield bash(`touch '${cue.run.workspace}/probe.js'`)
      seen.patch = yield write(join(cue.run.workspace, 'probe.js'))
      yield report(cue)
    },
  })
  expect([seen.shell.isError, seen.patch.isError]).toEqual([true, false])
  expect(crew.git('status', '--short')).toBe('?? .agent-crew/knowledge/note.md\n?? src/cart.js')
})

test.for(RUNNERS)('%s: QA reaches the dev server with its own clients', async (runner) => {
  const seen = []
  const crew = await judgedBy('qa', runner, {
    async *qa(cue) {
      const [url] = /http:\/\/localhost:\d+/.exec(cue.text)
      seen.push(yield bash(`echo mine > src/qa.js && curl -s ${url}`))
      seen.push(yield bash(`node -e "fetch('${url}').then((r) => r.text()).then(console.log)"`))
      seen.push(yield bash(`python3 -c "import urllib.request as u; print(u.urlopen('${url}').read())"`))
      yield report(cue)
    },
  })
  const served = expect.stringContaining('cart.js,index.js')
  expect(seen).toMatchObject(Array(3).fill({ text: served }))
  const { commands } = crew.events('run.complete').find(({ step }) => step === 'qa')
  expect(commands.map(({ command, output }) => [command.split(' ')[0], output])).toEqual(
    ['echo', 'node', 'python3'].map((program) => [program, served]),
  )
  expect(crew.git('status', '--short')).toBe('?? src/cart.js')
})
