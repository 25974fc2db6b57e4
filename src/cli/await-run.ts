// Waits for a headless run to end, for `run` and `runs --follow`.

import { hasWork } from '../engine/state/changes.ts'
import { asksOf, isOpen } from '../engine/state/select.ts'
import { shortName } from '../git/history.ts'
import { waitForLaneCleanup } from '../pipeline/tasks.ts'
import type { Crew } from '../runtime/crew.ts'
import { publicEvent } from '../runtime/feed.ts'
import { describeState } from '../views/runs/describe.ts'
import { describeRunEvent, followRun, type RunEvent, runEventReader } from '../views/runs/follow.ts'
import { findHeadlessRun, type RunView } from '../views/runs/headless.ts'
import { print, printError } from './output.ts'

/** `onEvent` receives every event of the run, including those from before this call. */
export async function awaitRun(crew: Crew, id: string, onEvent?: (one: RunEvent) => void): Promise<RunView> {
  const readEvents = runEventReader(crew, findHeadlessRun(crew, id))
  let lastReported: string | null = null
  for await (const run of followRun(crew, id)) {
    if (onEvent) readEvents().forEach(onEvent)
    if (run.waits_for && run.waits_for !== lastReported) printError(`${id} is ${describeState(run)}.`)
    lastReported = run.waits_for
  }
  return findHeadlessRun(crew, id)
}

export function printRunEvent(runEvent: RunEvent): void {
  for (const line of describeRunEvent(runEvent)) print(line)
}

export function printEventJson({ event, agent }: RunEvent): void {
  console.log(JSON.stringify(agent === undefined ? publicEvent(event) : event))
}

/** Describes how the run ended and where its changes are now. */
export async function describeEnd(crew: Crew, run: RunView): Promise<string> {
  const task = await waitForLaneCleanup(crew, run.task)
  const isUncommitted = task.status === 'done' && run.files.length > 0 && task.kind === 'run'
  const branch = !isOpen(task) && task.status !== 'done' && hasWork(task) && task.worktree?.branch
  const [ask] = asksOf(crew.state, task.id, 'workspace')
  return [
    run.ended ? `${run.id} ${run.state === 'failed' ? 'has' : 'is'} ${describeState(run)}.` : `${run.id} is not over.`,
    isUncommitted && `Its changes are in the checkout, uncommitted: ${run.files.join(', ')}`,
    ask && `${ask.text}\nSee ${ask.id} in \`agentcrew asks\`.`,
    branch &&
      `Its changes are saved as ${shortName(branch)}, and \`agentcrew task retry ${run.task}\` brings them back.`,
  ]
    .filter(Boolean)
    .join(' ')
}
