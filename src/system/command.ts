// Runs a command that the user configured. Nothing that it starts outlives it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { killProcesses } from './crew-processes.ts'
import { identityEnv } from './identity.ts'
import { sendSignal } from './process.ts'
import { createMasker } from './secrets.ts'
import { CREW } from './senders.ts'

export interface CommandOptions {
  /** The command's `$1`, `$2` and so on. */
  args?: string[]
  env?: NodeJS.ProcessEnv
  /** Defaults to the checkout's root. */
  cwd?: string
  /** Called with each chunk of output. */
  onOutput?: (text: string) => void
  /** Values that are masked in the output. */
  secrets?: string[]
}

export interface RunningCommand {
  /** The exit code, or the name of the signal that ended it. */
  exited: Promise<number | string>
  output: () => string
  end: () => Promise<void>
}

export interface CommandResult {
  /** What went wrong, such as "exited with 1". Absent on success. */
  failure?: string
  output: string
}

/** Characters kept from each end of the output. */
const KEPT_CHARACTERS = 1_000_000
const DRAIN_MS = 1000

export function startCommand(
  root: string,
  command: string,
  { args = [], env, cwd = root, onOutput, secrets = [] }: CommandOptions = {},
): RunningCommand {
  const child = spawn('bash', ['--norc', '-c', `exec 2>&1; ${command}`, 'bash', ...args], {
    cwd,
    env: { ...process.env, ...env, ...identityEnv(root, CREW, process.pid) },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  let output = ''
  const appendOutput = (text: string): void => {
    if (text) onOutput?.(text)
    output += text
    if (output.length > 3 * KEPT_CHARACTERS)
      output = `${output.slice(0, KEPT_CHARACTERS)}\n[output left out]\n${output.slice(-KEPT_CHARACTERS)}`
  }
  for (const stream of [child.stdout, child.stderr]) {
    const mask = createMasker(secrets)
    stream.setEncoding('utf8').on('data', (text: string) => appendOutput(mask.write(text)))
    stream.on('end', () => appendOutput(mask.end()))
  }
  const closed = new Promise((resolve) => child.once('close', resolve))
  return {
    exited: once(child, 'exit').then(([code, signal]) => code ?? signal),
    output: () => output,
    async end() {
      await killProcesses({ root, owner: process.pid })
      if (child.pid) sendSignal(-child.pid, 'SIGKILL')
      await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })])
    },
  }
}

interface Limits {
  timeoutSeconds: number
  signal?: AbortSignal
}

export function runCommand(root: string, command: string, options: CommandOptions & Limits): Promise<CommandResult> {
  return waitForCommand(startCommand(root, command, options), options)
}

/** Waits until the command exits or times out. If `signal` aborts, kills the command and throws. */
export async function waitForCommand(
  running: RunningCommand,
  { timeoutSeconds, signal }: Limits,
): Promise<CommandResult> {
  // Otherwise each command would leave its timer listening on `signal`, and Node warns after ten.
  const over = new AbortController()
  const either = AbortSignal.any(signal ? [signal, over.signal] : [over.signal])
  const timeout = delay(timeoutSeconds * 1000, undefined, { signal: either, ref: false })
  const exit = await Promise.race([running.exited, timeout]).finally(() => {
    over.abort()
    return running.end()
  })
  const output = running.output()
  if (exit === undefined) return { failure: `did not end within ${timeoutSeconds} s, and was stopped`, output }
  return exit === 0 ? { output } : { failure: `exited with ${exit}`, output }
}
