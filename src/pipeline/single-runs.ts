// What the user does with single runs: dispatch one, and end one.

import { headlessAgent } from '../agents/headless.ts'
import { endUnreported } from '../engine/runs/headless.ts'
import type { Flow } from '../engine/setup/flow.ts'
import type { Role } from '../engine/setup/setup.ts'
import { normalizeText } from '../engine/state/mail-limits.ts'
import { activeRuns, memberOf, requireRole, requireTask, runId } from '../engine/state/select.ts'
import { cancelTask } from '../engine/tasks/steering.ts'
import { addTaskWithId, nextId } from '../engine/tasks/tasks.ts'
import { plainTitle } from '../engine/tasks/title.ts'
import { KILLED_MESSAGE, waitForProcessEnd } from '../roles/headless/finalize.ts'
import { launchFor } from '../roles/launch.ts'
import { saveUnreportedWork } from '../roles/unreported.ts'
import type { Crew } from '../runtime/crew.ts'
import { commitAndReconcile, tryReconcile } from '../runtime/reconcile.ts'
import { BadInput } from '../system/errors.ts'
import { USER } from '../system/senders.ts'
import { truncate } from '../system/truncate.ts'

export interface RunRequest {
  role: string
  prompt: string
  maxUsd?: number
}

const TITLE_CHARACTERS = 72

/** Creates a task with one headless step, and returns the id that its run has or will have. */
export async function dispatchSingleRun(crew: Crew, { role: name, prompt, maxUsd }: RunRequest): Promise<string> {
  const role = requireRole(crew.setup, name)
  const body = normalizeText('prompt', prompt)
  if (!body.replace(/[\s\p{Cc}]/gu, '')) throw new BadInput('The prompt is empty.', 'Say with --prompt what to do.')
  if (role.runner === 'manual') {
    throw new BadInput(`${name} is a manual role, so no agent can run it.`, 'Run `agentcrew roles` to see the others.')
  }
  if (maxUsd !== undefined && !headlessAgent(role.agent).supportsBudget) {
    throw new BadInput(
      `${name} runs on ${role.agent}, which has no limit on money.`,
      `Leave --max-budget-usd out. roles.${name}.timeout_seconds limits its time.`,
    )
  }
  if (memberOf(crew.state, name).stopped) {
    throw new BadInput(`${name} is stopped.`, `Run \`agentcrew launch ${name}\` first.`)
  }
  await launchFor(crew, [{ ...role, context: 'fresh' }])
  const input = { title: titleOf(body), body }
  const task = await commitAndReconcile(crew, (d) =>
    addTaskWithId(d, nextId(d.state, 'RUN'), input, USER, 'run', flowOf(role, maxUsd)),
  )
  return runId(task, name, 1)
}

function titleOf(prompt: string): string {
  return truncate(plainTitle(/[^\s\p{Cc}].*/u.exec(prompt)?.[0] ?? ''), TITLE_CHARACTERS)
}

function flowOf({ name, writes }: Role, maxUsd: number | undefined): Flow {
  const names = { name, stage: name, role: name, artifact: 'result', phase: 'run' }
  return {
    name: 'run',
    workspace: writes.length ? 'lane' : 'none',
    exclusive: false,
    oneOff: true,
    steps: [{ ...names, roleFromTask: false, when: [], judge: false, serve: false, headless: true, maxUsd }],
  }
}

/** Ends an unfinished run, and returns once its process has exited. The run is not retried. */
export async function killRun(
  crew: Crew,
  { id, task, role, ended }: { id: string; task: string; role: string; ended: string | null },
): Promise<void> {
  if (ended) throw new BadInput(`${id} is over already.`, `Run \`agentcrew runs ${id}\` to see how.`)
  const run = activeRuns(crew.state).find((live) => live.id === id)
  // A run that is between two processes may have changed files, and has no supervisor to record that.
  const { changes, remark } =
    run?.status === 'open' && !crew.state.headless[id] ? await saveUnreportedWork(crew, run) : {}
  await commitAndReconcile(crew, (d) => {
    const live = activeRuns(d.state).find((other) => other.id === id)
    // A manually dispatched run has an id even while its task still waits to start.
    const hasBegun = Object.keys(requireTask(d.state, task).attempts).length > 0
    if (!live && hasBegun) throw new BadInput(`${id} has just ended.`, `Run \`agentcrew runs ${id}\` to see how.`)
    d.emit({ type: 'process.killed', task, run: id, role })
    if (!live) cancelTask(d, task, USER)
    else if (!d.state.headless[id]) {
      const body = [KILLED_MESSAGE, remark].filter(Boolean).join('\n\n')
      endUnreported(d, live, { verdict: 'blocked', cause: 'killed', body }, changes)
    }
  })
  await waitForProcessEnd(crew, id)
  await tryReconcile(crew)
}
