import { needsLedgerEntry } from '../engine/runs/landing.ts'
import { HUMAN } from '../engine/setup/flow.ts'
import { activeRuns, openTasks } from '../engine/state/select.ts'
import type { PipelineFeature } from '../pipeline/extension.ts'
import { hasManagedStatuses } from './documents/checklists/paths.ts'

export const tickets: PipelineFeature = {
  async tick(crew) {
    if (crew.state.batch) await (await import('./batch.ts')).pickUpTickets(crew)
  },
  // A batch polls for new tickets while its tasks run, and once more when they end.
  needsTimer: ({ state }) =>
    state.batch !== null &&
    (activeRuns(state).some(({ role, task }) => role !== HUMAN && !state.tasks[task]?.request?.wait) ||
      !openTasks(state).some(({ document }) => document)),
  submitTask: async (crew, task, add) =>
    task.flow === crew.setup.planningFlow ? (await import('./plan.ts')).addPlanningTask(crew, task, add) : undefined,
  handlerFor: async ({ job }) => (job.kind === 'validate' ? (await import('./validate.ts')).validate : undefined),
  beforeLanding: async (crew, task, parent) =>
    parent && needsLedgerEntry(task) ? (await import('./landing.ts')).alreadyDelivered(crew, task, parent) : undefined,
  async generatedFiles(crew, task, run, parent) {
    if (task.undoes && parent) return (await import('./undo.ts')).generatedFilesForUndo(crew, task, parent)
    const { packets, checklists } = crew.setup.documents
    if (!packets && !checklists && !needsLedgerEntry(task)) return new Map()
    return (await import('./landing.ts')).generatedFilesFor(crew, task, run, parent)
  },
  mergesIntoCheckout: hasManagedStatuses,
  async afterLanding(crew, task, landing, changed) {
    if (!crew.setup.documents.checklists) return
    const ticket = (await import('./undo.ts')).asTicket(crew, task)
    await (await import('./progress.ts')).updateCheckoutProgress(crew, ticket, landing, changed)
  },
}
