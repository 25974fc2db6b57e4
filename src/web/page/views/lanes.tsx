import type { VNode } from 'preact'
import type { Attempt } from '../../../api/types.ts'
import { cost, formatTime } from '../format.ts'
import { usePage } from '../hooks.ts'
import { Choice, Heading, More, RunTime, Section, Status } from '../parts/common.tsx'
import { LaneChart } from '../parts/lanes.tsx'
import { useHistoryState } from '../place.ts'
import { hrefOf } from '../route.ts'
import { assigneeOf, stateOfRun } from '../states.ts'

const SPANS = [
  { name: '10m', label: '10 minutes', minutes: 10 },
  { name: '1h', label: 'Hour', minutes: 60 },
  { name: '1d', label: 'Day', minutes: 24 * 60 },
  { name: 'all', label: 'All', minutes: Number.POSITIVE_INFINITY },
] as const
const SPAN_LABELS = Object.fromEntries(SPANS.map(({ name, label }) => [name, label]))
const RUNS_SHOWN = { first: 40, more: 200 }

export function LanesView({ subject }: { subject: string }): VNode {
  const span = SPANS.find(({ name }) => name === subject) ?? SPANS[2]
  const { runs: listed, totals } = usePage().snapshot
  const [shown, setShown] = useHistoryState('runs', RUNS_SHOWN.first)
  const newest = listed.toReversed()
  const runs = [...newest.filter(({ ended }) => !ended), ...newest.filter(({ ended }) => ended).slice(0, shown)]
  return (
    <>
      <Heading title="Lanes">
        <Choice label="How far back" view="lanes" chosen={span.name} options={SPAN_LABELS} />
      </Heading>
      <div class="sections">
        <LaneChart spanMs={span.minutes * 60_000} mostLanes={64} />
        {runs.length > 0 && (
          <Section title="Latest runs">
            <table class="table">
              <thead>
                <tr>
                  <th>Run</th>
                  <th class="wide">Task</th>
                  <th class="wide">By</th>
                  <th>State</th>
                  <th class="wide amount">Began</th>
                  <th class="amount">Took</th>
                  <th class="wide amount">Cost</th>
                </tr>
              </thead>
              <tbody>
                {runs.map((run) => (
                  <RunRow key={run.id} run={run} />
                ))}
              </tbody>
            </table>
            <More count={listed.length - runs.length} onClick={() => setShown(shown + RUNS_SHOWN.more)} />
            {runs.length === listed.length && totals.runs > runs.length && (
              <p class="muted">The {totals.runs - runs.length} earlier runs are on the pages of their tasks.</p>
            )}
          </Section>
        )}
      </div>
    </>
  )
}

function RunRow({ run }: { run: Attempt }): VNode {
  const task = usePage().snapshot.tasks.find(({ id }) => id === run.task)
  return (
    <tr>
      <td>
        <a class="id" href={hrefOf('runs', run.id)}>
          {run.id}
        </a>
      </td>
      <td class="wide">{task?.title}</td>
      <td class="wide">{assigneeOf(run)}</td>
      <td>
        <Status state={stateOfRun(run)} />
      </td>
      <td class="wide amount">{run.started && formatTime(run.started)}</td>
      <td class="amount">
        <RunTime run={run} />
      </td>
      <td class="wide amount">{run.cost.tokens > 0 && cost(run.cost)}</td>
    </tr>
  )
}
