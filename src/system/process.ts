// Identifies and lists processes, through /proc on Linux and `ps` elsewhere.
import { spawn, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { constants } from 'node:os'
import { tryOr } from './errors.ts'
import type { ProcessId } from './process-id.ts'

export interface ListedProcess {
  pid: number
  parent: number
  has: (variable: string, value: string) => boolean
}

const hasProc = process.platform === 'linux'

/** A process may end while it is read, and another user's cannot be read at all. */
export const UNREADABLE = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM']

export function readProc(path: string): string {
  return tryOr(UNREADABLE, '', () => readFileSync(`/proc/${path}`, 'utf8'))
}

/** The fields of /proc/PID/stat from the state on, or none for a process that has ended. */
function statOf(pid: number): string[] {
  const stat = readProc(`${pid}/stat`)
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return /^[^ZX]/.test(fields[0] ?? '') ? fields : []
}

function ps(...args: string[]): string {
  const env = { PATH: '/bin:/usr/bin', TZ: 'UTC' }
  return spawnSync('ps', args, { env, encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout.trim()
}

export function identifyProcess(pid: number): ProcessId | undefined {
  if (hasProc) {
    const ticks = statOf(pid)[19]
    return ticks ? { pid, started: `${bootId()}-${ticks}` } : undefined
  }
  const started = /^[^Z\s]\S*\s+(.+)/.exec(ps('-o', 'state=', '-o', 'lstart=', '-p', String(pid)))?.[1]
  return started ? { pid, started } : undefined
}

export function thisProcess(): ProcessId {
  return identifyProcess(process.pid) as ProcessId
}

let cachedBootId: string | undefined

/** Identifies the current boot. The clock cannot, because it may be changed, or stop during sleep. */
export function bootId(): string {
  cachedBootId ??= hasProc ? readProc('sys/kernel/random/boot_id').slice(0, 8) : ps('-o', 'lstart=', '-p', '1')
  return cachedBootId
}

export function isAlive(id: ProcessId | null | undefined): boolean {
  return Boolean(id && identifyProcess(id.pid)?.started === id.started)
}

/** Whether the process's stdin is a terminal that has been closed. Always false outside Linux. */
export function hasLostTerminal(pid: number): boolean {
  return hasProc && /^\/dev\/pts\/\d+ \(deleted\)$/.test(tryOr(UNREADABLE, '', () => readlinkSync(`/proc/${pid}/fd/0`)))
}

export function listProcesses(): ListedProcess[] {
  if (!hasProc) {
    // `e` adds the environment only without a dash. macOS hides it for its own programs, such as /bin/sh.
    return ps('axeww', '-o', 'pid=', '-o', 'ppid=', '-o', 'command=')
      .split('\n')
      .map((line) => {
        const [pid, parent] = line.trim().split(/\s+/).map(Number) as [number, number]
        return { pid, parent, has: (variable, value) => `${line} `.includes(` ${variable}=${value} `) }
      })
  }
  const pids = readdirSync('/proc').map(Number).filter(Boolean)
  return pids.flatMap((pid) => {
    const [, parent] = statOf(pid)
    const has: ListedProcess['has'] = (variable, value) =>
      readProc(`${pid}/environ`).split('\0').includes(`${variable}=${value}`)
    return parent ? { pid, parent: Number(parent), has } : []
  })
}

/** Starts a program that is not a child of this process, so that it survives when this process tree is killed. */
export function spawnDetached(argv: string[], cwd: string, env: NodeJS.ProcessEnv): void {
  spawn('/bin/sh', ['-c', '"$@" &', 'sh', ...argv], { cwd, env, detached: true, stdio: 'ignore' })
    // `cwd` no longer exists, so the program has nothing to do.
    .on('error', () => {})
    .unref()
}

/** Does nothing if the process has ended, or is another user's. A negative `pid` stands for its process group. */
export function sendSignal(pid: number, signal: string): void {
  tryOr(['ESRCH', 'EPERM'], false, () => process.kill(pid, signal))
}

const ENDING_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGKILL', 'SIGTERM'] as const

/** A shell, the sandbox or a program that caught the signal passes it on as an exit code. */
export function isEndingSignal(exit: number | string | undefined): boolean {
  return ENDING_SIGNALS.some((signal) => exit === signal || exit === 128 + constants.signals[signal])
}
