// The dev server, for as long as a run needs it.

import { join } from 'node:path'
import { shouldYieldToChecks } from '../../engine/runs/jobs.ts'
import type { RunResult } from '../../engine/runs/runs.ts'
import { CHECK_LANE } from '../../engine/state/lanes.ts'
import { isWithin } from '../../engine/state/paths.ts'
import { requireTask } from '../../engine/state/select.ts'
import type { Run, State } from '../../engine/state/state.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { grantFor } from '../../engine/tasks/allowances.ts'
import { acquireLock } from '../../inbox/lock.ts'
import { runFile } from '../../inbox/paths.ts'
import { CHECKS_LOCK, lockOptions } from '../../lanes/locks.ts'
import { laneNamed, laneOf } from '../../lanes/paths.ts'
import { populateLane } from '../../lanes/populate.ts'
import { mayShareServices } from '../../lanes/services.ts'
import { tryReconcile } from '../../runtime/reconcile.ts'
import { isListening, type PortHolder, portHolder } from '../../system/ports.ts'
import { logTo } from '../check/run-checks.ts'
import { excerpt } from '../excerpt.ts'
import type { JobContext } from '../job.ts'
import { allowancesFor, sandboxAdvice } from '../sandbox-advice.ts'
import { type Server, startServer } from './dev-server.ts'

/** Returns a result only if the server cannot be provided. */
export async function serve(context: JobContext, run: Run): Promise<RunResult | undefined> {
  const { crew, task, signal } = context
  const log = join(crew.root, runFile(run, 'log'))
  const onOutput = logTo(log)
  const lane = run.lane ? laneNamed(crew, run.lane) : task.lane ? laneOf(crew, task) : undefined
  const { devserver } = crew.setup
  if (!lane && devserver && (await isListening(devserver.port))) {
    onOutput('A server was running already, so its output is not here.\n')
    return (
      (await blockIfForeignServer(context, devserver.port)) ??
      keepServing(context, run, new URL(devserver.healthUrl).origin)
    )
  }
  const mustYield = (state: State): boolean => shouldYieldToChecks(state, crew.setup, requireTask(state, task.id))
  for await (const state of crew.follow(1000, signal)) if (!mustYield(state)) break
  // Hold the lock until the server responds, since it may take a port that a check or another server needs.
  const releaseLock = await acquireLock(crew.root, CHECKS_LOCK, lockOptions(crew.root, signal))
  let server: Server | undefined
  try {
    server = await startServer(crew, lane, { signal, onOutput }, Number(run.url && new URL(run.url).port) || undefined)
    if (!server.url) {
      await server.end()
      return await diagnoseStartFailure(context, server, log)
    }
    const keepsLock = server.isOnFixedPort || mayShareServices(crew)
    if (!keepsLock) releaseLock()
    return await keepServing(context, run, server.url, keepsLock ? mustYield : undefined)
  } finally {
    await server?.end()
    releaseLock()
  }
}

/** If this returns before the run has ended, the job becomes due again. */
async function keepServing(
  context: JobContext,
  run: Run,
  url: string,
  ends?: (state: State) => boolean,
): Promise<undefined> {
  context.commit((d) => run.url === url || d.emit({ type: 'run.serving', task: run.task, run: run.id, url }))
  await tryReconcile(context.crew)
  for await (const state of context.crew.follow(1000, context.signal)) if (ends?.(state)) break
  return undefined
}

/** Returns `blocked` instead of `fail` if the server fails on the base too, since the builder is not at fault. */
async function diagnoseStartFailure(context: JobContext, server: Server, log: string): Promise<RunResult> {
  const { commands, devserver } = context.crew.setup
  const what = `The dev server (\`${commands.dev}\`) ${server.failure}.`
  const refused = await server.refused()
  context.noteRefusals(refused)
  const details = [sandboxAdvice({ refused }), excerpt(server.output()), `The whole output is in ${log}.`].filter(
    Boolean,
  )
  if (!context.task.worktree || (await startsOnBase(context)))
    return { verdict: 'fail', body: [what, ...details].join('\n\n') }
  const port = devserver && (await isListening(devserver.port)) ? devserver.port : undefined
  const hint = port ? ` If it needs port ${port}: that is held by ${describeHolder(await portHolder(port))}.` : ''
  return {
    verdict: 'blocked',
    body: [`${what} It does not start without this change either.${hint}`, ...details].join('\n\n'),
    ...(refused.length && { wants: allowancesFor({ refused }).map(grantFor) }),
  }
}

/** The caller must hold `CHECKS_LOCK`. */
async function startsOnBase({ crew, task, signal }: JobContext): Promise<boolean> {
  const lane = laneNamed(crew, CHECK_LANE)
  if (await populateLane(crew, lane, worktreeOf(task).base, { signal })) return false
  const server = await startServer(crew, lane, { signal })
  await server.end()
  return server.url !== undefined
}

/** A task with no lane can use a server that runs in the user's checkout. Any other may be the wrong product. */
async function blockIfForeignServer({ crew, task }: JobContext, port: number): Promise<RunResult | undefined> {
  const holder = await portHolder(port)
  const grant = `port:${port}`
  if (isWithin(holder?.cwd ?? '', crew.root) || task.grants.includes(grant)) return undefined
  const body = `Port ${port} is held by ${describeHolder(holder)}, which does not run in this checkout. End it first, unless it is the server to test.`
  return { verdict: 'blocked', body, wants: [grant] }
}

function describeHolder(holder: PortHolder | undefined): string {
  return holder ? `process ${holder.pid} (${holder.command.slice(0, 100)})` : 'a process that cannot be seen'
}
