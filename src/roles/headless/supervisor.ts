// Supervises one process of a headless run, from its start until its end is journalled.

import { setTimeout as delay } from 'node:timers/promises'
import { headlessAgent } from '../../agents/headless.ts'
import { exceededBudget, hasBudget } from '../../engine/budget/budget.ts'
import { claimRun, openHeadlessRun } from '../../engine/runs/headless.ts'
import type { HeadlessProcess } from '../../engine/state/headless-process.ts'
import { hasWorkspace } from '../../engine/state/lanes.ts'
import { requireRole, requireTask } from '../../engine/state/select.ts'
import type { Run, Spend } from '../../engine/state/state.ts'
import { registeredProcess } from '../../inbox/process-registry.ts'
import { createEventReader } from '../../inbox/run-log.ts'
import { detectLostLane } from '../../lanes/lost.ts'
import { clearStartMarker } from '../../runtime/background.ts'
import { type Crew, clockNow } from '../../runtime/crew.ts'
import { readLaunch } from '../../runtime/launch-record.ts'
import { tryReconcile } from '../../runtime/reconcile.ts'
import { ensureTimer } from '../../runtime/reconcile-status.ts'
import { JobFailed, UserError } from '../../system/errors.ts'
import { isAlive, thisProcess } from '../../system/process.ts'
import { type AgentProcess, startAgent } from './agent-process.ts'
import { endProcesses, type ObservedExit, recordEnd } from './finalize.ts'

/** After its report, an agent has this long to end its turn. */
const EXIT_GRACE_MS = 10_000
/** An exiting agent ends its MCP server first, so losing the server is tolerated for this long. */
const MCP_LOSS_GRACE_MS = 3000
const DRAIN_MS = 1000

export async function superviseRun(crew: Crew, id: string, mail: string): Promise<void> {
  const due = openHeadlessRun(crew.state, id)
  const isLost = due && detectLostLane(crew, requireTask(crew.state, due.task))
  const run = isLost ? undefined : crew.commit((d) => claimRun(d, id, Number(mail), thisProcess()))
  clearStartMarker(crew.root, 'run', id, mail)
  const headlessProcess = crew.state.headless[id]
  if (run && headlessProcess) await recordEnd(crew, id, headlessProcess, await runAgent(crew, run, headlessProcess))
  await tryReconcile(crew)
}

async function runAgent(crew: Crew, run: Run, headlessProcess: HeadlessProcess): Promise<ObservedExit> {
  const launch = readLaunch(crew.root)
  let agent: AgentProcess
  try {
    if (!launch) throw new JobFailed('The crew is not launched.', 'Run `agentcrew launch`.')
    agent = await startAgent(crew, launch, run)
  } catch (error) {
    if (!readLaunch(crew.root)) return { cause: 'stopped' }
    if (!(error instanceof UserError)) throw error
    return { cause: 'unstartable', why: error.explanation }
  }
  const { id: child = null, exited, drained } = agent
  const gone = new AbortController()
  exited.then(() => gone.abort())
  let observed: ObservedExit
  try {
    const { task, role } = headlessProcess
    if (child) crew.commit((d) => d.emit({ type: 'process.running', task, run: run.id, role, child }))
    observed = await watch(crew, run, headlessProcess, gone.signal)
  } finally {
    await endProcesses(crew.root, { ...headlessProcess, child })
    await Promise.race([drained, delay(DRAIN_MS, undefined, { ref: false })])
  }
  return { ...observed, exit: await exited }
}

/** Returns when the agent has exited, or when there is a reason to end it. */
async function watch(crew: Crew, run: Run, headlessProcess: HeadlessProcess, gone: AbortSignal): Promise<ObservedExit> {
  const { id, task, step, role = '' } = run
  const { timeoutSeconds } = requireRole(crew.setup, role)
  // This clock stands still while the machine sleeps.
  const deadline = performance.now() + timeoutSeconds * 1000
  let heldAt = performance.now()
  let mcpSeenAt = heldAt
  const spent = spendMeter(crew, id, headlessProcess)
  for await (const state of crew.follow(1000, gone)) {
    const now = performance.now()
    if (!state.headless[id] || state.headless[id].killed) return { cause: 'killed' }
    if (!openHeadlessRun(state, id)) {
      const hasReported = state.tasks[task]?.status === 'done' || state.tasks[task]?.reports[step]?.run === id
      if (!hasReported || now - heldAt > EXIT_GRACE_MS) return { cause: 'over' }
      continue
    }
    heldAt = now
    if (now > deadline) return { cause: 'timeout', why: `It did not report within ${timeoutSeconds} s, and was ended.` }
    if (hasBudget(crew.setup) && exceededBudget(crew, clockNow().day, task, spent())) return { cause: 'budget' }
    if (!hasWorkspace(requireTask(state, task), run)) return { cause: 'died', why: 'Its lane was deleted.' }
    const tools = registeredProcess(crew.root, `tools-${id}`)
    if (tools?.owner !== process.pid || isAlive(tools)) mcpSeenAt = now
    if (now - mcpSeenAt > MCP_LOSS_GRACE_MS)
      return { cause: 'died', why: 'It lost its MCP server, and could not report.' }
    // With no pane there is no waiter to restart a killed timer, so the supervisor does it.
    ensureTimer(crew)
  }
  return {}
}

/** Returns a function that reads a running process's usage so far. The journal has it only after the end. */
function spendMeter({ root, setup }: Crew, run: string, { task, role, agent, number }: HeadlessProcess): () => Spend {
  const env = { ...readLaunch(root)?.env, ...setup.roles[role]?.env }
  const readNew = createEventReader(root, { task, run, number })
  let events: object[] = []
  return () => {
    events = events.concat(readNew())
    return headlessAgent(agent).read(events, env).spend
  }
}
