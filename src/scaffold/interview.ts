// The questions of `init`. They only gather answers, so that leaving at any of them leaves nothing behind.
import { checkbox, confirm, input } from '@inquirer/prompts'
import { port as portSchema } from '../config/config-schema.ts'
import { optionalRoles, type Preset, traitsOf } from '../config/preset.ts'
import type { CommandName } from '../engine/setup.ts'
import { GSTACK_INSTALL, GSTACK_QA } from './gstack.ts'
import type { Answers } from './init.ts'

export async function interview(defaults: Answers, preset: Preset): Promise<Answers> {
  const { serves } = traitsOf(preset)
  const accepted = await confirm({ message: serves ? 'Use these commands and this port?' : 'Use these commands?' })
  const commands = accepted ? defaults.commands : await askCommands(defaults)
  const port = accepted || !serves ? defaults.port : await askPort(defaults)
  const roles = optionalRoles(preset).length ? await askRoles(defaults, preset) : defaults.roles
  const language = await input({ message: 'Language in which the crew speaks to you', default: defaults.language })
  return { ...defaults, commands, port, roles, language }
}

function askRoles(defaults: Answers, preset: Preset): Promise<string[]> {
  return checkbox({
    message: 'Optional roles (each starts only when a task needs it)',
    choices: optionalRoles(preset).map((name) => ({
      value: name,
      name: `${name}: ${preset.roles[name]?.description}`,
      short: name,
      checked: defaults.roles.includes(name),
    })),
  })
}

async function askCommands(defaults: Answers): Promise<Answers['commands']> {
  const commands = { ...defaults.commands }
  for (const name of Object.keys(commands) as CommandName[]) {
    commands[name] = await edit(`${name} command`, commands[name])
  }
  return commands
}

async function askPort(defaults: Answers): Promise<number | null> {
  const port = await edit('dev server port', defaults.port, (typed) => {
    const issue = typed.trim() ? portSchema.safeParse(typed).error?.issues[0] : undefined
    return issue ? `The port ${issue.message}` : true
  })
  return port ? portSchema.parse(port) : null
}

/** The value is put into the line itself, because a mere default could not be cleared. */
async function edit(
  what: string,
  value: string | number | null,
  validate?: (typed: string) => string | true,
): Promise<string | null> {
  const message = `${what} (empty for none)`
  return (await input({ message, default: String(value ?? ''), prefill: 'editable', validate })).trim() || null
}

export function offerGstack(): Promise<boolean> {
  const message = `QA works on its own, and can also use ${GSTACK_QA} from gstack, a third-party pack of skills that needs Bun.
  Its install command is: ${GSTACK_INSTALL}
  Run it once you have confirmed the plan?`
  return confirm({ message, default: false })
}

export function confirmPlan(): Promise<boolean> {
  return confirm({ message: 'Write these files?' })
}
