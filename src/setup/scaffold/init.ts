import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { configSchema } from '../../config/config-schema.ts'
import { loadProject } from '../../config/load.ts'
import { CONFIG_FILE } from '../../config/paths.ts'
import { optionalRoles, type Preset, traitsOf } from '../../config/preset.ts'
import { renderTemplate } from '../../config/template.ts'
import { TOOLS } from '../../config/tools.ts'
import type { Detection } from '../../detect/detect.ts'
import { findServices, type Service } from '../../detect/services.ts'
import type { Setup } from '../../engine/setup/setup.ts'
import { gstackQa } from '../../roles/requirements/gstack.ts'
import { BadInput } from '../../system/errors.ts'
import { type ChoiceFlags, type Choices, requireFlagsMatchConfig, toolsOf } from './choices.ts'
import { type ForgeChoice, NO_FORGE, planTemplates } from './forge.ts'
import { idleStatus, STATUS_FILE } from './idle-status.ts'
import type { Change } from './plan.ts'
import { type ProjectSummary, summarizeProject } from './project-summary.ts'
import { planSync, type SyncPlan } from './sync.ts'

/** The values that a new config is written from. */
export interface InitAnswers extends Choices, ProjectSummary {
  language: string
  packageManager: string | null
  execPrefix: string | null
  commands: Setup['commands']
  qaCommand: string | null
  port: number | null
  /** The detected services. Sandboxed commands can only reach those that the user has allowed. */
  services: (Service & { isAllowed?: boolean })[]
  forge?: ForgeChoice
}

export async function defaultAnswers(root: string, detection: Detection, choices: Choices): Promise<InitAnswers> {
  const { name, facts, sourcesOfTruth } = await summarizeProject(root)
  const { languages, runtime, commands, devserver } = detection
  return {
    name,
    language: 'en',
    facts: languages.length > 0 ? [`Written in ${languages.join(', ')}`, ...facts] : facts,
    packageManager: runtime.package_manager,
    execPrefix: runtime.exec_prefix,
    commands,
    qaCommand: gstackQa(root),
    port: devserver?.port ?? null,
    ...choices,
    sourcesOfTruth,
    services: await findServices(root),
  }
}

/** Whether the preset has a role that uses `qa_command`. */
export function hasQa(preset: Preset): boolean {
  return 'qa' in preset.roles
}

/** The plan for a repository that has no config yet. */
export function planFirstInit(root: string, preset: Preset, answers: InitAnswers): SyncPlan {
  const roles = Object.entries(preset.roles).map(([name, { description, requires }]) => ({
    name,
    description,
    requires,
    enabled: answers.roles[name] ?? !optionalRoles(preset).includes(name),
  }))
  const tools = TOOLS.filter((name) => toolsOf(preset).includes(name) || name in answers.tools).map((name) => ({
    name,
    word: String(answers.tools[name] ?? ''),
  }))
  const pack = answers.pack ?? preset.rules
  const { delivery } = configSchema.parse({ project: { name: answers.name } })
  const { forge = NO_FORGE } = answers
  const values = {
    ...answers,
    ...traitsOf(preset),
    preset: preset.name,
    domain: preset.default_domain,
    roles,
    tools,
    pack,
    delivery,
    forge,
    allowedPorts: answers.services.flatMap(({ port, isAllowed }) => (isAllowed ? port : [])),
    hasForge: forge.name !== 'none',
    hasQa: hasQa(preset),
  }
  const configText = renderTemplate('scaffold/team.config.yaml.hbs', values)
  const plan = planSync(root, { configText })
  const config: Change = { kind: 'create', path: CONFIG_FILE, text: configText }
  const status = existsSync(join(root, STATUS_FILE)) ? [] : [idleStatus()]
  return { ...plan, changes: [config, ...plan.changes, ...status, ...planTemplates(root, forge)] }
}

/** Leaves the existing config unchanged, and syncs the other files with it. */
export function planLaterInit(root: string, flags: ChoiceFlags, preset?: string): SyncPlan {
  const plan = planSync(root)
  if (preset && preset !== plan.setup.preset) {
    throw new BadInput(
      `${CONFIG_FILE} exists already with the preset ${plan.setup.preset}, and init does not change it.`,
      `Set "preset: ${preset}" there, take the old preset's roles out of it, then run \`agentcrew sync\`.`,
    )
  }
  requireFlagsMatchConfig(flags, loadProject(root))
  return plan
}
