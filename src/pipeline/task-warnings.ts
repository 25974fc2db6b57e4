// Warnings for the author of a new task that is valid, but may not do what they expect.

import { closestMatch } from '../config/suggest.ts'
import type { Step } from '../engine/setup/flow.ts'
import { MODES, type Mode } from '../engine/setup/setup.ts'
import { requireTask, roleFor } from '../engine/state/select.ts'
import { recentTasks } from '../engine/state/task-archive.ts'
import { criteriaOf, isRow } from '../engine/tasks/criteria.ts'
import { flowOf } from '../engine/tasks/domain.ts'
import { blocksOf } from '../engine/tasks/markdown.ts'
import { lanesFolder } from '../lanes/paths.ts'
import type { Crew } from '../runtime/crew.ts'

export function taskWarnings(crew: Crew, id: string): string[] {
  return [...tagWarnings(crew, id), ...criteriaWarnings(crew, id), ...laneWarnings(crew)]
}

/** Shown once, with the crew's first task. */
function laneWarnings(crew: Crew): string[] {
  const { folder, why } = lanesFolder(crew)
  const isFirst = recentTasks(crew.state).filter((task) => task.kind !== 'onboarding').length === 1
  return why && isFirst ? [`Tasks work in ${folder}, and not beside your checkout, since ${why}.`] : []
}

/** Any tag is valid. This warns only about tags that seem meant to enable a step, but will not. */
function tagWarnings({ state, setup }: Crew, id: string): string[] {
  const task = requireTask(state, id)
  const steps = (task.pinned ?? setup.flows[task.flow])?.steps ?? []
  const tagsOf = ({ when }: Step): string[] => when.map((tag) => tag.replace(/^!/, ''))
  const known = Object.values(setup.flows).flatMap((flow) => flow.steps.flatMap(tagsOf))
  const missing = steps.flatMap(tagsOf).filter((tag) => !task.tags.includes(tag) && !MODES.includes(tag as Mode))
  return task.tags.flatMap((tag) => {
    const guess = known.includes(tag) ? undefined : closestMatch(tag, missing)
    if (guess) return `No step looks for the tag "${tag}". Did you mean "${guess}"?`
    return steps.flatMap((step) => {
      const role = setup.roles[roleFor(task, step) ?? '']
      if (!step.when.includes(tag) || !role || role.enabled) return []
      return `The tag "${tag}" asks for the step ${step.name}, which is skipped while ${role.name} is ${role.unmet ? `off: ${role.unmet}` : 'disabled in team.config.yaml'}.`
    })
  })
}

/** Checkboxes under another heading would be silently ignored in favour of a role's own criteria. */
function criteriaWarnings({ state, setup }: Crew, id: string): string[] {
  const task = requireTask(state, id)
  const setter = flowOf(setup, task)?.steps.find((step) => step.setsCriteria)
  if (!setter || criteriaOf(task.body).length || !blocksOf(task.body).some(isRow)) return []
  return [
    `Its checkboxes are not under a heading "Definition of done", so the gates will answer those of the step ${setter.name} instead.`,
  ]
}
