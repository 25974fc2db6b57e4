import type { VNode } from 'preact'
import type { Snapshot, TaskSummary } from '../../../api/types.ts'
import { cost, today } from '../format.ts'
import { usePage } from '../hooks.ts'
import { NeedsYou } from '../parts/asks.tsx'
import { Board } from '../parts/board.tsx'
import { Figure, Problem, Section } from '../parts/common.tsx'
import { TaskComposer } from '../parts/composer.tsx'
import { Feed } from '../parts/feed.tsx'
import { LaneChart } from '../parts/lanes.tsx'
import { News } from '../parts/news.tsx'
import { RoleList } from '../parts/roles.tsx'
import { Thread } from '../parts/thread.tsx'
import { hrefOf } from '../route.ts'
import { hasEnded } from '../states.ts'

const NUMBERS = ['No', 'One', 'Two', 'Three', 'Four', 'Five', 'Six', 'Seven', 'Eight', 'Nine', 'Ten']
const HOUR_MS = 3_600_000

export function Overview(): VNode {
  const { snapshot } = usePage()
  const { asks, tasks, launched, roles, cost: spent } = snapshot
  const ofToday = spent.days[today()]
  return (
    <>
      <header class="heading">
        <div>
          <h1>
            {describeActivity(tasks)}{' '}
            <span class={asks.length ? 'calls' : 'muted'}>
              {asks.length ? `${countInWords(asks.length, 'thing needs', 'things need')} you.` : 'Nothing needs you.'}
            </span>
          </h1>
          {snapshot.journal_damage && <Problem problem={{ message: snapshot.journal_damage }} />}
          {!launched && roles.some(({ runner }) => runner !== 'manual') && (
            <p class="muted">
              The crew is not running. Start it with <code>agentcrew launch</code>.
            </p>
          )}
        </div>
        <dl class="figures">
          <Done snapshot={snapshot} />
          <Figure name="Spent today">{ofToday ? cost(ofToday) : '$0.00'}</Figure>
          {spent.total.tokens > (ofToday?.tokens ?? 0) && <Figure name="In all">{cost(spent.total)}</Figure>}
        </dl>
      </header>
      <div class="split">
        <div class="sections">
          <NeedsYou asks={asks} />
          <News />
          <Section title="Tasks" aside={<a href={hrefOf('board')}>Whole board</a>}>
            <Board depth={2} isBrief />
            <TaskComposer />
          </Section>
          <Section title="Lanes" aside={<a href={hrefOf('lanes')}>Further back</a>}>
            <LaneChart spanMs={HOUR_MS} mostLanes={6} />
          </Section>
        </div>
        <div class="sections">
          <Section title="Crew">
            <RoleList />
          </Section>
          <Thread />
          <Section title="Lately" aside={<a href={hrefOf('activity')}>All activity</a>}>
            <Feed most={12} />
          </Section>
        </div>
      </div>
    </>
  )
}

function Done({ snapshot: { tasks, totals } }: { snapshot: Snapshot }): VNode | null {
  if (!tasks.length) return null
  return (
    <Figure name={totals.tasks > tasks.length ? 'Latest tasks done' : 'Tasks done'}>
      {tasks.filter(({ state }) => state === 'done').length} <small>of {tasks.length}</small>
    </Figure>
  )
}

function describeActivity(tasks: TaskSummary[]): string {
  const open = tasks.filter((task) => !hasEnded(task))
  const moving = open.filter(({ state, waits_for: obstacle }) => state === 'running' && !obstacle)
  if (moving.length) return `${countInWords(moving.length, 'task is', 'tasks are')} under way.`
  if (open.length) return `${countInWords(open.length, 'task is', 'tasks are')} waiting.`
  return tasks.length ? 'No task is open.' : 'No tasks yet.'
}

function countInWords(count: number, one: string, many: string): string {
  return `${NUMBERS[count] ?? count} ${count === 1 ? one : many}`
}
