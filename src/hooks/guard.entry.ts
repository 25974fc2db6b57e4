// PreToolUse: refuses what a role must not do.

import { answerHook, type HookInput, readHookInput } from '../agents/hook-io.ts'
import { toolUseOf } from '../agents/tool-use.ts'
import { Crew } from '../crew/crew.ts'
import { guardWrites } from '../crew/guard/writes.ts'
import { explain } from '../errors.ts'
import { ownIdentity } from '../system/identity.ts'

async function objection(input: HookInput): Promise<string | undefined> {
  const { root, ...who } = ownIdentity()
  const use = toolUseOf(input)
  if (use.kind === 'edit') return guardWrites(await Crew.join(root), who, use.paths, 'edit')
  const { effectsOf } = await import('../crew/guard/shell.ts')
  const { git, writes } = effectsOf(use.command, input.cwd)
  if (git.length) {
    return `Roles do not run \`git ${git[0]}\`: the branch, the index and the stash are the user's. Edit, move or remove the files, and call \`report\`. The crew commits a task once it has passed, and the lead's \`push\` tool pushes.`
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
