import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { asUser, openCrewForReading } from '../../app/open-crew.ts'
import { gitEnv } from '../../git/git.ts'
import { type Lane, variablesFor } from '../../lanes/paths.ts'
import { startServer } from '../../pipeline/serve/dev-server.ts'
import { withTaskLane } from '../../pipeline/workspace/try-task.ts'
import type { Crew } from '../../runtime/crew.ts'
import { JobFailed } from '../../system/errors.ts'
import { abortOnSignals } from '../../system/interrupt.ts'
import { print, printable, printError } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [id = ''], flags }: Invocation<{ serve?: boolean }>): Promise<number> {
  const crew = await asUser(openCrewForReading(cwd), 'try a task')
  // Commands run in a process group of their own, which Ctrl-C does not reach.
  const signal = abortOnSignals('on')
  const work = (lane: Lane): Promise<number> => (flags.serve ? serve(crew, lane, signal) : openShell(crew, lane))
  return withTaskLane(crew, id, { signal, log: printError }, work).catch((error: unknown) => {
    throw error instanceof Error && error.name === 'AbortError' ? new JobFailed('Interrupted.') : error
  })
}

async function openShell(crew: Crew, lane: Lane): Promise<number> {
  printError(`This shell is in ${lane.dir}. \`exit\` leaves it.`)
  const env = { ...gitEnv(), ...variablesFor(crew, lane), PWD: lane.dir }
  const shell = process.env.SHELL || '/bin/sh'
  const [code] = await once(spawn(shell, [], { cwd: lane.dir, env, stdio: 'inherit' }), 'exit').catch(() => {
    throw new JobFailed(`${shell} could not be started.`, 'Set SHELL to your shell.')
  })
  return code === 0 ? 0 : 1
}

async function serve(crew: Crew, lane: Lane, signal: AbortSignal): Promise<number> {
  const onOutput = (text: string): unknown => process.stderr.write(printable(text))
  const server = await startServer(crew, lane, { signal, onOutput })
  try {
    if (!server.url) throw new JobFailed(`The dev server ${server.failure}.`)
    print(`The dev server runs at ${server.url}. Ctrl-C stops it.`)
    const stopped = signal.aborted ? undefined : once(signal, 'abort')
    const exit = await Promise.race([server.exited.then(async (code) => code || (await stopped)), stopped])
    if (signal.aborted) return 0
    throw new JobFailed(`The dev server exited with ${exit}.`)
  } finally {
    await server.end()
  }
}
