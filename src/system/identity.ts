// A process's identity. Every process of a crew has it in its environment, and passes it to its children.
import { digest } from './digest.ts'

export const CREW_VARIABLE = 'AGENTCREW_ID'
export const ROLE_VARIABLE = 'AGENTCREW_ROLE'
/** The process id of the pane or the worker to which a process belongs. */
export const OWNER_VARIABLE = 'AGENTCREW_OWNER'

/** The tmux session of a role's pane. */
export const SESSION_VARIABLE = 'AGENTCREW_SESSION'

/** The run of a headless process. A pane has none. */
export const RUN_VARIABLE = 'AGENTCREW_RUN'

/** The file with the role's prompt, for an agent that gets its prompt from a hook. */
export const PROMPT_VARIABLE = 'AGENTCREW_PROMPT'

/** A JSON list of the folders outside its lane in which a sandboxed role may write. */
export const WRITABLE_VARIABLE = 'AGENTCREW_WRITABLE'

export interface RoleIdentity {
  root: string
  role: string
  owner: number
  run?: string
}

/** A role, and for a headless process its run. */
export type RoleAndRun = Pick<RoleIdentity, 'role' | 'run'>

/** A unique id for the crew of one checkout. */
export function crewId(root: string): string {
  return digest(root)
}

export function identityEnv(root: string, role: string, owner?: number): Record<string, string> {
  const env = { AGENTCREW_ROOT: root, [CREW_VARIABLE]: crewId(root), [ROLE_VARIABLE]: role }
  return owner === undefined ? env : { ...env, [OWNER_VARIABLE]: String(owner) }
}

/** The role of this process in the crew at `root`, or undefined for the user. */
export function currentRole(root: string): string | undefined {
  return process.env.AGENTCREW_ROOT === root ? process.env[ROLE_VARIABLE] : undefined
}

/** Reads the identity from the environment. Throws unless a crew started this process. */
export function ownIdentity(): RoleIdentity {
  const { AGENTCREW_ROOT: root, [ROLE_VARIABLE]: role, [OWNER_VARIABLE]: owner } = process.env
  if (!root || !role) throw new Error('Only a crew starts this program.')
  return { root, role, owner: Number(owner), run: process.env[RUN_VARIABLE] }
}
