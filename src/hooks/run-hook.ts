import { type HookInput, readHookInput } from '../agents/hook-io.ts'
import { FEATURES } from '../app/features.ts'
import { logFailure } from '../runtime/background.ts'
import { Crew } from '../runtime/crew.ts'
import { formatError } from '../system/errors.ts'
import { ownIdentity, type RoleIdentity } from '../system/identity.ts'

/** Claude Code shows a failure to the user, and goes on. */
export async function runHook(
  handle: (crew: Crew, who: RoleIdentity, input: HookInput) => Promise<void>,
): Promise<void> {
  const who = ownIdentity()
  try {
    await handle(await Crew.join(who.root, FEATURES), who, readHookInput())
  } catch (error) {
    logFailure(who.root, error)
    console.error(formatError(error))
    process.exitCode = 1
  }
}
