// An assignment holds everything that a role needs for one run, even a role that remembers nothing.

import { join, resolve } from 'node:path'
import { renderTemplate } from '../../config/template.ts'
import { openFindings } from '../../engine/runs/findings.ts'
import { HUMAN, type Step } from '../../engine/setup/flow.ts'
import type { Setup } from '../../engine/setup/setup.ts'
import { pathsWhere } from '../../engine/state/changes.ts'
import { homeLaneOf, needsLane } from '../../engine/state/lanes.ts'
import {
  activeRuns,
  isAgent,
  isWritingRun,
  requireTask,
  roleFor,
  stepApplies,
  stepOf,
} from '../../engine/state/select.ts'
import type { Report, Run, Task } from '../../engine/state/state.ts'
import { workspaceOf, worktreeOf } from '../../engine/state/worktree.ts'
import { describeWrites, scopesOf, writesAnything } from '../../engine/state/writes.ts'
import { isApproved } from '../../engine/tasks/checks.ts'
import { criteriaFor } from '../../engine/tasks/criteria.ts'
import { builderReportsIn } from '../../engine/tasks/history.ts'
import { withoutAgentMentions } from '../../engine/tasks/mentions.ts'
import { shortName } from '../../git/history.ts'
import { patchBetween, patchOf } from '../../git/patch.ts'
import { Mailbox } from '../../inbox/mailbox.ts'
import { artifactFile, runFile, taskFile } from '../../inbox/paths.ts'
import { treeOf } from '../../lanes/branch.ts'
import type { Crew } from '../../runtime/crew.ts'
import { writePrivateFile } from '../../system/files.ts'
import { CREW } from '../../system/senders.ts'
import { browserFor } from '../browser/find.ts'
import { outputPath } from '../deliverable.ts'
import { hasTryBaseTool } from '../sandbox/sandbox.ts'
import { describeAmendments } from './amendments.ts'
import { childResults, describeSpawning } from './children.ts'
import { describeNotes } from './notes.ts'

/** The number of characters included in the mail. The rest is in a file that the mail names. */
const INLINE_LIMITS = { task: 16_000, feedback: 8000, document: 8000, earlier: 3000, diff: 10_000 }

export async function postAssignment(crew: Crew, event: { run: string; seq: number; why?: string }): Promise<void> {
  const { state, root, setup } = crew
  const run = activeRuns(state).find(({ id, mail }) => id === event.run && mail === event.seq)
  if (!run?.role || run.role === HUMAN) return
  const task = requireTask(state, run.task)
  const step = stepOf(task, run.step)
  const reports = Object.values(task.reports)
  const feedback = reports.filter((report, index) => isUnanswered(report, reports.slice(index + 1), step.judge))
  const rewrite = reports.findLast(
    ({ verdict, body }) => verdict === 'pass' && task.defined?.body !== undefined && body.startsWith(task.body),
  )
  // Paths are absolute, because a path relative to the root would not resolve from a lane.
  const locate = (file: string): string => join(root, file)
  const quote = (report: Report, limit: number): Report => ({
    ...report,
    body: clip(report.body, limit, locate(artifactFile(task.id, report.artifact))),
  })
  const bodyFile = locate(rewrite ? artifactFile(task.id, rewrite.artifact) : taskFile(task.id))
  const hasOwnFiles = run.lane || needsLane(task, run)
  const text = renderTemplate('mail/assignment.md.hbs', {
    root,
    workspace: workspaceOf(root, task, run),
    lane: task.worktree && hasOwnFiles && describeLane(crew, task, run),
    run,
    step,
    task: { ...task, body: clip(task.body, INLINE_LIMITS.task, bodyFile) },
    amended: describeAmendments(crew, task, step),
    firstWritten: rewrite && locate(taskFile(task.id)),
    document: task.document && locate(task.document),
    check: isApproved(task) && task.check,
    later: laterSteps(setup, task, step),
    again: { [event.why ?? 'no']: true },
    byHand: !isAgent(setup, run.role),
    mayChange: writesAnything(run.writes) && describeWrites(run.writes),
    // For a writing role, `mayChange` already includes the scope.
    scope: !writesAnything(run.writes) && scopesOf(task).length > 0 && describeWrites(scopesOf(task)),
    notes: describeNotes(crew, task, run),
    baseFailures: isWritingRun(task, run) && task.worktree?.baseFailures,
    isRework: !step.judge && Object.hasOwn(task.reports, step.name),
    resolution: await describeResolution(root, task, step),
    feedback: feedback.map((report) => quote(report, INLINE_LIMITS.feedback)),
    earlier: [...(step.judge ? supersededReports(crew, task) : []), ...reports]
      .filter((report) => !feedback.includes(report) && report !== rewrite)
      .map((report) => {
        const savedAs = savedFileOf(task, report)
        const limit = savedAs || report.by === 'check' ? INLINE_LIMITS.document : INLINE_LIMITS.earlier
        return { ...asBlockquote(quote(report, limit)), savedAs }
      }),
    children: childResults(crew, task).map(({ body = '', file = '', ...child }) =>
      asBlockquote({ ...child, file, body: clip(body, INLINE_LIMITS.earlier, file) }),
    ),
    spawning: step.spawns && describeSpawning(crew, task, run, step.spawns),
    change: await describeChange(root, task, run, locate(runFile(run, 'diff'))),
    criteria: step.judge && criteriaFor(task).map((row, index) => `${index + 1}. ${row}`),
    findings: step.judge && openFindings(task).map(({ id }) => id),
    browser: isAgent(setup, run.role) && { [browserFor(crew, run) ?? 'none']: true },
    serverLog: locate(runFile(run, 'log')),
  })
  // Text from a task or a report must not pass for this line.
  const assignment = `Run: ${run.id}\n${(task.untrusted ? withoutAgentMentions(text) : text).trim().replace(/\bRun: (?=\S+\.\S+\.\d)/g, 'run ')}`
  writePrivateFile(join(root, runFile(run, 'md')), `${assignment}\n`)
  if (run.headless || !isAgent(setup, run.role)) return
  new Mailbox(root, run.role).post({ seq: event.seq, kind: 'assignment', subject: run.id }, CREW, assignment)
}

