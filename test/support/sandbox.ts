// A throwaway home and repository, with an environment that inherits nothing from whoever runs the tests.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { inject, onTestFinished } from 'vitest'
import which from 'which'
import { execFileElsewhere } from './in-process/exec-file.ts'
import { needsOwnProcess, programsIn } from './in-process/programs.ts'
import { templateOf } from './template.ts'
import { ON_DISK, TEMPORARY } from './temporary.ts'

export const agentsBin = fileURLToPath(new URL('../agents/node_modules/.bin', import.meta.url))

export const LANG = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'

/** The folder of the installed package's programs. */
export const installedDist = () => dirname(realpathSync(join(inject('installedBin'), 'agentcrew')))

const tools = ['git', 'tmux'].map((tool) => dirname(which.sync(tool)))

export function sandbox({
  folder = 'my shop',
  files = {},
  git: isRepository = true,
  commit = true,
  onDisk = !inject('inProcess'),
} = {}) {
  const base = realpathSync(mkdtempSync(join(onDisk ? ON_DISK : TEMPORARY, 'crew-')))
  const dir = join(base, folder)
  const home = join(base, 'home')
  const tmp = join(base, '.tmp')
  const runtime = join(base, '.run')
  for (const path of [dir, home, tmp, runtime]) mkdirSync(path, { recursive: true })
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  )
  const env = {
    PATH: [inject('installedBin'), agentsBin, dirname(process.execPath), ...tools, '/usr/bin', '/bin'].join(':'),
    HOME: home,
    XDG_RUNTIME_DIR: runtime,
    LANG,
    TERM: 'xterm-256color',
    GIT_CONFIG_NOSYSTEM: '1',
    // The "default" tmux server of everything in the sandbox is a private one.
    TMUX_TMPDIR: base,
  }
  const asProcess = (program, args, { cwd = dir, env: extra = {}, input = '' } = {}) =>
    new Promise((resolve) => {
      const options = { cwd, env: { ...env, ...extra }, maxBuffer: 2 ** 26 }
      const child = execFileElsewhere(program, args, options, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      )
      child.stdin.on('error', () => {}).end(input)
    })
  const programs = programsIn(installedDist(), tmp)
  /** Runs a program of the package in the test's process, whatever the tier. */
  function inProcess(name, args, { cwd = dir, env: extra = {}, ...options } = {}) {
    const whole = { ...env, ...extra }
    if (needsOwnProcess(whole))
      return asProcess(process.execPath, [join(installedDist(), name), ...args], { cwd, env: extra, ...options })
    return programs.run(name, args, { cwd: realpathSync(cwd), env: whole, ...options })
  }
  const exec = (program, args, options?) =>
    program === 'agentcrew' && inject('inProcess')
      ? inProcess('cli.js', args.map(String), options)
      : asProcess(program, args, options)
  const output =
    (program, ...fixed) =>
    (...args) =>
      execFileSync(program, [...fixed, ...args], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  const box = {
    base,
    dir,
    home,
    env,
    exec,
    inProcess,
    /** Moves the clock of the command, the workers and the timer ahead. */
    advanceClock(ms) {
      if (!inject('inProcess')) throw new Error('Real processes keep the real time. Use tickAhead.')
      programs.clock.advance(ms)
    },
    git: output('git'),
    tmux: output('tmux', '-u'),
    /** Runs the installed command. */
    run: (...args) => exec('agentcrew', args),
    /** Runs a command that must succeed, and gives its output. Only smoke tests and benchmarks start Node for it. */
    async ok(...args) {
      const running = inject('asInstalled') ? box.run(...args) : inProcess('cli.js', args.map(String))
      const { code, stdout, stderr } = await running
      if (code !== 0) throw new Error(`agentcrew ${args.join(' ')} exited ${code}:\n${stdout}${stderr}`)
      return stdout
    },
    json: async (...args) => JSON.parse(await box.ok(...args, '--json')),
    exists: (path) => existsSync(join(dir, path)),
    read: (path) => readFileSync(join(dir, path), 'utf8'),
    write(path, content, options?) {
      mkdirSync(dirname(join(dir, path)), { recursive: true })
      writeFileSync(join(dir, path), content, options)
    },
  }
  for (const [path, content] of Object.entries(files)) box.write(path, content)
  if (isRepository) initRepository(box)
  if (isRepository && commit) {
    box.git('add', '-A')
    box.git('commit', '-q', '--allow-empty', '-m', 'Start the project')
  }
  onTestFinished(async () => {
    await programs.endAll()
    if (existsSync(join(base, `tmux-${process.getuid()}`)) || env.TMUX_TMPDIR !== base)
      await exec('tmux', ['kill-server'], { cwd: base })
    rmSync(base, { recursive: true, force: true, maxRetries: 10 })
  })
  return box
}

function initRepository(box) {
  const template = templateOf('an empty repository')
  const gitDir = join(box.dir, '.git')
  if (template.exists()) return template.copyTo(gitDir)
  // A folder of its own, since the test may have put files into its .git already.
  const empty = join(box.base, 'empty')
  box.git('init', '-q', empty)
  const hooks = join(empty, '.git/hooks')
  rmSync(hooks, { recursive: true, force: true })
  mkdirSync(hooks)
  template.saveFrom(join(empty, '.git'))
  rmSync(empty, { recursive: true })
  template.copyTo(gitDir)
}

/** Waits until `condition` gives something truthy, and returns that. A costly one is asked less often. */
export async function until(what, condition, timeout = inject('waitMs') ?? 90_000) {
  const deadline = Date.now() + timeout
  for (let pause = 5; Date.now() < deadline; pause = Math.min(pause + 2, 50)) {
    const began = Date.now()
    const value = await condition()
    if (value) return value
    await delay(Math.max(pause, Math.min(3 * (Date.now() - began), 250)))
  }
  throw new Error(`Timed out waiting for ${what}`)
}
