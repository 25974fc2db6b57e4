import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { openCrewForReading } from '../../app/open-crew.ts'
import { describeProblem } from '../../config/problems.ts'
import { BadInput, tryOr } from '../../system/errors.ts'
import { writeFile } from '../../system/files.ts'
import { readSelection, selectTickets } from '../../tickets/documents/selection.ts'
import { requireValidTree } from '../../tickets/documents/tickets.ts'
import { describeGraph, graphView, withStopped, withUnmetNeeds } from '../../tickets/graph/graph.ts'
import { readTicketOverview } from '../../tickets/overview.ts'
import { show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args, flags }: Invocation<{ html?: string }>): Promise<void> {
  const page = flags.html === undefined ? undefined : pagePath(cwd, flags.html)
  const crew = await openCrewForReading(cwd)
  const selection = readSelection(crew.root, cwd, crew.setup, args)
  const { tree, states } = await readTicketOverview(crew, crew.root, selection.paths)
  for (const remark of tree.remarks) warn(describeProblem(remark))
  requireValidTree(tree)
  const chosen = selectTickets(tree, selection)
  const tickets = withUnmetNeeds(chosen, tree.tickets, states)
  const shown = withStopped(states, { state: crew.state, setup: crew.setup })
  if (page) writeFile(page, (await import('../../tickets/graph/picture.ts')).renderGraphPage(tickets, shown))
  const wrote = page ? `\nWrote ${flags.html}.` : ''
  const describe = (): string => describeGraph(graphView(tickets, shown), tickets.length - chosen.length) + wrote
  show(flags, graphView(tickets, states), describe)
}

/** Validates the `--html` path, so that a slip such as `graph --html docs/PRD.md` does not overwrite a document. */
function pagePath(cwd: string, typed: string): string {
  const path = resolve(cwd, typed)
  const stats = tryOr(['ENOTDIR', 'ENAMETOOLONG'], null, () => statSync(path, { throwIfNoEntry: false }))
  const isFree = stats === undefined && !typed.endsWith('/')
  if (isFree || (stats?.isFile() && (stats.size === 0 || /\.html?$/i.test(path)))) return path
  const reason = stats?.isFile() ? 'that would replace a file which is no page' : 'that is not the path of a file'
  throw new BadInput(`The page cannot go to "${typed}": ${reason}.`, 'Give --html a name such as dag.html.')
}
