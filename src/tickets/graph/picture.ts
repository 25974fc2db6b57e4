import { readFileSync } from 'node:fs'
import Handlebars from 'handlebars'
import { transitiveReduction } from '../../engine/tasks/graph.ts'
import { packagePath } from '../../package.ts'
import { pluralize } from '../../system/format.ts'
import type { Ticket } from '../documents/tickets.ts'
import { countByState, type GraphView, graphView, STATE_SYMBOLS, type TicketStates } from './graph.ts'
import { CARD, layOut } from './layout.ts'

/** How far the drawing may shrink to fit the window before it scrolls. */
const SMALLEST_SCALE = 0.75

/** Renders a self-contained HTML page with no script. Deterministic: independent of time, machine and locale. */
export function renderGraphPage(tickets: Ticket[], states: TicketStates): string {
  const view = graphView(tickets, states)
  const critical = new Set(view.critical_path)
  // An id may hold a dot, or start with a digit, which a selector would have to escape.
  const anchors = new Map(view.tickets.map(({ id }) => [id, `t-${id.replaceAll('_', '__').replaceAll('.', '_d')}`]))
  const link = (id: string): object => ({ id, anchor: anchors.get(id) })
  const rows = view.tickets.map((ticket) => ({
    ...ticket,
    ...link(ticket.id),
    sign: STATE_SYMBOLS[ticket.state],
    isCritical: critical.has(ticket.id),
    needs: ticket.needs.map(link),
    // macOS may return a file name in a different Unicode normal form.
    document: ticket.document.normalize(),
  }))
  const page = Handlebars.compile(readFileSync(packagePath('templates', 'graph', 'page.html.hbs'), 'utf8'))
  return page({
    size: `${pluralize(rows.length, 'ticket')} in ${pluralize(view.waves.length, 'wave')}`,
    isBegun: rows.some(({ state }) => state === 'done'),
    lanes: view.lanes,
    path: view.critical_path.map(link),
    tally: countByState(view).map((each) => ({ ...each, sign: STATE_SYMBOLS[each.state] })),
    drawing: drawingOf(view, rows, anchors),
    rows,
  })
}

function drawingOf(view: GraphView, rows: { id: string }[], anchors: Map<string, string>): object | undefined {
  const layout = rows.length ? layOut(view.waves, transitiveReduction(view.tickets)) : undefined
  if (!layout) return undefined
  const { width, height, columns, cards, arrows } = layout
  const next = new Map(view.critical_path.map((id, index) => [id, view.critical_path[index + 1]]))
  return {
    width,
    height,
    least: Math.round(width * SMALLEST_SCALE),
    card: CARD,
    waves: columns.map((x, index) => ({ x, number: index + 1 })),
    cards: rows.map((row) => ({ ...row, ...cards.get(row.id) })),
    // Draw critical-path arrows last, so that they are on top.
    arrows: arrows
      .map(({ from, to, path }) => ({
        path,
        from: anchors.get(from),
        to: anchors.get(to),
        isCritical: next.get(from) === to,
      }))
      .sort((a, b) => Number(a.isCritical) - Number(b.isCritical)),
  }
}
