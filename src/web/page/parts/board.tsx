import type { VNode } from 'preact'
import type { TaskSummary } from '../../../api/types.ts'
import { boardsOf, type Column, type FlowBoard } from '../columns.ts'
import { cost } from '../format.ts'
import { usePage } from '../hooks.ts'
import { useHistoryState } from '../place.ts'
import { hrefOf } from '../route.ts'
import { assigneeOf, stateOfTask, toneOf } from '../states.ts'
import { Elapsed, Empty, More, Status } from './common.tsx'
import { TextWithCode } from './markdown.tsx'

export const NO_TASKS =
  'No tasks yet. Add one with `agentcrew task add`, or run `agentcrew start` for those in documents.'
const MORE_AT_ONCE = 50

interface BoardProps {
  /** How many waiting or finished tasks are shown initially. A step's column shows twice as many. */
  depth: number
  /** Hides flows that have no open task, unless no flow has one. */
  isBrief?: boolean
  filter?: (task: TaskSummary) => boolean
}

export function Board({ depth, isBrief, filter = () => true }: BoardProps): VNode {
  const { tasks, flows, roles } = usePage().snapshot
  const isActive = ({ columns }: FlowBoard): boolean => columns.some((one) => one.kind !== 'ended' && one.tasks.length)
  const all = boardsOf({ tasks: tasks.filter(filter), flows, roles })
  const boards = all.filter((board, index) => !isBrief || index === 0 || isActive(board))
  if (!boards.length) return <Empty text={tasks.length ? 'No task matches.' : NO_TASKS} />
  return (
    <>
      {boards.map(({ flow, columns }) => (
        <div key={flow} class="flow">
          {all.length > 1 && (
            <p class="muted">
              Flow <strong>{flow}</strong>
            </p>
          )}
          <div class="board">
            {columns.map((column) => (
              <BoardColumn
                key={`${column.kind} ${column.name}`}
                flow={flow}
                column={column}
                depth={column.kind === 'step' ? 2 * depth : depth}
              />
            ))}
          </div>
        </div>
      ))}
    </>
  )
}

function BoardColumn({ flow, column, depth }: { flow: string; column: Column; depth: number }): VNode {
  const { name, kind, tasks } = column
  const [shown, setShown] = useHistoryState(`${flow} ${kind} ${name}`, depth)
  return (
    <div class="column" data-kind={kind} data-empty={!tasks.length}>
      <p class="label">
        {name} {tasks.length > 0 && <span class="count">{tasks.length}</span>}
      </p>
      <ul aria-label={name}>
        {tasks.slice(0, shown).map((task) => (
          <li key={task.id}>
            <Card task={task} />
          </li>
        ))}
      </ul>
      <More count={tasks.length - shown} onClick={() => setShown(shown + MORE_AT_ONCE)} />
    </div>
  )
}

function Card({ task }: { task: TaskSummary }): VNode {
  return (
    <a class="card" data-tone={toneOf(stateOfTask(task))} href={hrefOf('tasks', task.id)}>
      <span class="title">{task.title}</span>
      <span class="foot">
        <span class="id">{task.id}</span>
        <Progress task={task} />
        {task.waits_for && (
          <span class="clipped" title={`Waits for ${task.waits_for}`}>
            {task.state === 'waiting' ? 'for' : 'waits for'} <TextWithCode text={task.waits_for} />
          </span>
        )}
      </span>
    </a>
  )
}

function Progress({ task }: { task: TaskSummary }): VNode | null {
  const { runs, attempt, since } = task
  const state = stateOfTask(task)
  const holder = runs.find((run) => run.state === 'open')
  if (state === 'waiting' || (state === 'running' && task.waits_for)) return null
  if (state === 'done' && task.cost.tokens) return <span class="status">{cost(task.cost)}</span>
  if (state !== 'running') return <Status state={state} />
  if (!holder) return <Status state="queued" />
  return (
    <span class="status" title={`With ${assigneeOf(holder)}`}>
      {attempt && attempt > 1 ? `try ${attempt} · ` : ''}
      <Elapsed since={since} />
    </span>
  )
}
