// A task's full details. Text comes from the journal and the diff from git, so no given name is used as a path.

import { basename } from 'node:path'
import type { Flow, Step } from '../engine/setup/flow.ts'
import type { Event } from '../engine/state/events.ts'
import { requireTask, stepApplies } from '../engine/state/select.ts'
import { obstacleToRework } from '../engine/tasks/amend.ts'
import { criteriaFor, withoutCriteria } from '../engine/tasks/criteria.ts'
import { sinceAmendment } from '../engine/tasks/history.ts'
import { readScreenshot } from '../inbox/screenshots.ts'
import type { Crew } from '../runtime/crew.ts'
import { NotFound } from '../system/errors.ts'
import { type Attempt, attemptOf, runsOf } from './runs/history.ts'
import { type FlowView, flowView } from './snapshot.ts'
import { type TaskHistory, taskHistoryOf } from './task-history.ts'

export interface Criterion {
  text: string
  /** The last judge's verdict on the criterion. Null until it has been judged. */
  met: boolean | null
  evidence: string | null
  run: string | null
}

export type TaskDetail = TaskHistory & {
  attempts: Attempt[]
  /** Its body without the acceptance rows. */
  brief: string
  /** Whether it can be amended, in which case comments on its diff go back to its builder. */
  amendable: boolean
  acceptance: Criterion[]
  /** The steps of its flow that the task has been through, or that currently apply to it. */
  steps: FlowView['steps']
}

export function detailOf(crew: Crew, typed: string): TaskDetail {
  const task = requireTask(crew.state, typed)
  const events = crew.journal.eventsOf(task)
  const history = taskHistoryOf(crew, typed, events)
  const current = sinceAmendment(events)
  const body = current.findLast((event) => event.type === 'task.rewritten')?.body ?? history.body
  const flow = events.findLast((event) => event.type === 'task.started')?.flow ?? crew.setup.flows[history.flow]
  const reports = Object.fromEntries(
    events.flatMap((event) => (event.type === 'run.complete' ? [[event.step, event]] : [])),
  )
  const isRelevant = (step: Step): boolean => step.name in task.attempts || stepApplies(crew.setup, task, step)
  return {
    ...history,
    body,
    brief: withoutCriteria(body),
    amendable: !obstacleToRework(task),
    attempts: runsOf([task]).map((run) => attemptOf(crew, run)),
    acceptance: criteriaFor({ body, pinned: flow ?? null, reports }).map((text) =>
      criterionResult(text, current, flow),
    ),
    steps: flow ? flowView({ ...flow, steps: flow.steps.filter(isRelevant) }).steps : [],
  }
}

function criterionResult(text: string, events: Event[], flow?: Flow): Criterion {
  const verdict = events
    .filter((event) => event.type === 'run.complete')
    .findLast(({ step }) => flow?.steps.some(({ name, judge }) => name === step && judge))
  const row = verdict?.acceptance?.find(({ criterion }) => criterion === text)
  return { text, met: row?.met ?? null, evidence: row?.evidence ?? null, run: (row && verdict?.run) ?? null }
}

export function artifactOf(crew: Crew, typed: string, name: string): string {
  const task = requireTask(crew.state, typed)
  const reports = crew.journal.eventsOf(task).filter((event) => event.type === 'run.complete')
  const report = reports.findLast(({ artifact }) => artifact === name)
  if (report) return report.body
  throw new NotFound(
    `${task.id} has no artifact ${name}.`,
    `It has: ${reports.map((one) => one.artifact).join(', ') || 'none'}.`,
  )
}

/** Only a file that one of the task's reports lists. */
export function screenshotOf(crew: Crew, typed: string, name: string): Uint8Array {
  const task = requireTask(crew.state, typed)
  const listed = crew.journal
    .eventsOf(task)
    .flatMap((event) => (event.type === 'run.complete' && event.screenshots) || [])
  const path = listed.find((one) => basename(one) === name)
  const bytes = path && readScreenshot(crew.root, path)
  if (!bytes) throw new NotFound(`${task.id} has no screenshot ${name}.`)
  return bytes
}
