// The dev server, for as long as a run needs it.

import { get as getHttp } from 'node:http'
import { get as getHttps } from 'node:https'
import { join } from 'node:path'
import { settle } from '../crew/reconcile.ts'
import { isWithin } from '../engine/paths.ts'
import type { Result } from '../engine/runs.ts'
import type { Setup } from '../engine/setup.ts'
import type { Run } from '../engine/state.ts'
import { runFile } from '../inbox/paths.ts'
import { type RunningCommand, startCommand } from '../system/command.ts'
import { writeFile } from '../system/files.ts'
import { isListening, portHolder } from '../system/ports.ts'
import { ticks } from '../system/ticks.ts'
import { excerpt } from './excerpt.ts'
import type { JobAtHand } from './job.ts'

type Devserver = NonNullable<Setup['devserver']>

const PROBE_MS = 10_000

/** Gives a result only if the run cannot have its server. */
export async function serve(hand: JobAtHand, run: Run): Promise<Result | undefined> {
  const { crew, signal } = hand
  const { commands } = crew.setup
  const devserver = crew.setup.devserver && onPort(crew.setup.devserver, hand.task.worktree?.port)
  if (!devserver || !commands.dev) return { verdict: 'blocked', body: 'The config no longer has a dev server.' }
  const isTaken = await isListening(devserver.port)
  const obstacle = isTaken && (await strangerAt(hand, devserver.port))
  if (obstacle) return obstacle
  const server = isTaken
    ? undefined
    : startCommand(crew.root, commands.dev, { cwd: hand.dir, env: { PORT: String(devserver.port) } })
  const output = (): string => server?.output() ?? 'A server was running already, so its output is not here.\n'
  try {
    const failure = await whyNotHealthy(devserver, server, signal)
    const log = runFile(run, 'log')
    writeFile(join(crew.root, log), output())
    if (failure) {
      const what = `The dev server (\`${commands.dev}\`) ${failure}.${hand.task.worktree ? ' Each worktree has a port of its own, so it must listen on $PORT.' : ''}`
      return { verdict: 'fail', body: [what, excerpt(output()), `The whole output is in ${log}.`].join('\n\n') }
    }
    const url = new URL(devserver.healthUrl).origin
    hand.commit((d) => run.url || d.emit({ type: 'run.serving', task: run.task, run: run.id, url }))
    await settle(crew)
    for await (const _ of ticks([], 1000, signal)) writeFile(join(crew.root, log), output())
    return undefined
  } finally {
    await server?.end()
  }
}

function onPort(devserver: Devserver, port: number | undefined): Devserver {
  if (!port) return devserver
  return { ...devserver, port, healthUrl: Object.assign(new URL(devserver.healthUrl), { port: String(port) }).href }
}

/** The user's own server for this checkout will do. Any other would have QA test the wrong product. */
async function strangerAt({ dir, task }: JobAtHand, port: number): Promise<Result | undefined> {
  const holder = await portHolder(port)
  const grant = `port:${port}`
  if (isWithin(holder?.cwd ?? '', dir) || task.grants.includes(grant)) return undefined
  const who = holder ? `process ${holder.pid} (${holder.command.slice(0, 100)})` : 'a process that cannot be seen'
  const body = `Port ${port} is held by ${who}, which does not run in this checkout. End it first, unless it is the server to test.`
  return { verdict: 'blocked', body, wants: [grant] }
}

async function whyNotHealthy(
  { healthUrl, timeoutSeconds }: Devserver,
  server: RunningCommand | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  // A command such as `docker compose up -d` ends well before its server is up.
  let exit: number | string = 0
  server?.exited.then((code) => {
    exit = code
  })
  const deadline = Date.now() + timeoutSeconds * 1000
  for await (const _ of ticks([], 100, signal)) {
    if (await answers(healthUrl)) return undefined
    if (exit !== 0) return `exited with ${exit} before ${healthUrl} answered`
    if (Date.now() > deadline) break
  }
  return `did not answer at ${healthUrl} within ${timeoutSeconds} s, and was stopped`
}

/** An API often has nothing at `/`, so any status short of a server error counts. */
function answers(url: string): Promise<boolean> {
  // A dev server's certificate is its own.
  const options = { agent: false, rejectUnauthorized: false, signal: AbortSignal.timeout(PROBE_MS) }
  return new Promise((resolve) => {
    const request = (url.startsWith('https:') ? getHttps : getHttp)(url, options, ({ statusCode = 500 }) => {
      resolve(statusCode < 500)
      request.destroy()
    })
    request.on('error', () => resolve(false))
  })
}
