import { isStoppedByBudget } from '../budget/budget.ts'
import { waitsForNewConversation } from '../roles/conversation.ts'
import { HUMAN } from '../setup/flow.ts'
import type { Setup } from '../setup/setup.ts'
import { fingerprintOf, isSameChanges } from '../state/changes.ts'
import type { Decision } from '../state/decision.ts'
import { hasWorkspace } from '../state/lanes.ts'
import { listPaths } from '../state/paths.ts'
import { activeRuns, heldRun, isAgent, isRoleActive, isWritingRun, requireTask, stepOf } from '../state/select.ts'
import type { Changes, Report, Run, State, Task } from '../state/state.ts'
import { laneFolderOf } from '../state/worktree.ts'
import { listFindings, openFindings } from './findings.ts'

/** The queued runs that can be handed out now: to each pane one at a time, in the order of the tasks. */
export function dueRuns(state: State, setup: Setup): Run[] {
  const queued = activeRuns(state).filter(
    (run) =>
      run.status === 'queued' &&
      (!run.serve || run.url) &&
      hasWorkspace(requireTask(state, run.task), run) &&
      !isStoppedByBudget(state, run.task),
  )
  return queued.filter((run) => {
    const { role = '' } = run
    if (!isAgent(setup, role)) return true
    if (!isRoleActive(state, role)) return false
    if (run.headless) return true
    const next = queued.find((other) => other.role === role && !other.headless)
    return run === next && !heldRun(state, role) && !waitsForNewConversation(state, run)
  })
}

export function dispatch(d: Decision, id: string): void {
  const run = dueRuns(d.state, d.setup).find((due) => due.id === id)
  if (!run) return
  const task = requireTask(d.state, run.task)
  d.emit({ type: 'run.dispatched', task: task.id, run: id, role: run.role })
  if (run.role !== HUMAN) return
  const { name, judge, prompt = 'Does it pass?' } = stepOf(task, run.step)
  const open = judge ? openFindings(task) : []
  const findings = open.length > 0 && `A yes accepts these findings:\n${listFindings(open)}`
  const files = listPaths(Object.keys(task.changes))
  const question = `${task.id} (${task.title}) is at your step ${name}. ${prompt}`
  const lines = [question, files && `It changes:\n${files}`, findings, howToPass(task, run)]
  d.raise({ kind: 'step', text: lines.filter(Boolean).join('\n'), task: task.id, run: id })
}

/** How to pass a human step that needs a report. A plain yes neither reads the lane's changes nor supplies output. */
export function howToPass(task: Task, run: Run): string | undefined {
  const { output, defines, spawns } = stepOf(task, run.step)
  const flags = [(output || defines) && ' --body-file FILE', spawns && ' --tasks-file LIST'].filter(Boolean)
  const isWriting = isWritingRun(task, run)
  if (!flags.length && !isWriting) return undefined
  const where = isWriting ? `make your changes in ${laneFolderOf(task)} and ` : ''
  return `To pass it, ${where}run \`agentcrew report ${run.id} --verdict pass${flags.join('')}\`.`
}

export function recordChanges(d: Decision, task: Task, changes: Changes): void {
  if (!isSameChanges(changes, task.changes)) d.emit({ type: 'changes.recorded', task: task.id, changes })
}

export type RunResult = Omit<Report, 'run' | 'by' | 'artifact' | 'fingerprint'>

export function completeRun(d: Decision, run: Run, result: RunResult): void {
  const task = requireTask(d.state, run.task)
  const step = stepOf(task, run.step)
  // A judge's verdict applies to the change set that it was given, not to changes made during its run.
  const fingerprint = step.action || isWritingRun(task, run) ? fingerprintOf(task.changes) : run.fingerprint
  const about = { by: run.role ?? step.action ?? '', artifact: `${step.artifact}-v${run.attempt}.md`, fingerprint }
  const { spend } = task.runs.find(({ id }) => id === run.id) ?? run
  const lingers = run.id in d.state.headless || undefined
  d.emit({ type: 'run.complete', task: task.id, run: run.id, step: run.step, ...about, ...result, spend, lingers })
  d.drop((ask) => ask.run === run.id)
}
