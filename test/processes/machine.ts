// The user's machine around a crew: its programs, its processes and its terminals.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { deliveryChecker } from '../../src/agents/claude/transcript.ts'
import { isRunning } from '../support/processes.ts'
import { agentsBin, until } from '../support/sandbox.ts'

export { isRunning }

/** Has each Claude Code that starts from now on note its environment. Gives the way to that of a process id. */
export function noteEnvironments(box) {
  standIn(box, 'claude', `node -p 'JSON.stringify(process.env)' >"$HOME/env-$$"; exec "$CLAUDE" "$@"`)
  return (pid) => JSON.parse(readFileSync(join(box.home, `env-${pid}`), 'utf8'))
}

/** Signals a process that may have ended by itself. */
export function signal(pid, name = 'SIGKILL') {
  try {
    process.kill(Number(pid), name)
  } catch (error) {
    if (error.code !== 'ESRCH') throw error
  }
}

/** Kills them all at once, and waits until they are gone. A signal alone returns while its process still looks alive. */
export async function kill(...pids) {
  for (const pid of pids) signal(pid)
  await until('the killed to be gone', () => !pids.some(isRunning))
}

/** The names of the sessions on the sandbox's server. */
export async function sessions(box) {
  const { stdout } = await box.exec('tmux', ['-u', 'list-sessions', '-F', '#{session_name}'])
  return stdout.split('\n').filter(Boolean)
}

export const sessionOf = (crew, role) => crew.state().roles[role].pane.session

export function launchRecords({ env }) {
  const folder = join(env.XDG_RUNTIME_DIR, 'agentcrew')
  return existsSync(folder) ? readdirSync(folder) : []
}

/** What `stop` must not leave. */
export const remains = async (crew) => [...crew.processes(), ...(await sessions(crew)), ...launchRecords(crew)]

export const states = async (crew) =>
  Object.fromEntries((await crew.status()).roles.map(({ name, state }) => [name, state]))

/** Puts a script first on the sandbox's PATH. In it, `$CLAUDE` is the real agent. */
export function standIn(box, name, script, folder = 'stand-ins') {
  const bin = join(box.base, folder)
  mkdirSync(bin, { recursive: true })
  writeFileSync(join(bin, name), `#!/bin/sh\nCLAUDE='${agentsBin}/claude'\n${script}\n`, { mode: 0o755 })
  box.env.PATH = `${bin}:${box.env.PATH}`
}

/** Gives the process id once the role is ready in another process than `old`. */
export const replaced = (crew, role, old) =>
  crew.until(`${role} to have a new process`, () => crew.pid(role) !== old && crew.pid(role))

/** Claude Code writes its transcript a moment after the fact. */
export const saved = (crew, role, text) =>
  crew.until(
    `the transcript to have "${text}"`,
    () => deliveryChecker(crew.state().roles[role].conversation.transcript)(text) === 'heard',
  )

/** Ends all that a power cut would. Everything is frozen first, so that nothing can react. */
export async function powerCut(crew) {
  const frozen = new Set([Number(crew.tmux('display-message', '-p', '#{pid}'))])
  for (let count = 0; count !== frozen.size; ) {
    count = frozen.size
    for (const pid of frozen) signal(pid, 'SIGSTOP')
    for (const { pid } of crew.processes()) frozen.add(pid)
  }
  await kill(...frozen)
}

/** A terminal window that runs `argv`. It is a pane of a second private server, which the program is not told of. */
export function terminal(box, ...argv) {
  const socket = join(box.base, `terminal-${readdirSync(box.base).length}`)
  const tmux = (...args) => box.tmux('-S', socket, '-f', '/dev/null', ...args)
  const script = 'unset TMUX TMUX_PANE; "$@"; echo "exit code $?"; exec cat'
  tmux('new-session', '-d', '-x', '160', '-y', '50', 'sh', '-c', script, 'sh', ...argv)
  onTestFinished(() => void tmux('kill-server'))
  const screen = () => tmux('capture-pane', '-p', '-J')
  return {
    keys: (...keys) => tmux('send-keys', ...keys),
    shows: (text) =>
      until(`"${text}"`, () => screen().includes(text), 60_000).catch((error) => {
        throw new Error(`${error.message} in:\n${screen()}`)
      }),
  }
}
