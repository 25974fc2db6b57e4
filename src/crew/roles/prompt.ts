// What is added to a role's system prompt. The parts that all roles share come first, and what changes comes last.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { PROJECT_FILE, PROTOCOL_FILE, rolePromptFile } from '../../config/paths.ts'
import type { Setup } from '../../engine/setup.ts'
import { BadInput } from '../../errors.ts'
import { readText } from '../../system/text.ts'
import { recall } from '../memory.ts'

/** The rendered files, which the user may have edited. */
export function readInstructions(root: string, role: string): string[] {
  return [PROTOCOL_FILE, PROJECT_FILE, rolePromptFile(role)].map((file) => {
    if (!existsSync(join(root, file))) throw new BadInput(`${file} is missing.`, 'Run `agentcrew sync`.')
    return readText(join(root, file)).trim()
  })
}

export function composePrompt(root: string, setup: Setup, role: string): string {
  const memories = [...new Set([setup.lead, role])].map((author) => recall(root, author))
  const parts = [...readInstructions(root, role), `Your name in the crew is \`${role}\`.`, ...memories]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}
