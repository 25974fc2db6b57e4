// What `start` sends out, for the user to see before any of it runs.
import { wavesOf } from '../../engine/graph.ts'
import type { Mode } from '../../engine/setup.ts'
import { shortName } from '../../git/history.ts'
import type { BatchPlan } from '../batch.ts'
import { counted } from './graph.ts'
import { table } from './layout.ts'

export interface BatchView {
  branch: string
  mode: Mode
  lanes: number
  until: string | null
  tasks: { id: string; title: string; wave: number; needs: string[]; scope: string[]; check: string | null }[]
  delivered_before: string[]
}

export function batchViewOf({ batch: { lanes, order }, found, due }: BatchPlan): BatchView {
  const byId = new Map(due.map((ticket) => [ticket.id, ticket]))
  const tasks = wavesOf(due).flatMap((ids, index) =>
    ids
      .flatMap((id) => byId.get(id) ?? [])
      .map(({ id, title, needs, scope, check = null }) => ({ id, title, wave: index + 1, needs, scope, check })),
  )
  const before = found.tickets.flatMap(({ id }) => (byId.has(id) ? [] : id))
  return {
    branch: shortName(order.target),
    mode: order.mode,
    lanes,
    until: order.until,
    tasks,
    delivered_before: before,
  }
}

export function describeBatch({ branch, mode, lanes, until, tasks }: BatchView): string {
  if (!tasks.length) return `There is nothing to do: ${branch} has all of these.`
  const end = until
    ? `up to the step ${until}`
    : mode === 'supervised'
      ? 'asking you before each landing'
      : 'landing each without asking'
  const rows = tasks.flatMap(({ id, title, wave, scope, check }) => [
    [`wave ${wave}`, id, title],
    ...(scope.length ? [['', '', `  scope: ${scope.join(', ')}`]] : []),
    ...(check ? [['', '', `  check: ${check}`]] : []),
  ])
  return `${counted(tasks.length, 'ticket')} for ${branch}, in ${counted(lanes, 'lane')}, ${end}:\n${table(rows, '  ')}`
}
