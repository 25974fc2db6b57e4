// Reads from a command's output what the sandbox has refused, and which allowance would have let it through.

import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import type { Allowance } from '../engine/state/ask.ts'
import { isWithin } from '../engine/state/paths.ts'
import { isListening } from '../system/ports.ts'
import type { Policy } from './policy.ts'

export interface SandboxRefusal {
  /** Such as "a connection to example.com:443". */
  what: string
  allowance: Allowance
}

const MAX_REFUSALS = 10
/** Longer lines are cut to their last this many characters. */
const MAX_LINE = 1000
const HOST_NOTICE = /\[sandbox\] Refused a connection to (\S+):(\d+)\.$/
const PATH = /(?<=['"‘`])\/[^'"’`\n]+(?=['"’`])|(?<=^|: )\/[^:'"\n]+(?=:)|(?<=^|[\s(]|unix:\/\/)\/[^\s:'",)]+/g
const READ_ONLY = /read-only file ?system|EROFS/i
const NOT_PERMITTED = /operation not permitted|EPERM/i
const UNREADABLE = /permission denied|EACCES|no such file|ENOENT/i
const NO_CONNECTION = /ECONNREFUSED|connection refused|(could not|couldn't|can't|cannot|failed to|unable to) connect/i
const LOCAL_PORT = /(?:(?:localhost|127\.0\.0\.1|::1\]?):|\bport[ =]|127\.0\.0\.1', )(\d{2,5})\b/g
const ON_SOCKET = /\b(listen|connect|dial unix)\b|\.(sock|pipe)\b|\bsocket\b/i
const COMMON_HOME_FOLDERS = ['.cache', '.config', '.local', '.local/share', '.local/state', 'Library', 'Library/Caches']
const DOCKER_SOCKET = '/var/run/docker.sock'

export function refusedHostNotice(host: string, port: number): string {
  return `[sandbox] Refused a connection to ${host}:${port}.`
}

export function refusedHost(host: string, port: number): SandboxRefusal {
  const what = `a connection to ${host}:${port}`
  if (/^(localhost|127\.0\.0\.1|::1)$/.test(host)) return { what, allowance: { key: 'services', value: String(port) } }
  const name = host.includes(':') ? `[${host}]` : host
  return { what, allowance: { key: 'hosts', value: port === 443 ? name : `${name}:${port}` } }
}

/** `withheld` are the names of the variables that the command was not given. */
export async function refusalsIn(output: string, policy: Policy, withheld: string[]): Promise<SandboxRefusal[]> {
  const lines = [...new Set(output.split('\n'))].map((line) => line.slice(-MAX_LINE))
  const ports = lines.flatMap((line) => (NO_CONNECTION.test(line) ? [...line.matchAll(LOCAL_PORT)] : []))
  const closed = [...new Set(ports.map(([, port]) => Number(port)))].filter((port) => !policy.ports.includes(port))
  const found = lines.flatMap((line) => refusedIn(line, policy))
  // If nothing listens on the port outside the sandbox either, the sandbox did not cause the failure.
  for (const port of closed.slice(0, MAX_REFUSALS))
    if (port < 2 ** 16 && (await isListening(port))) found.push(refusedHost('localhost', port))
  const words = new Set(output.match(/\w+/g))
  for (const name of withheld.filter((name) => words.has(name)))
    found.push({ what: `the variable ${name}`, allowance: { key: 'required_env', value: name } })
  const byAllowance = new Map(found.map((refused) => [JSON.stringify(refused.allowance), refused]))
  return [...byAllowance.values()].slice(0, MAX_REFUSALS)
}

function refusedIn(line: string, { write, hidden, sockets }: Policy): SandboxRefusal[] {
  const [, host, port] = HOST_NOTICE.exec(line) ?? []
  if (host) return [refusedHost(host, Number(port))]
  // Strip the shell's own path from the start of its error message.
  const paths = line.replace(/^\S+: (line )?\d+: /, '').match(PATH) ?? []
  const socket = (path: string): SandboxRefusal[] =>
    sockets.includes(path) ? [] : [{ what: `the Unix socket ${path}`, allowance: { key: 'sockets', value: path } }]
  if (/Docker (daemon|environment)|docker\.sock/i.test(line))
    return socket(paths.find((path) => path.endsWith('docker.sock')) ?? DOCKER_SOCKET).filter(({ allowance }) =>
      existsSync(allowance.value),
    )
  const isOwn = (path: string): boolean => write.some((folder) => isWithin(path, folder))
  const last = paths.at(-1)
  if (last && NOT_PERMITTED.test(line) && ON_SOCKET.test(line)) return socket(isOwn(last) ? '$TMPDIR' : last)
  if (last && !isOwn(last) && (READ_ONLY.test(line) || (process.platform === 'darwin' && NOT_PERMITTED.test(line))))
    return [{ what: `a write to ${last}`, allowance: { key: 'write', value: writablePathFor(last) } }]
  const secret = UNREADABLE.test(line) && hidden.find((file) => paths.some((path) => isWithin(path, file)))
  return secret && existsSync(secret)
    ? [{ what: `a read of ${secret}`, allowance: { key: 'read', value: secret } }]
    : []
}

/** Returns the nearest existing ancestor, but never one as broad as the home folder or its common subfolders. */
function writablePathFor(path: string): string {
  const above = dirname(path)
  const isWide =
    above === '/' || isWithin(homedir(), above) || COMMON_HOME_FOLDERS.some((name) => above === join(homedir(), name))
  return existsSync(path) || isWide ? path : writablePathFor(above)
}

export function describeRefused(refused: SandboxRefusal[] = []): string {
  return refused.length ? `The sandbox refused ${refused.map(({ what }) => what).join(', ')}.` : ''
}

export function describeAllowance({ key, value }: Allowance): string {
  return `${value} under ${key === 'required_env' ? key : `sandbox.${key}`}`
}
