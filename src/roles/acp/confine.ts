// The sandbox around the whole process of an agent: its role's, plus what the agent needs for itself.
import { existsSync } from 'node:fs'
import { delimiter } from 'node:path'
import type { AgentNeeds } from '../../agents/acp/profile.ts'
import { isWithin } from '../../engine/state/paths.ts'
import { childrenOf, heldRun, requireTask } from '../../engine/state/select.ts'
import { inboxPath, storePath } from '../../inbox/paths.ts'
import type { Crew } from '../../runtime/crew.ts'
import { privateFolders } from '../../runtime/launch-record.ts'
import { conversationFolders } from '../../sandbox/credentials.ts'
import type { Env } from '../../sandbox/packages/folders.ts'
import type { Confinement } from '../../sandbox/policy.ts'
import { realPath } from '../../system/files.ts'
import type { RoleAndRun } from '../../system/identity.ts'
import { confinementOf } from '../sandbox/sandbox.ts'

export async function confineAgent(crew: Crew, who: RoleAndRun, env: Env, needs: AgentNeeds): Promise<Confinement> {
  const { variables: named, hosts, read = [], write = [] } = needs
  const { policy, env: kept } = await confinementOf(crew, who, { ...env, GIT_EDITOR: 'true' }, { named, hosts, write })
  const own = [...read, ...write].map(realPath)
  const isOwn = (path: string): boolean => own.some((one) => isWithin(realPath(path), one))
  const ofOthers = [...policy.hidden, ...conversationFolders(env)].filter((path) => !isOwn(path))
  return {
    env: { ...kept, ...needs.env, PATH: [kept.PATH, ...(needs.path ?? [])].join(delimiter) },
    policy: {
      ...policy,
      hidden: [...new Set([...ofOthers, ...privateFolders(crew.root), inboxPath(crew.root), storePath(crew.root)])],
      shown: [...own, ...filesOfTask(crew, who)].filter(existsSync),
    },
  }
}

/** What an assignment can refer to: the texts of tasks, and the reports and logs of its own task and its subtasks. */
function filesOfTask({ root, state }: Crew, who: RoleAndRun): string[] {
  const run = heldRun(state, who.role, who.run)
  if (!run) return []
  const task = requireTask(state, run.task)
  return ['tasks', ...[task, ...childrenOf(state, task)].map(({ id }) => id)].map((name) => inboxPath(root, name))
}
