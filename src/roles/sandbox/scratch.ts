// A role's scratch folder. A pane has its own for as long as the crew runs, and a headless run for as long as it lasts.

import { join } from 'node:path'
import { stateFolder } from '../../runtime/launch-record.ts'
import { crewId, type RoleAndRun } from '../../system/identity.ts'
import { persistentTempFolder, removeFolder } from '../../system/temp-folders.ts'

/** Short, since the path of a Unix socket has at most 104 bytes. */
function nameOf(root: string): string {
  return crewId(root).slice(0, 8)
}

export function scratchOf(root: string, { role, run }: RoleAndRun): string {
  return persistentTempFolder(nameOf(root), run ?? role)
}

/** For the state of an agent that is in the sandbox itself. It may hold a login, so it lies where no other role can read. */
export function agentHomeOf(root: string, runOrRole: string): string {
  return join(`${stateFolder(root)}-agents`, runOrRole)
}

/** Without `run`, removes the scratch folders of the whole crew. */
export function removeScratch(root: string, run = ''): void {
  removeFolder(persistentTempFolder(nameOf(root), run))
  removeFolder(agentHomeOf(root, run))
}
