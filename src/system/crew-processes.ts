import { setTimeout as delay } from 'node:timers/promises'
import { CREW_VARIABLE, crewId, OWNER_VARIABLE, ROLE_VARIABLE } from './identity.ts'
import { identifyProcess, isAlive, type ListedProcess, listProcesses, sendSignal } from './process.ts'
import type { ProcessId } from './process-id.ts'

/** Selects the processes of the crew at `root`: all of them, or only those of one role or one owner. */
export interface ProcessFilter {
  root: string
  role?: string
  owner?: number
}

const GRACE_MS = 3000
const POLL_MS = 20
/** A process may fork while it is being killed. */
const ROUNDS = 3

/** Matches by environment, which finds orphans, and by parent, which finds those that cleared their environment. */
function findProcesses({ root, role, owner }: ProcessFilter): ProcessId[] {
  const crew = crewId(root)
  const all = listProcesses().filter(({ pid }) => pid !== process.pid)
  const isMarked = ({ has }: ListedProcess): boolean =>
    has(CREW_VARIABLE, crew) && (!role || has(ROLE_VARIABLE, role)) && (!owner || has(OWNER_VARIABLE, String(owner)))
  const pids = new Set(all.filter(isMarked).map(({ pid }) => pid))
  // A Set also iterates over what is added meanwhile.
  for (const pid of pids) for (const child of all) if (child.parent === pid) pids.add(child.pid)
  return [...pids].flatMap((pid) => identifyProcess(pid) ?? [])
}

/** Whether this process or one of its ancestors belongs to the crew, even if it has cleared its environment. */
export function descendsFromCrew(root: string): boolean {
  const all = new Map(listProcesses().map((listed) => [listed.pid, listed]))
  for (let at = all.get(process.pid); at && at.parent !== at.pid; at = all.get(at.parent)) {
    if (at.has(CREW_VARIABLE, crewId(root))) return true
  }
  return false
}

export async function killProcesses(filter: ProcessFilter): Promise<void> {
  for (let round = 0; round < ROUNDS; round++) {
    const processes = findProcesses(filter)
    if (!processes.length) return
    for (const signal of ['SIGTERM', 'SIGKILL']) {
      for (const { pid } of processes.filter(isAlive)) sendSignal(pid, signal)
      for (const end = Date.now() + GRACE_MS; processes.some(isAlive) && Date.now() < end; ) await delay(POLL_MS)
    }
  }
}
