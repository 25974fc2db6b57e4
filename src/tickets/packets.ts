// The context packets that a landing commits. Numbering continues from the parent commit, so lanes never collide.

import { posix } from 'node:path'
import { standardFile } from '../config/paths.ts'
import type { Task } from '../engine/state/state.ts'
import { writeBlob } from '../git/blobs.ts'
import { gitRecords } from '../git/git.ts'
import { type Versions, versionsIn } from '../git/trees.ts'
import type { Crew } from '../runtime/crew.ts'
import { type FileUse, formatPacket, handOffsOf, numberPackets } from './documents/packets.ts'
import { requireFolder } from './ledger.ts'

export interface Packets {
  versions: Versions
  /** The id of the packet with the last review. */
  review?: string
}

export async function packetsFor(crew: Crew, folder: string, parent: string | null, task: Task): Promise<Packets> {
  const { root, setup } = crew
  await requireFolder(root, parent, folder, 'context packets')
  const givenTo = (role: string): FileUse[] =>
    Object.entries(setup.standards).flatMap(([name, roles]) =>
      roles.includes(role) ? { path: standardFile(name), purpose: `the ${name} standards` } : [],
    )
  const events = crew.journal.eventsOf(task)
  const handOffs = handOffsOf(task, events, {
    lead: setup.lead,
    documents: await documentsOf(root, parent, task),
    givenTo,
  })
  const listed = parent ? await gitRecords(root, ['ls-tree', '-z', '--name-only', parent, '--', `${folder}/`]) : []
  // Include the task's changes, which may hold a packet that someone edited on the request's branch.
  const taken = [...listed, ...Object.keys(task.changes)].map((path) => posix.basename(path))
  const packets = numberPackets(handOffs, taken)
  const lanes = new Set(events.flatMap((event) => ('path' in event && event.path) || []))
  const versions: Versions = new Map()
  for (const packet of packets) {
    const text = formatPacket(packet, [...lanes, root])
    versions.set(`${folder}/${packet.id}.yaml`, await writeBlob(root, Buffer.from(text)))
  }
  return { versions, review: packets.findLast(({ review }) => review)?.id }
}

/** The task's own file, and the committed Markdown files that its body names. */
async function documentsOf(root: string, parent: string | null, { document, body }: Task): Promise<FileUse[]> {
  const named = [...body.matchAll(/`(\w[^`\n]*\.md)`(?:: (the \w+)$)?/gm)].filter(
    ([, path = '']) => path !== document && posix.normalize(path) === path,
  )
  const purposes = new Map(named.map(([, path = '', purpose = 'named in the task']) => [path, purpose]))
  const committed = await versionsIn(root, parent, [...purposes.keys()])
  const others = [...purposes].flatMap(([path, purpose]) => (committed.get(path) ? { path, purpose } : []))
  return [...(document ? [{ path: document, purpose: 'the task' }] : []), ...others]
}
