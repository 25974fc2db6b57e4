// Starts the agent of a headless run, and logs its output.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { headlessAgent } from '../../agents/headless.ts'
import { usdLeft } from '../../engine/budget/budget.ts'
import { retryStateOf } from '../../engine/state/headless-process.ts'
import { mayWriteInLane } from '../../engine/state/lanes.ts'
import { requireRole, requireTask, stepOf } from '../../engine/state/select.ts'
import { formatDollars } from '../../engine/state/spend.ts'
import type { Run } from '../../engine/state/state.ts'
import { workspaceOf } from '../../engine/state/worktree.ts'
import { writesAnything } from '../../engine/state/writes.ts'
import { isApproved } from '../../engine/tasks/checks.ts'
import { toolsOnCard } from '../../engine/tasks/domain.ts'
import { mailName, mailText } from '../../inbox/mailbox.ts'
import { runFile } from '../../inbox/paths.ts'
import { logFile } from '../../inbox/run-log.ts'
import { logFailure } from '../../runtime/background.ts'
import { type Crew, clockNow } from '../../runtime/crew.ts'
import { type Launch, programOf, writePrivate } from '../../runtime/launch-record.ts'
import { JobFailed } from '../../system/errors.ts'
import { readIfExists } from '../../system/files.ts'
import { identityEnv, RUN_VARIABLE } from '../../system/identity.ts'
import { eachLine } from '../../system/lines.ts'
import { identifyProcess } from '../../system/process.ts'
import type { ProcessId } from '../../system/process-id.ts'
import { withoutSecrets } from '../../system/secrets.ts'
import { CREW } from '../../system/senders.ts'
import { composePrompt } from '../prompt/prompt.ts'
import { withFixedPolicy } from '../sandbox/fixed-sandbox.ts'
import { findRefusals, recordRunRefusals } from '../sandbox/refusals.ts'
import { agentVariables, laneFor, sandboxFor } from '../sandbox/sandbox.ts'

export interface AgentProcess {
  /** Undefined if the process has already exited. */
  id: ProcessId | undefined
  /** The exit code, or the name of the signal. */
  exited: Promise<number | string>
  /** Resolves when all output is in the logs, which may not be until the last child process has exited. */
  drained: Promise<unknown>
}

/** The folder for a running run's generated files. Run ids contain a dot, so it cannot clash with a role's. */
export function folderOf(launch: Launch, run: string): string {
  return join(launch.folder, run)
}

export async function startAgent(crew: Crew, launch: Launch, run: Run): Promise<AgentProcess> {
  const { root, setup } = crew
  const task = requireTask(crew.state, run.task)
  const role = requireRole(setup, run.role ?? '')
  const agent = headlessAgent(role.agent)
  const program = agent.hasClient ? launch.node : programOf(launch, role.agent)
  const workspace = workspaceOf(root, task, run)
  const assignment = await assignmentOf(crew, run)
  const { TMUX: _tmux, TMUX_PANE: _pane, ...inherited } = launch.env
  const identity = { ...identityEnv(root, role.name, process.pid), [RUN_VARIABLE]: run.id }
  const who = { role: role.name, run: run.id }
  const basic = sandboxFor(crew, who, inherited)
  const env = {
    ...inherited,
    PWD: workspace,
    ...agentVariables(crew, basic, laneFor(crew, who), inherited),
    ...role.env,
    ...identity,
  }
  const sandbox = agent.hasOwnSandbox ? await withFixedPolicy(crew, who, basic, env) : basic
  const sandboxesCommands = sandbox.mode === 'on' && !agent.hasClient
  const invocation = await agent.invocationOf({
    root,
    workspace,
    setup,
    role: { ...role, allow: [...role.allow, ...toolsOnCard(task, role.name)] },
    env,
    node: launch.node,
    prompt: `${composePrompt(root, setup, role.name, 'headless', sandboxesCommands)}\nThe main checkout is ${root}.\n`,
    sandbox,
    writes: writesAnything(run.writes) || mayWriteInLane(task, run),
    commands: task.check && isApproved(task) ? [task.check] : [],
    maxUsd: lowestLimit(remainingBudget(run, stepOf(task, run.step).maxUsd), usdLeft(crew, clockNow().day, task.id)),
    folder: folderOf(launch, run.id),
  })
  for (const [path, text] of Object.entries(invocation.files)) writePrivate(launch, path, text)
  const whole = { ...env, ...invocation.env, ...role.env, ...identity }
  const child = spawn(program, invocation.args, { cwd: workspace, env: whole, detached: true })
  await once(child, 'spawn').catch((error: Error) => {
    throw new JobFailed(`${program} could not be run (${error.message}).`, 'Run `agentcrew doctor`.')
  })
  // The agent may exit without reading stdin.
  child.stdin.on('error', () => {}).end(agent.quote?.(assignment, workspace) ?? assignment)
  const name = { task: task.id, run: run.id, number: retryStateOf(run).count + 1 }
  const noteRefused = async (line: string): Promise<void> => {
    const end = agent.commandIn?.(line)
    if (!end || !sandbox.fixed) return
    const refused = await findRefusals(sandbox.fixed.policy, end.output, end.blockedHost)
    recordRunRefusals(crew, who, end.requestedUnsandboxed ? ['a command outside the sandbox'] : refused)
  }
  return {
    id: identifyProcess(child.pid as number),
    exited: once(child, 'exit').then(([code, signal]) => code ?? signal),
    drained: Promise.all([
      capture(root, child.stdout, logFile(name, 'jsonl'), env, noteRefused),
      capture(root, child.stderr, logFile(name, 'stderr'), env, noteRefused),
    ]),
  }
}

/** Formats the assignment as mail, so that headless and pane roles share one protocol. */
async function assignmentOf(crew: Crew, run: Run): Promise<string> {
  const { id, mail: seq = 0 } = run
  const file = join(crew.root, runFile(run, 'md'))
  // The file is derived from the journal, and a power cut may have emptied it.
  if (!readIfExists(file)) await (await import('../mail/assignment.ts')).postAssignment(crew, { run: id, seq })
  return mailText(mailName({ seq, kind: 'assignment' }), CREW, (readIfExists(file) ?? '').trimEnd())
}

/** The limit applies to the whole run, across all of its processes. */
function remainingBudget(run: Run, limit: number | undefined): number | null {
  if (limit === undefined) return null
  const left = limit - retryStateOf(run).usd
  if (left > 0) return left
  throw new JobFailed(`Its earlier processes have used up its budget of ${formatDollars(limit)}.`)
}

function lowestLimit(...limits: (number | null)[]): number | null {
  const given = limits.filter((limit) => limit !== null)
  return given.length ? Math.min(...given) : null
}

function capture(
  root: string,
  input: Readable,
  file: string,
  env: Record<string, string>,
  onLine: (line: string) => Promise<void>,
): Promise<unknown> {
  const path = join(root, file)
  writeFileSync(path, '', { mode: 0o600 })
  return eachLine(input, (line) => {
    const masked = withoutSecrets(line, env)
    onLine(masked).catch((error: unknown) => logFailure(root, error))
    try {
      appendFileSync(path, `${masked}\n`)
    } catch (error) {
      // A failed log write must not end the run.
      logFailure(root, error)
    }
  })
}
