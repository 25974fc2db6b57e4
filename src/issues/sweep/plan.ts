// Plans a sweep, with no side effects.

import { suggest } from '../../config/suggest.ts'
import { renderTemplate } from '../../config/template.ts'
import { toTracker, trackerSchema } from '../../config/tracker-schema.ts'
import { TRIAGE } from '../../engine/issues/issue-status.ts'
import type { Flow, Step } from '../../engine/setup/flow.ts'
import { FORGES, type Limit, type Mode, type Setup, type Tracker } from '../../engine/setup/setup.ts'
import type { DeliveryOptions } from '../../engine/state/batch.ts'
import { lookUp } from '../../engine/state/select.ts'
import { chooseTarget, tipOf } from '../../pipeline/target.ts'
import type { Crew } from '../../runtime/crew.ts'
import { BadInput } from '../../system/errors.ts'

export interface SweepOptions {
  limit: number
  budget: Limit
  seconds: number
  mode?: Mode
  flow?: string
}

export interface SweepPlan extends SweepOptions {
  tracker: Tracker
  order: DeliveryOptions
  adapt: (flow: Flow) => Flow
  steps: Step[]
}

export async function planSweep({ root, setup }: Crew, options: SweepOptions): Promise<SweepPlan> {
  const configured = trackerOf(setup)
  const tracker = { ...configured, flow: options.flow ?? configured.flow }
  const flow = lookUp(setup.flows, tracker.flow)
  if (!flow) throw new BadInput(`There is no flow ${tracker.flow}.`, suggest(tracker.flow, Object.keys(setup.flows)))
  const target = await chooseTarget(root, setup)
  await tipOf(root, target)
  const order = {
    mode: options.mode ?? setup.delivery.mode ?? 'supervised',
    until: null,
    target,
    forge: setup.delivery.forge ?? undefined,
  }
  const adapt = (own: Flow): Flow => {
    const hasTriage = own.steps.some(({ stage }) => stage === TRIAGE)
    // Cost is counted only when a run ends, so a runaway run must be stopped by its own agent's budget.
    const steps = [...(hasTriage ? [] : [triageBy(setup.lead)]), ...own.steps].map((step) =>
      step.role && options.budget.usd ? { ...step, maxUsd: options.budget.usd } : step,
    )
    return { ...own, steps }
  }
  return { ...options, tracker, order, adapt, steps: adapt(flow).steps }
}

/** Without a `tracker` block, the issues are those of the forge that work is delivered to. */
function trackerOf({ tracker, delivery, defaultFlow }: Setup): Tracker {
  if (tracker) return tracker
  if (delivery.forge) return toTracker(trackerSchema.parse({ backend: delivery.forge }), defaultFlow)
  throw new BadInput(
    'The config names no tracker, so there are no issues to sweep.',
    `Set tracker.backend to ${FORGES.join(', ')} or linear, or set delivery.forge.`,
  )
}

function triageBy(role: string): Step {
  const names = { name: TRIAGE, stage: TRIAGE, artifact: TRIAGE, phase: TRIAGE, role }
  const prompt = renderTemplate('intake/triage.md', {}).trim()
  return {
    ...names,
    prompt,
    roleFromTask: false,
    when: [],
    judge: false,
    serve: false,
    writes: [],
    defines: true,
    rejects: true,
  }
}
