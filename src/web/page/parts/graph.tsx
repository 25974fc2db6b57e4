// Tasks and what each needs, in a box that scrolls and zooms.
import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { TaskSummary } from '../../../api/types.ts'
import { wavesOf } from '../../../engine/tasks/graph.ts'
import { CARD, type Layout, layOut } from '../../../tickets/graph/layout.ts'
import { activeFirst } from '../columns.ts'
import { type Position, useHistoryState, useScrollRestoration } from '../place.ts'
import { hrefOf } from '../route.ts'
import { hasEnded, stateOfTask, toneOf } from '../states.ts'
import { Empty, Status } from './common.tsx'
import { Scroller } from './output.tsx'

const ZOOM = { least: 0.05, most: 1.5, step: 1.5 }

interface GraphProps {
  /** The name under which its scroll position and zoom are kept. */
  name: string
  tasks: TaskSummary[]
}

export function Graph({ name, tasks }: GraphProps): VNode {
  const ids = new Set(tasks.map(({ id }) => id))
  const nodes = tasks.map(({ id, needs }) => ({ id, needs: needs.filter((need) => ids.has(need)) }))
  const layout = useMemo(() => layOut(wavesOf(nodes), nodes), [JSON.stringify(nodes)])
  if (!layout) return <Empty text="This graph is too large to draw. Filter it to see a part." />
  return <Viewport name={name} tasks={tasks} layout={layout} />
}

function Viewport({ name, tasks, layout }: GraphProps & { layout: Layout }): VNode {
  const { width, height, cards } = layout
  const canvas = useRef<HTMLDivElement>(null)
  const box = (): HTMLElement => canvas.current?.parentElement as HTMLElement
  const [zoom, setZoom] = useHistoryState(`${name} zoom`, 1)
  /** The point of the drawing that stays in the middle when the zoom changes. */
  const middle = useRef<{ x: number; y: number }>(undefined)
  const centredOn = (x: number, y: number): Position => ({
    left: x * zoom - box().clientWidth / 2,
    top: y * zoom - box().clientHeight / 2,
  })
  useScrollRestoration(name, box, () => {
    const first = activeFirst(tasks.filter((task) => !hasEnded(task)))[0] ?? tasks[0]
    const { x = 0, y = 0 } = cards.get(first?.id ?? '') ?? {}
    return centredOn(x + CARD.width / 2, y + CARD.height / 2)
  })
  useLayoutEffect(() => {
    if (middle.current) box().scrollTo(centredOn(middle.current.x, middle.current.y))
  }, [zoom])
  const zoomTo = (wanted: number): void => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = box()
    middle.current = { x: (scrollLeft + clientWidth / 2) / zoom, y: (scrollTop + clientHeight / 2) / zoom }
    setZoom(Math.min(ZOOM.most, Math.max(ZOOM.least, wanted)))
  }
  const fit = (): void => zoomTo(Math.min(1, box().clientWidth / width, box().clientHeight / height))
  return (
    <div class="viewport">
      <Scroller class="graph" label="The tasks and what each needs">
        <div ref={canvas} style={{ width: `${Math.floor(width * zoom)}px`, height: `${Math.floor(height * zoom)}px` }}>
          <Drawing tasks={tasks} layout={layout} zoom={zoom} />
        </div>
      </Scroller>
      <div class="buttons">
        <button type="button" aria-label="Zoom out" onClick={() => zoomTo(zoom / ZOOM.step)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomTo(zoom * ZOOM.step)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
    </div>
  )
}

function Drawing({ tasks, layout, zoom }: { tasks: TaskSummary[]; layout: Layout; zoom: number }): VNode {
  const { width, height, columns, cards, arrows } = layout
  const byId = new Map(tasks.map((task) => [task.id, task]))
  const [hovered, setHovered] = useState<string>()
  return (
    <div class="drawing" style={{ width: `${width}px`, scale: String(zoom) }}>
      <svg width={width} height={height} aria-hidden="true">
        <marker
          id="head"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="7"
          markerHeight="7"
          markerUnits="userSpaceOnUse"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {arrows.map(({ from, to, path }) => (
          <path
            key={`${from} ${to}`}
            class="arrow"
            d={path}
            marker-end="url(#head)"
            data-met={byId.get(from)?.state === 'done'}
            data-pointed={hovered === from || hovered === to}
          />
        ))}
      </svg>
      {columns.map((left, index) => (
        <p class="label" style={{ left: `${left}px` }}>
          Wave {index + 1}
        </p>
      ))}
      {[...cards].map(([id, { x, y }]) => {
        const task = byId.get(id) as TaskSummary
        const { title, step, needs } = task
        const state = stateOfTask(task)
        return (
          <a
            key={id}
            class="card"
            data-tone={toneOf(state)}
            href={hrefOf('tasks', id)}
            title={needs.length ? `${title}. Needs ${needs.join(', ')}.` : title}
            style={{ left: `${x}px`, top: `${y}px`, width: `${CARD.width}px`, height: `${CARD.height}px` }}
            onPointerEnter={() => setHovered(id)}
            onPointerLeave={() => setHovered(undefined)}
            onFocus={() => setHovered(id)}
          >
            <span class="title">{title}</span>
            <span class="foot">
              <span class="id clipped">{id}</span>
              {state === 'running' && step ? <span class="status">{step}</span> : <Status state={state} />}
            </span>
          </a>
        )
      })}
    </div>
  )
}
