// Starts the project's dev server, and waits until it answers.

import { rmSync } from 'node:fs'
import { get as getHttp } from 'node:http'
import { get as getHttps } from 'node:https'
import { commandOnPort } from '../../detect/command-on-port.ts'
import type { Setup } from '../../engine/setup/setup.ts'
import { isWithin } from '../../engine/state/paths.ts'
import { topOf } from '../../git/root.ts'
import { type Lane, portOfLane, portsFileOf } from '../../lanes/paths.ts'
import { type LaneCommand, type RunOptions, startInLane } from '../../lanes/run.ts'
import type { Crew } from '../../runtime/crew.ts'
import { type RunningCommand, startCommand } from '../../system/command.ts'
import { JobFailed } from '../../system/errors.ts'
import { freePort, isListening, portHolder } from '../../system/ports.ts'
import { watchTicks } from '../../system/ticks.ts'

type Devserver = NonNullable<Setup['devserver']>

export interface Server extends LaneCommand {
  /** The server's URL, or else the reason why it does not respond. */
  url?: string
  failure?: string
  /** The server listens on the configured port, which only one server can use at a time. */
  isOnFixedPort?: boolean
}

const PROBE_MS = 10_000

/** With no lane, runs in the user's checkout on the configured port. `port` is the server's previous port, if any. */
export async function startServer(
  crew: Crew,
  lane: Lane | undefined,
  options: RunOptions,
  port?: number,
): Promise<Server> {
  const { root, setup } = crew
  const { devserver, commands } = setup
  if (!devserver || !commands.dev)
    throw new JobFailed('The config has no dev server.', 'Set commands.dev and devserver.port in it.')
  const own = lane ? await unusedPort(port ?? portOfLane(lane)) : devserver.port
  const { command, env } = await commandOnPort(lane?.dir ?? root, commands.dev, own)
  const mayBeFixed = own !== devserver.port && !(await isListening(devserver.port))
  const serves = lane && { port: own, usual: devserver.port, file: portsFileOf(root, lane) }
  if (serves) rmSync(serves.file, { force: true })
  const server = lane
    ? await startInLane(crew, lane, { name: 'dev', command, configured: commands.dev, env, serves }, options)
    : { ...startCommand(root, command, { onOutput: options.onOutput, env }), refused: async () => [] }
  try {
    const found = await waitUntilHealthy(
      root,
      devserver,
      mayBeFixed ? [own, devserver.port] : [own],
      server,
      options.signal,
    )
    return { ...server, ...found }
  } catch (error) {
    await server.end()
    throw error
  }
}

async function unusedPort(wanted: number): Promise<number> {
  return (await isListening(wanted)) ? freePort() : wanted
}

async function waitUntilHealthy(
  root: string,
  { healthUrl, timeoutSeconds, port: configured }: Devserver,
  ports: number[],
  server: RunningCommand,
  signal: AbortSignal,
): Promise<Pick<Server, 'url' | 'failure' | 'isOnFixedPort'>> {
  const urlOn = (port?: number): URL => Object.assign(new URL(healthUrl), port !== configured && { port: String(port) })
  // The user may start their own server while this one is starting.
  const isUsers = async (port: number): Promise<boolean> =>
    port !== ports[0] && isWithin((await portHolder(port))?.cwd ?? '', topOf(root))
  // A command such as `docker compose up -d` exits with 0 before its server is up.
  let exit: number | string = 0
  server.exited.then((code) => {
    exit = code
  })
  const deadline = Date.now() + timeoutSeconds * 1000
  for await (const _ of watchTicks([], 100, signal)) {
    for (const port of ports) {
      if ((await isResponding(urlOn(port).href)) && !(await isUsers(port)))
        return { url: urlOn(port).origin, isOnFixedPort: port === configured }
    }
    if (exit !== 0) return { failure: `exited with ${exit} before ${urlOn(ports[0])} answered` }
    if (Date.now() > deadline) break
  }
  signal.throwIfAborted()
  return { failure: `did not answer at ${urlOn(ports[0])} within ${timeoutSeconds} s, and was stopped` }
}

/** An API often has nothing at `/`, so any status short of a server error counts. */
function isResponding(url: string): Promise<boolean> {
  // Dev servers use self-signed certificates.
  const options = { agent: false, rejectUnauthorized: false, signal: AbortSignal.timeout(PROBE_MS) }
  return new Promise((resolve) => {
    const request = (url.startsWith('https:') ? getHttps : getHttp)(url, options, ({ statusCode = 500 }) => {
      resolve(statusCode < 500)
      request.destroy()
    })
    request.on('error', () => resolve(false))
  })
}