/** A builder must address a failed report until the change has been modified. */
function isUnanswered(report: Report, later: Report[], isJudge: boolean): boolean {
  return !isJudge && report.verdict === 'fail' && later.every(({ fingerprint }) => fingerprint === report.fingerprint)
}

/** Returns the changed file that was written from the report, such as a plan. */
function savedFileOf(task: Task, report: Report): string | undefined {
  const output = task.pinned?.steps.find(({ name }) => task.reports[name] === report)?.output
  const path = output && outputPath(task, output)
  return path && report.verdict === 'pass' && task.changes[path]?.output ? path : undefined
}

function laterSteps(setup: Setup, task: Task, { stage }: Step): string[] {
  const steps = task.pinned?.steps ?? []
  return steps
    .slice(steps.findLastIndex((step) => step.stage === stage) + 1)
    .filter((step) => !step.feedback && stepApplies(setup, task, step))
    .map((step) => (step.action ? step.name : `${step.name} (${roleFor(task, step)})`))
}

/** Quoted so that a report's headings are not mistaken for the task's. */
function asBlockquote<T extends { body: string }>(report: T): T {
  return { ...report, body: report.body.replace(/^/gm, '> ') }
}

function clip(text: string, limit: number, file: string): string {
  return text.length > limit ? `${text.slice(0, limit)}\n[Cut here. Read the rest in ${file}.]` : text
}

async function describeChange(root: string, task: Task, run: Run, file: string): Promise<object | undefined> {
  // The assignment has those reports already.
  const saved = Object.values(task.reports).map((report) => savedFileOf(task, report))
  const changes = Object.fromEntries(Object.entries(task.changes).filter(([path]) => !saved.includes(path)))
  if (!Object.keys(changes).length) return undefined
  const text = await patchOf(root, changes)
  writePrivateFile(resolve(root, file), `${text}\n`)
  const isShown = text.length <= INLINE_LIMITS.diff && !writesAnything(run.writes)
  return {
    file,
    text: isShown ? text : clip(text.split('\ndiff --git ')[0] ?? '', INLINE_LIMITS.earlier, file).trimEnd(),
    outside: pathsWhere(changes, (change) => change.outside),
  }
}

function describeLane(crew: Crew, task: Task, { role = '', step, lane, headless }: Run): object {
  const isAtHome = headless || homeLaneOf(crew.setup, role) === (lane ?? task.lane)
  const { port, base, branch } = worktreeOf(task)
  const range = `${base.slice(0, 10)}..${shortName(branch)}`
  const byAgent = isAgent(crew.setup, role)
  return {
    isOwn: Boolean(lane),
    isElsewhere: !isAtHome && byAgent,
    isScratch: Boolean(lane) || stepOf(task, step).judge,
    triesBase: byAgent && hasTryBaseTool(crew, role),
    base: base.slice(0, 10),
    port,
    range,
  }
}

/** For a judge that passed the change before a conflict: returns the diff of everything done since. */
async function describeResolution(root: string, task: Task, { name, judge }: Step): Promise<string | undefined> {
  const conflicted = task.worktree?.conflicted
  if (!conflicted || !judge || task.reports[name]?.verdict !== 'pass') return undefined
  const patch = await patchBetween(root, conflicted, await treeOf(root, task))
  return patch.length > INLINE_LIMITS.diff ? undefined : patch || 'No file has changed.'
}

/** The builders' earlier reports. The state keeps only each step's last, which after rework tells only of that. */
function supersededReports({ journal }: Crew, task: Task): Report[] {
  if (Object.values(task.attempts).every((count) => count < 2)) return []
  return builderReportsIn(journal.eventsOf(task)).filter(({ run, step }) => task.reports[step]?.run !== run)
}
