// What an assignment says about the amendments of its task.

import { join } from 'node:path'
import type { Step } from '../../engine/setup/flow.ts'
import type { Task } from '../../engine/state/state.ts'
import { criteriaFor } from '../../engine/tasks/criteria.ts'
import { artifactFile } from '../../inbox/paths.ts'
import type { Crew } from '../../runtime/crew.ts'

/** The notes are in the body too, but there they may be cut off, rewritten by a step, or marked as untrusted. */
export function describeAmendments({ root, journal }: Crew, task: Task, step: Step): object | undefined {
  const amendments = task.isAmended ? journal.eventsOf(task).filter((event) => event.type === 'task.amended') : []
  if (!amendments.length) return undefined
  const lastReplacement = amendments.findLastIndex(({ replaced }) => replaced)
  const current = amendments.slice(Math.max(0, lastReplacement))
  const rows = criteriaFor(task)
  const withdrawn = amendments.flatMap((one) => one.withdrawn).filter((row) => !rows.includes(row))
  const isFirstSince = !step.judge && !task.reports[step.name] && (task.attempts[step.name] ?? 0) > 1
  return {
    notes: current.filter(({ note }) => note),
    // A judge is held to the task as it reads now, and needs none of this.
    redo: isFirstSince && { withdrawn: [...new Set(withdrawn)], reports: join(root, artifactFile(task.id, '')) },
  }
}
