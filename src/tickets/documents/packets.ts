// Context packets: a record of each hand-off between roles during a task, derived from its events.
import { stringify } from 'yaml'
import { pathsWhere } from '../../engine/state/changes.ts'
import type { Event } from '../../engine/state/events.ts'
import type { Change, Changes, Task } from '../../engine/state/state.ts'
import { USER } from '../../system/senders.ts'
import { listItemsOf, partsOf } from './report-parts.ts'

export interface FileUse {
  path: string
  purpose: string
}

export interface HandOff {
  from: string
  to: string
  time: string
  task: string
  run: string | null
  inputs: FileUse[]
  outputs: FileUse[]
  decisions: string[]
  notes: string
  review: { decision: string; blocking_issues: string[]; suggestions: string[] } | null
}

export interface Packet extends HandOff {
  id: string
}

export interface PacketContext {
  /** The recipient of the last hand-off. */
  lead: string
  /** The documents that every role receives. `givenTo` returns the additional ones for `role`. */
  documents: FileUse[]
  givenTo: (role: string) => FileUse[]
}

const DECISIONS = { pass: 'approved', fail: 'changes_requested', blocked: 'blocked', unverified: 'unverified' }

/** `events` are the task's own. Hand-offs that an earlier landing of the task recorded are omitted. */
export function handOffsOf(task: Task, events: Event[], { lead, documents, givenTo }: PacketContext): HandOff[] {
  let handOffs: HandOff[] = []
  let changes: Changes = {}
  const purposes = new Map<string, string>()
  const use = (path: string, change?: Change): FileUse => ({ path, purpose: purposes.get(path) ?? describe(change) })
  const add = (at: string, from: string, rest: Partial<HandOff>): void => {
    const empty = { run: null, inputs: [], outputs: [], decisions: [], notes: '', review: null }
    handOffs.push({ from, to: '', time: at, task: task.id, ...empty, ...rest })
  }
  let before = changes
  for (const event of events) {
    if (event.type === 'land.complete' || (event.type === 'task.redefined' && event.anew))
      [handOffs, changes] = [[], {}]
    if (event.type === 'task.added' || (event.type === 'task.redefined' && event.anew)) {
      add(event.at, event.type === 'task.added' ? event.by : USER, { inputs: documents, notes: task.title })
    } else if (event.type === 'task.steered' && event.guidance) add(event.at, USER, { notes: event.guidance })
    else if (event.type === 'run.started' && event.role) for (const each of handOffs) each.to ||= event.role
    else if (event.type === 'run.dispatched') before = changes
    else if (event.type === 'run.complete') {
      const step = task.pinned?.steps.find(({ name }) => name === event.step)
      const { at, by, run, verdict, body } = event
      if (step?.action) {
        // Omit a command's output, which stays in the inbox: it is long, and may be unsafe to commit.
        if (verdict === 'fail') add(at, by, { run, notes: body.split('\n\n')[0] ?? '' })
        continue
      }
      const { files, decisions, blocking, suggestions, notes } = partsOf(body)
      const found = [...documents, ...givenTo(by), ...Object.entries(before).map(([path, change]) => use(path, change))]
      const written = pathsWhere(changes, ({ after }, path) => !step?.judge && before[path]?.after !== after)
      const unused = files.filter((line) => !notePurpose(line, written, purposes))
      const rest = step?.judge ? unused : [...unused, ...blocking, ...suggestions]
      const issues = verdict === 'pass' || blocking.length ? blocking : listItemsOf(notes)
      add(at, by, {
        run,
        to: verdict === 'blocked' ? USER : '',
        inputs: [...new Map(found.map((each) => [each.path, each])).values()],
        outputs: written.map((path) => use(path, changes[path])),
        decisions,
        notes: [notes, rest.map((line) => `- ${line}`).join('\n')].filter(Boolean).join('\n\n'),
        review: step?.judge ? { decision: DECISIONS[verdict], blocking_issues: issues, suggestions } : null,
      })
    }
    if ('changes' in event) changes = event.changes
  }
  return handOffs.map((each) => ({ ...each, to: each.to || lead }))
}

/** Records the purpose from a line such as "`src/cart.js`: totals a cart". Returns whether it names one of `paths`. */
function notePurpose(line: string, paths: string[], purposes: Map<string, string>): boolean {
  const [, quoted, plain, purpose] = /^\**(?:`([^`]+)`|([^\s:*]+))\**\s*[:–—-]\s*(\S.*)/s.exec(line) ?? []
  const path = paths.find((each) => each === (quoted ?? plain))
  if (path && purpose) purposes.set(path, purpose)
  return path !== undefined
}

function describe(change: Change | undefined): string {
  if (!change?.after) return 'deleted'
  return change.before ? 'changed' : 'created'
}

/** Numbers the packets of each day, continuing from the highest number in the file names `taken`. */
export function numberPackets(handOffs: HandOff[], taken: string[]): Packet[] {
  const last = new Map<string, number>()
  for (const name of taken) {
    const [, day, number] = /^pkt-(\d{8})-(\d+)\./i.exec(name) ?? []
    if (day) last.set(day, Math.max(last.get(day) ?? 0, Number(number)))
  }
  return handOffs.map((handOff) => {
    const day = handOff.time.slice(0, 10).replaceAll('-', '')
    last.set(day, (last.get(day) ?? 0) + 1)
    return { id: `pkt-${day}-${String(last.get(day)).padStart(3, '0')}`, ...handOff }
  })
}

/** Strips the machine-specific `folders` from all paths. */
export function formatPacket(packet: Packet, folders: string[]): string {
  const portable = (_key: unknown, value: unknown): unknown =>
    typeof value === 'string'
      ? folders.reduce((text, folder) => text.replaceAll(`${folder}/`, '').replaceAll(folder, '.'), value)
      : value
  // Many tools read YAML 1.1, in which an unquoted `no` is a boolean.
  return stringify(packet, portable, { lineWidth: 0, aliasDuplicateObjects: false, compat: 'yaml-1.1' })
}
