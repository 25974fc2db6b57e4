import { DEFAULT_PRESET, presetName } from '../../config/config-schema.ts'
import { hasConfig } from '../../config/load.ts'
import { CONFIG_FILE, CREW_DIR } from '../../config/paths.ts'
import { loadPreset, type Preset } from '../../config/preset.ts'
import { createToolFinder, missingDeclaredTools } from '../../config/tools.ts'
import { describeDetection } from '../../detect/describe.ts'
import { detect } from '../../detect/detect.ts'
import { describeRoot, findProjectRoot } from '../../detect/project-root.ts'
import { BUILT_IN_AGENTS, enabledRoles, type Setup } from '../../engine/setup/setup.ts'
import { lacksTests } from '../../engine/tasks/checks.ts'
import { triggeredFlows } from '../../engine/tasks/trigger.ts'
import { requireCheckout } from '../../git/root.ts'
import { filesToCopy } from '../../lanes/copies.ts'
import { gstackQa, installGstack } from '../../roles/requirements/gstack.ts'
import { isInstalled, missingPrograms, programsOf } from '../../roles/requirements/machine.ts'
import { describeNoTests } from '../../setup/doctor/project.ts'
import { applyChanges } from '../../setup/scaffold/apply.ts'
import { type ChoiceFlags, readChoices } from '../../setup/scaffold/choices.ts'
import { describeOutcome, describePlan } from '../../setup/scaffold/describe-plan.ts'
import { chooseForge, type ForgeChoice, planForgeForExistingConfig } from '../../setup/scaffold/forge.ts'
import { defaultAnswers, hasQa, type InitAnswers, planFirstInit, planLaterInit } from '../../setup/scaffold/init.ts'
import { confirmPlan, interview, offerGstack } from '../../setup/scaffold/interview.ts'
import type { SyncPlan } from '../../setup/scaffold/sync.ts'
import { BadInput, JobFailed } from '../../system/errors.ts'
import { readFlag } from '../flags.ts'
import { hasTerminal, print, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags extends ChoiceFlags {
  yes?: boolean
  dryRun?: boolean
  preset?: string
  forge?: ForgeChoice['name']
}

const CANCELLED = 'Cancelled. Nothing was written.'

export async function run({ cwd, flags }: Invocation<Flags>): Promise<void> {
  const root = await findProjectRoot(cwd, requireCheckout(cwd))
  const hint = '`agentcrew presets` says when to choose each.'
  const preset = readFlag('--preset', presetName.optional(), flags.preset, hint)
  if (isInteractive(flags) && !hasTerminal()) {
    throw new BadInput('init has questions, and there is no terminal.', 'Run `agentcrew init --yes` for the defaults.')
  }
  const place = describeRoot(cwd, root)
  if (place) print(`The crew is for ${place}.\n`)
  try {
    await (hasConfig(root)
      ? initExisting(root, flags, preset)
      : initFirst(root, loadPreset(preset ?? DEFAULT_PRESET), flags))
  } catch (error) {
    // Ctrl-C or Ctrl-D at a question.
    throw error instanceof Error && error.name === 'ExitPromptError' ? new JobFailed(CANCELLED) : error
  }
}

function isInteractive({ yes, dryRun }: Flags): boolean {
  return !yes && !dryRun
}

async function initFirst(root: string, preset: Preset, flags: Flags): Promise<void> {
  const choices = readChoices(flags, preset)
  const detection = await detect(root)
  const defaults = await defaultAnswers(root, detection, choices)
  print(`${describeDetection(detection)}\n`)
  const agents = BUILT_IN_AGENTS.filter(isInstalled)
  if (agents.length) print(`Agents on this machine: ${agents.join(', ')}. A role takes one with \`agent: NAME\`.\n`)
  if (!flags.preset)
    print(`The preset is ${preset.name}. For another that \`agentcrew presets\` lists, give --preset NAME.\n`)
  const given = isInteractive(flags) ? await interview(defaults, preset) : defaults
  const answers = { ...given, forge: await chooseForge(root, flags.forge, isInteractive(flags)) }
  const wantsGstack = isInteractive(flags) && hasQa(preset) && !answers.qaCommand && (await offerGstack())
  const plan = planFirstInit(root, preset, answers)
  for (const warning of missingDeclaredTools(answers.tools, createToolFinder(root))) warn(`${warning}.`)
  if (!(await approve(plan, flags))) return
  await write(root, wantsGstack ? planFirstInit(root, preset, withGstack(root, answers)) : plan, answers.services)
}

async function initExisting(root: string, flags: Flags, preset?: string): Promise<void> {
  const plan = planLaterInit(root, flags, preset)
  plan.changes.push(...planForgeForExistingConfig(root, plan.setup, flags.forge))
  print(`${CONFIG_FILE} exists already, and stays as it is.`)
  if (await approve(plan, flags)) await write(root, plan, [])
}

function withGstack(root: string, answers: InitAnswers): InitAnswers {
  if (installGstack()) return { ...answers, qaCommand: gstackQa(root) }
  warn('gstack could not be installed, so qa_command stays empty.')
  return answers
}

/** Prints the plan, and returns whether to apply it. */
async function approve(plan: SyncPlan, flags: Flags): Promise<boolean> {
  const steps = describePlan(plan, flags.dryRun)
  if (steps) print(`Plan:\n${steps}`)
  for (const remark of [...plan.remarks, ...missingPrograms(programsOf(enabledRoles(plan.setup)))]) warn(remark)
  if (plan.changes.length === 0 || flags.dryRun) {
    print(plan.changes.length === 0 ? describeOutcome(plan) : 'This was a dry run. Nothing was written.')
    return false
  }
  if (isInteractive(flags) && !(await confirmPlan())) throw new JobFailed(CANCELLED)
  return true
}

async function write(root: string, { changes, setup }: SyncPlan, services: InitAnswers['services']): Promise<void> {
  applyChanges(root, changes)
  if (lacksTests(setup))
    warn(`There is no test command, so ${describeNoTests(setup)}. Set commands.test in ${CONFIG_FILE}.`)
  const off = Object.values(setup.roles).flatMap(({ name, unmet }) => (unmet ? `  ${name}: ${unmet}` : []))
  if (off.length) print(`\nThese roles stay off until they have their tools:\n${off.join('\n')}`)
  const copied = await filesToCopy({ root, setup })
  if (copied.length)
    print(`\nRoles can read ${copied.join(', ')}, of which each lane gets a copy. delivery.copy chooses such files.`)
  const closed = services.flatMap(({ port, source, isAllowed }) => (isAllowed ? [] : `  ${port}: ${source}`))
  if (closed.length) print(`\nIf the tests need one of these ports, add it to sandbox.services:\n${closed.join('\n')}`)
  print(`\nThe crew is set up. Commit ${CREW_DIR}/ and .gitignore to share it.`)
  print(`Next: \`agentcrew doctor\` checks this machine, and ${firstStep(setup)}.`)
}

function firstStep(setup: Setup): string {
  if (triggeredFlows(setup).length) return '`agentcrew trigger on` sets the crew to work'
  if (!setup.planningFlow) return '`agentcrew launch` starts the crew'
  return setup.documents.checklists
    ? '`agentcrew plan --goal "what you want"` writes its requirements, design and tasks'
    : '`agentcrew plan FILE` cuts a PRD into tickets'
}
