// Runs Claude Code's commands in the crew's sandbox by giving it a replacement shell, which all its tools use. Its
// built-in sandbox is fixed at startup, cannot follow a run between lanes, and mounts placeholders in the checkout.

import { join } from 'node:path'
import { packagePath } from '../../package.ts'
import type { RoleSandbox } from '../agent-start.ts'

/** The tools that run a command. */
export const SHELL_TOOLS = ['Bash', 'Monitor']
/** Names the file from which the replacement shell loads the sandbox. */
export const SANDBOX_VARIABLE = 'AGENTCREW_SANDBOX'
export const SHELL = packagePath('templates', 'runtime', 'sandbox', 'bash')
/** A command that ends with this marker and a valid token runs outside the sandbox, once. */
export const UNSANDBOXED_MARKER = 'outside-the-sandbox:'

export function withoutUnsandboxedMarker(command: string): string {
  return command.split(`\n# ${UNSANDBOXED_MARKER}`)[0] as string
}

/** A tool's input as the model gave it. */
export function unmarkedInput(input: Record<string, unknown>): Record<string, unknown> {
  return typeof input.command === 'string' ? { ...input, command: withoutUnsandboxedMarker(input.command) } : input
}

/** Where Claude Code keeps the output of commands, which it reads outside the sandbox. */
export function outputFolderIn(scratch: string): string {
  return join(scratch, `claude-${process.getuid?.()}`)
}

export function shellVariables({ mode, scratch }: RoleSandbox, folder: string): Record<string, string> {
  if (mode !== 'on') return {}
  // After each command, the shell writes its current folder to a file in the temporary one.
  return { CLAUDE_CODE_SHELL: SHELL, CLAUDE_CODE_TMPDIR: scratch, [SANDBOX_VARIABLE]: join(folder, 'sandbox.sh') }
}
