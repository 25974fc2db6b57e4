// Answers an agent's permission requests as the guard answers Claude Code's hooks.
import { resolve } from 'node:path'
import type { ToolCallUpdate } from '@agentclientprotocol/sdk/unstable'
import { commandOf, pathsOf } from '../../agents/acp/updates.ts'
import { heldRun, requireRole } from '../../engine/state/select.ts'
import { toolsOnCard } from '../../engine/tasks/domain.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { RoleAndRun } from '../../system/identity.ts'
import { guardCommand } from '../guard/commands.ts'
import { guardWrites } from '../guard/writes.ts'

/** `writable` is as for `guardWrites`. What this lets through is still bound by the sandbox, and by the audit. */
export async function refusalOf(
  crew: Crew,
  who: RoleAndRun,
  call: ToolCallUpdate,
  cwd: string,
  writable: string[] | null,
): Promise<string | undefined> {
  const run = heldRun(crew.state, who.role, who.run)
  if (!run) return `${who.run} is over.`
  switch (call.kind) {
    case 'edit':
    case 'delete':
    case 'move': {
      const paths = pathsOf(call).map((path) => resolve(cwd, path))
      return guardWrites(crew, who, paths, writable)
    }
    case 'execute':
      return writable ? undefined : guardCommand(crew.root, commandOf(call) ?? '', cwd)
    case 'fetch':
      return whyNotFetch(call, [
        ...requireRole(crew.setup, who.role).allow,
        ...toolsOnCard(crew.state.tasks[run.task], who.role),
      ])
    case 'switch_mode':
      return 'A role keeps its mode.'
    default:
      return undefined
  }
}

/** The model's provider may do the fetching, where the sandbox does not see it. */
function whyNotFetch({ rawInput }: ToolCallUpdate, allowed: string[]): string | undefined {
  const url = String((rawInput as { url?: unknown } | undefined)?.url)
  const rules = ['WebFetch', ...(URL.canParse(url) ? [`WebFetch(domain:${new URL(url).hostname})`] : [])]
  return rules.some((rule) => allowed.includes(rule)) ? undefined : `The role's "allow" has no ${rules.at(-1)}.`
}
