// A real but disposable crew: a sample project, a throwaway home, a private tmux server and a scripted model.
import { type ChildProcess, spawn } from 'node:child_process'
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { startScriptedModel } from '../../agents/scripted/model.ts'
import { type RoleScript, type ScriptInput, scriptOf } from '../../agents/scripted/roles.ts'
import { prepareThrowawayHome } from '../../agents/scripted/throwaway-home.ts'
import { CONFIG_FILE, KNOWLEDGE_DIR } from '../../config/paths.ts'
import type { PaneAgentName } from '../../engine/setup/setup.ts'
import type { Event } from '../../engine/state/events.ts'
import { Journal } from '../../inbox/journal.ts'
import { inboxPath } from '../../inbox/paths.ts'
import { packagePath } from '../../package.ts'
import { missingPrograms } from '../../roles/requirements/machine.ts'
import { BadInput, JobFailed } from '../../system/errors.ts'
import { writeFile } from '../../system/files.ts'
import { STOP_SIGNALS } from '../../system/interrupt.ts'
import { freePort } from '../../system/ports.ts'
import { runProgram } from '../../system/program.ts'
import { watchTicks } from '../../system/ticks.ts'

export interface DemoCrew {
  agentcrew: (...args: string[]) => Promise<string>
  git: (...args: string[]) => Promise<string>
  /** Streams the journal from its start. Throws on Ctrl-C, or after `idleTimeoutMs` with no event. */
  events: (idleTimeoutMs?: number) => AsyncGenerator<Event>
  /** Serves the dashboard until the demo is torn down, and returns its URL. */
  dashboard: () => Promise<string>
}

/** Changes to the default demo project: config keys and additional files. */
export interface ProjectOverrides {
  config?: object
  files?: Record<string, string>
}

export class Interrupted extends JobFailed {}

const IDLE_TIMEOUT_MS = 90_000

export async function withDemoCrew<T>(
  agent: PaneAgentName,
  script: (input: ScriptInput, root: string) => RoleScript,
  use: (demo: DemoCrew) => Promise<T>,
  overrides: ProjectOverrides = {},
): Promise<T> {
  const missing = missingPrograms(['tmux', agent])
  if (missing.length) throw new BadInput(missing.join('\n'))
  // Not the system's temporary folder: on macOS its path is too long for tmux's socket.
  const base = realpathSync.native(mkdtempSync('/tmp/agentcrew-demo-'))
  const root = join(base, 'corner-shop')
  const model = await startScriptedModel(scriptOf((input) => script(input, root)))
  const env = {
    ...prepareThrowawayHome(join(base, 'home'), model.url, [root]),
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    TMUX_TMPDIR: base,
    GIT_CONFIG_NOSYSTEM: '1',
  }
  const run = async (program: string, ...args: string[]): Promise<string> => {
    const { ok, stdout, stderr } = await runProgram(program, args, { cwd: root, env })
    if (!ok) throw new JobFailed(stderr.trim() || stdout.trim(), 'Run `agentcrew doctor`.')
    return stdout.trimEnd()
  }
  const interrupted = new AbortController()
  const interrupt = (): void => interrupted.abort()
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt)
  const cli = packagePath('dist', 'cli.js')
  let server: ChildProcess | undefined
  const demo: DemoCrew = {
    agentcrew: (...args) => run(process.execPath, cli, ...args),
    git: (...args) => run('git', ...args),
    events: (idleTimeoutMs = IDLE_TIMEOUT_MS) => eventsOf(root, idleTimeoutMs, interrupted.signal),
    async dashboard() {
      // Use a separate process, so that dashboard actions run in the demo's environment, not the user's.
      const child = spawn(process.execPath, [cli, 'ui', '--port=0'], {
        cwd: root,
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
      })
      server = child
      for await (const url of createInterface({ input: child.stdout })) return url
      throw new JobFailed(`The dashboard did not start. ${await text(child.stderr)}`)
    },
  }
  try {
    writeFile(join(base, 'home', '.gitconfig'), '[user]\nname = agentcrew demo\nemail = demo@localhost\n')
    await prepare(demo, root, agent, overrides)
    await demo.agentcrew('launch', '--detach')
    return await use(demo)
  } finally {
    server?.kill()
    // Ignore errors: there may be no crew to stop yet, and the original failure is the one to report.
    await demo.agentcrew('stop', '--force', '--purge').catch(() => {})
    model.close()
    rmSync(base, { recursive: true, force: true, maxRetries: 10 })
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt)
  }
}

async function prepare(
  { agentcrew, git }: DemoCrew,
  root: string,
  agent: PaneAgentName,
  overrides: ProjectOverrides,
): Promise<void> {
  cpSync(packagePath('templates', 'demo', 'project'), root, { recursive: true })
  await git('init', '--initial-branch=main')
  const config = {
    project: { name: 'corner-shop' },
    commands: { dev: 'node server.js', test: 'node --test' },
    roles: { teamlead: { agent }, dev: { agent }, qa: { agent } },
    qa_command: 'node try.js',
    devserver: { port: await freePort() },
    ...overrides.config,
  }
  for (const [path, content] of Object.entries(overrides.files ?? {})) writeFile(join(root, path), content)
  writeFile(join(root, CONFIG_FILE), JSON.stringify(config))
  writeFile(
    join(root, KNOWLEDGE_DIR, 'onboarding.md'),
    'A shop that adds up prices: total.js reckons, server.js serves.\n',
  )
  await agentcrew('sync')
  await git('add', '--all')
  await git('commit', '--message', 'feat: open the shop')
}

async function* eventsOf(root: string, idleTimeoutMs: number, signal: AbortSignal): AsyncGenerator<Event> {
  const journal = new Journal(root)
  let seen = 0
  let lastEventAt = Date.now()
  for await (const _ of watchTicks([inboxPath(root, 'journal')], 1000, signal)) {
    for (const { number, events } of journal.entries(seen)) {
      seen = number
      lastEventAt = Date.now()
      yield* events
    }
    if (Date.now() - lastEventAt > idleTimeoutMs)
      throw new JobFailed(`The crew has done nothing for ${idleTimeoutMs / 1000} s.`)
  }
  throw new Interrupted('Interrupted.')
}
