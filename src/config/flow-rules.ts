// What must hold between the steps of a flow, and between a flow and the roles.
import { type Flow, HAS_CHANGES, HUMAN, type Step } from '../engine/setup/flow.ts'
import type { Role } from '../engine/setup/setup.ts'
import type { StepSettings } from './flow-schema.ts'
import type { KeyPath } from './problems.ts'
import { describeUnknownValue } from './suggest.ts'

/** An entry under `steps`, and the steps that it stands for. */
export interface Stage {
  settings: StepSettings
  steps: Step[]
}

interface RuleContext {
  workspace: Flow['workspace'] | 'domain' | undefined
  roles: Record<string, Role>
  flows: string[]
  earlier: Stage[]
  /** The names of all entries, including invalid ones. */
  names: string[]
  index: number
  /** Whether every earlier entry could be read. If not, what seems to be missing may be in one of them. */
  complete: boolean
}

type Rule = (stage: Stage, context: RuleContext) => Iterable<[KeyPath, string]>

const ROLE_KEYS = [
  'judge',
  'prompt',
  'output',
  'writes',
  'add_only',
  'serve',
  'feedback',
  'defines',
  'sets_criteria',
  'spawns',
  'workspace',
  'skip_if_only',
] as const

export const FLOW_RULES: Record<string, Rule> = {
  *hasRoleOrAction({ settings, steps }) {
    if (settings.role && settings.action) yield [[], 'has both a role and an action. Make it two steps.']
    else if (!settings.action && !steps[0]?.role) yield [[], 'needs a role or an action.']
    else if (settings.action) {
      for (const key of ROLE_KEYS) if (settings[key]) yield [[key], 'is for a step with a role, not an action.']
    }
  },

  *rolesExist({ steps }, { roles }) {
    const known = [...Object.keys(roles), HUMAN]
    for (const { role } of steps) {
      if (role && !known.includes(role)) yield [['role'], describeUnknownValue('role', role, known)]
    }
  },

  *namesAreUnique({ settings, steps }, { earlier }) {
    const seen = earlier.flatMap((stage) => stage.steps)
    for (const step of steps) {
      const sameName = seen.find((other) =>
        [other.name, other.stage].some((name) => [step.name, step.stage].includes(name)),
      )
      const sameArtifact = seen.find((other) => other.artifact === step.artifact)
      if (seen.some((other) => steps.includes(other) && other.role === step.role)) {
        yield [['role'], `lists "${step.role}" twice.`]
      } else if (sameName && !steps.includes(sameName)) {
        yield [
          ['name'],
          `repeats "${sameName.name === step.name ? step.name : settings.name}". Give each step its own name.`,
        ]
      } else if (sameArtifact) {
        yield [['artifact'], `is "${step.artifact}", as in the step "${sameArtifact.name}". Give each step its own.`]
      }
      seen.push(step)
    }
  },

  *loopsGoBack({ settings }, { names, index }) {
    const { goto: target, max, then } = settings.on_fail ?? {}
    if (then && !target && (then === 'ask' || max !== undefined))
      yield [['on_fail', 'goto'], 'is missing. It must be the step to go back to.']
    if (target && max === undefined)
      yield [['on_fail', 'max'], 'is missing. It must be how often the task may go back.']
    const behind = names.slice(0, index + 1).filter(Boolean)
    if (!target || behind.includes(target)) return
    const reason = names.includes(target)
      ? `names the later step "${target}". It can only go back.`
      : describeUnknownValue('step', target, behind)
    yield [['on_fail', 'goto'], reason]
  },

  *oneWriterAtOnce({ settings, steps }, { roles }) {
    const writers = steps.filter(({ role = '', judge, writes }) => {
      const mayWrite = role === HUMAN || (roles[role]?.writes?.length ?? 0) > 0
      return mayWrite && (writes ? writes.length > 0 : !judge)
    })
    if (writers.length > 1) {
      const names = writers.map(({ role }) => role).join(' and ')
      yield [['role'], `lets ${names} write at once. Add "writes: []" or "judge: true", or make it two steps.`]
    }
    if (steps.length > 1 && settings.output) yield [['output'], 'would be written by several roles. Make it two steps.']
    for (const key of ['defines', 'sets_criteria', 'spawns'] as const) {
      if (steps.length > 1 && settings[key]) yield [[key], 'is for a step with one role.']
    }
  },

  /** The verdict of a judge that is skipped, or that writes its own criteria, would mean nothing. */
  *judgesOnlyJudge({ settings }) {
    for (const key of ['feedback', 'defines', 'sets_criteria'] as const) {
      if (settings.judge && settings[key]) yield [[key], 'is not for a judge. Make it two steps.']
    }
  },

  *spawnedFlowExists({ settings: { spawns } }, { flows }) {
    if (spawns && !flows.includes(spawns.flow)) {
      yield [['spawns', 'flow'], describeUnknownValue('flow', spawns.flow, flows)]
    }
  },

  /** A parent that waits needs all its parts, and would go on without those that were dropped. */
  *onlyFindingsAreDropped({ settings: { spawns } }) {
    for (const key of ['unique', 'max_open'] as const) {
      if (spawns?.wait && spawns[key]) yield [['spawns', key], 'drops tasks, so it needs "wait: false".']
    }
  },

  *landingIsChecked({ settings: { action } }, { workspace, earlier, complete }) {
    if (action && workspace === 'none')
      yield [['action'], `is "${action}", which needs "workspace: lane" or "worktree".`]
    if (action === 'land' && complete && !earlier.some(({ settings }) => settings.action === 'check')) {
      yield [['action'], 'is "land", which needs a step with "action: check" before it.']
    }
  },

  /** The checkout has none of the task's changes, and is not the task's to write in. */
  *checkoutIsOnlyRead({ settings }, { earlier }) {
    if (!settings.workspace) return
    for (const key of ['judge', 'serve', 'output'] as const) {
      if (settings[key]) yield [[key], 'is not for a step with "workspace: none".']
    }
    if (settings.writes?.length) yield [['writes'], 'is not for a step with "workspace: none".']
    const inLane = earlier.find((stage) => !stage.settings.workspace)
    if (inLane) yield [['workspace'], `is only for the first steps, and "${inLane.settings.name}" comes before it.`]
  },

  *deliverableHasPath({ settings }) {
    if (settings.deliverable && !settings.output) yield [['deliverable'], 'needs "output", which says where it goes.']
  },

  *actionsHaveWorkspace({ settings: { action, when } }, { workspace }) {
    if (action && workspace === 'domain' && !when.includes(HAS_CHANGES)) {
      yield [['action'], `needs "when: ${HAS_CHANGES}", since the task's domain may give it no workspace.`]
    }
  },
}

/** `stages` is absent if some could not be read. */
export function* triggerProblems(rotation: string[], roles: Record<string, Role>, stages?: Stage[]): Iterable<string> {
  const known = Object.keys(roles)
  for (const [index, role] of rotation.entries()) {
    if (!known.includes(role)) yield describeUnknownValue('role', role, known)
    else if (rotation.indexOf(role) < index) yield `lists "${role}" twice.`
  }
  if (rotation.length && stages?.every(({ steps }) => !steps[0]?.roleFromTask)) {
    yield 'needs a step with "role: { from: task, default: ROLE }", at which they take turns.'
  }
}
