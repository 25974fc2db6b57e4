// PermissionRequest: the dialog shows while this waits, and closes if this answers.
import { watchDialog } from '../agents/claude/dialog.ts'
import { SANDBOX_VARIABLE, SHELL_TOOLS, UNSANDBOXED_MARKER } from '../agents/claude/shell.ts'
import { usersRulesAskAbout } from '../agents/claude/user-settings.ts'
import { answerHook, type HookInput } from '../agents/hook-io.ts'
import { askPermission, refusalMessageOf } from '../roles/sandbox/permission.ts'
import { recordRunRefusals } from '../roles/sandbox/refusals.ts'
import type { Crew } from '../runtime/crew.ts'
import type { RoleIdentity } from '../system/identity.ts'
import { runHook } from './run-hook.ts'

/** Claude Code asks about some commands whatever a hook has allowed, such as `rm -rf *`. */
function staysInSandbox(root: string, { tool_name: tool = '', tool_input: { command } = {} }: HookInput): boolean {
  if (!process.env[SANDBOX_VARIABLE] || !SHELL_TOOLS.includes(tool) || typeof command !== 'string') return false
  return !command.includes(UNSANDBOXED_MARKER) && !usersRulesAskAbout(root, command)
}

/** Records the refusal. Claude Code denies the call, since the hook gives no answer. */
function recordDenied(crew: Crew, who: RoleIdentity, { tool_name: tool, tool_input: input = {} }: HookInput): void {
  recordRunRefusals(crew, who, [`${tool}: ${input.command ?? input.url ?? input.file_path ?? JSON.stringify(input)}`])
}

void runHook(async (crew, who, input) => {
  if (staysInSandbox(who.root, input)) return answerHook(input, { decision: { behavior: 'allow' } })
  if (who.run) return recordDenied(crew, who, input)
  const isClosed = watchDialog(input, performance.timeOrigin)
  const answer = await askPermission(crew, who, input.tool_name ?? 'a tool', input.tool_input ?? {}, isClosed)
  if (answer === undefined) return
  answerHook(input, {
    decision: answer === 'yes' ? { behavior: 'allow' } : { behavior: 'deny', message: refusalMessageOf(answer) },
  })
})
