// Makes Asana's subtasks match an outline.
import { idKey } from '../../engine/state/select.ts'
import { type AsanaTask, addSubtask, changeTask, deleteTask, fetchSubtasks } from '../../forges/asana/tasks.ts'
import { ticketKeyIn } from '../../forges/issues.ts'
import type { Log } from '../../forges/retry.ts'
import { unlessStatus } from '../../git/service-failure.ts'
import { type ItemMatcher, Mirror } from '../mirror.ts'
import type { Entry, Outline } from './outline.ts'

export interface MirrorCounts {
  created: number
  updated: number
  unchanged: number
}

const SUBTASK_MATCHER: ItemMatcher<AsanaTask> = {
  sortedUnique: (tasks) =>
    [...new Map(tasks.map((task) => [task.gid, task])).values()].sort(
      (a, b) => a.created_at.localeCompare(b.created_at) || a.gid.localeCompare(b.gid),
    ),
  findByKey: (tasks, key) => tasks.find(({ name }) => ticketKeyIn(name) === idKey(key)),
}

export async function mirrorOutline(gid: string, { modules, tickets }: Outline, log: Log): Promise<MirrorCounts> {
  const counts = { created: 0, updated: 0, unchanged: 0 }
  const createdIds = new Set<string>()
  const mirror = new Mirror(SUBTASK_MATCHER, log)
  const subtaskOf = ({ key }: Entry): AsanaTask => mirror.find(key) as AsanaTask

  /** Adds under `parent` the entries that have no subtask. */
  async function add(parent: string, entries: Entry[]): Promise<void> {
    const list = (): Promise<AsanaTask[]> => fetchSubtasks(parent)
    const added = new Map<Entry, AsanaTask>()
    for (const entry of entries.filter(({ key }) => !mirror.find(key))) {
      const data = { name: nameOf(entry), notes: entry.notes, completed: entry.isDone }
      added.set(entry, await mirror.create(entry.key, () => addSubtask(parent, data), list))
    }
    // Another clone may have just created the same subtask. The clone that created the later one deletes it.
    if (added.size) await mirror.sendAndCache(list)
    for (const [entry, task] of added) {
      if (subtaskOf(entry).gid === task.gid) createdIds.add(task.gid)
      else await mirror.sendIdempotent(() => deleteTask(task.gid).catch(unlessStatus(404)))
    }
  }

  async function update(entry: Entry, task: AsanaTask, completed: boolean): Promise<void> {
    const isStale = task.name !== nameOf(entry) || task.completed !== completed
    if (isStale) await mirror.sendAndCache(() => changeTask(task.gid, { name: nameOf(entry), completed }))
    counts[createdIds.has(task.gid) ? 'created' : isStale ? 'updated' : 'unchanged']++
  }

  await mirror.sendAndCache(() => fetchSubtasks(gid))
  await add(gid, modules)
  const parents = new Map(modules.map((module) => [module, subtaskOf(module)]))
  // A ticket that has moved to another module keeps its existing subtask.
  // A 404 means that another clone has just deleted its duplicate.
  for (const task of mirror.known.filter(({ name, gid }) => ticketKeyIn(name)?.endsWith('/') && !createdIds.has(gid)))
    await mirror.sendAndCache(() => fetchSubtasks(task.gid).catch(unlessStatus(404)))
  for (const module of [undefined, ...modules]) {
    const parent = module && parents.get(module)
    const entries = module?.tickets ?? tickets
    // A subtask that a person has completed stays completed, but its ticket does not count as delivered.
    const isDone = (entry: Entry): boolean => entry.isDone || subtaskOf(entry).completed
    await add(parent?.gid ?? gid, entries)
    for (const entry of entries) await update(entry, subtaskOf(entry), isDone(entry))
    if (module && parent) await update(module, parent, entries.every(isDone))
  }
  return counts
}

function nameOf({ key, title }: Entry): string {
  return `[${key}] ${title}`.trim()
}
