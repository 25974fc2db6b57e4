// PreToolUse: refuses what a role must not do.
import { resolve } from 'node:path'
import { answerHook, type HookInput, readHookInput } from '../agents/claude/hook-io.ts'
import { Crew } from '../crew/crew.ts'
import { guardWrites } from '../crew/guard/writes.ts'
import { explain } from '../errors.ts'
import { ownIdentity } from '../system/identity.ts'

async function objection({ tool_name: tool, tool_input: input = {}, cwd }: HookInput): Promise<string | undefined> {
  const { root, ...who } = ownIdentity()
  if (tool !== 'Bash') {
    return guardWrites(
      await Crew.join(root),
      who,
      [resolve(cwd, String(input.file_path ?? input.notebook_path))],
      'edit',
    )
  }
  const { effectsOf } = await import('../crew/guard/shell.ts')
  const { git, writes } = effectsOf(String(input.command), cwd)
  if (git.length) {
    return `Roles do not run \`git ${git[0]}\`: the branch, the index and the stash are the user's. Change files with Edit, mv or rm, and call \`report\`. The crew commits a task once it has passed, and the lead's \`push\` tool pushes.`
  }
  return writes.length ? guardWrites(await Crew.join(root), who, writes, 'shell') : undefined
}

try {
  const input = await readHookInput()
  const reason = await objection(input)
  if (reason) answerHook(input, { permissionDecision: 'deny', permissionDecisionReason: reason })
} catch (error) {
  // With any other exit code, Claude Code would let the write through.
  console.error(`The crew's guard could not check this, so it is refused. ${explain(error)}`)
  process.exitCode = 2
}
