import type { VNode } from 'preact'
import type { Attempt } from '../../../api/types.ts'
import { path, postThenSay } from '../api-client.ts'
import { cost, formatTime } from '../format.ts'
import { useLoaded, usePage } from '../hooks.ts'
import { Facts, Heading, LoadingView, Problem, RunTime, Section, Status, TaskLink } from '../parts/common.tsx'
import { Confirm } from '../parts/controls.tsx'
import { hasLog, RunLog } from '../parts/log.tsx'
import { Markdown } from '../parts/markdown.tsx'
import { RunStatusNote } from '../parts/timeline.tsx'
import { hrefOf } from '../route.ts'
import { assigneeOf, stateOfRun } from '../states.ts'

export function RunPage({ subject }: { subject: string }): VNode {
  const { runs, tasks, roles } = usePage().snapshot
  const listed = runs.find(({ id }) => id === subject)
  const { value: run, problem } = useLoaded<Attempt>(path`/runs/${subject}`, JSON.stringify(listed))
  if (!run) return <LoadingView title={subject} problem={problem} />
  const kill = (): Promise<string> => postThenSay(path`/runs/${run.id}/kill`, `${run.id} is killed.`)
  const role = roles.find(({ name }) => name === run.role)
  return (
    <>
      <Heading title={run.id}>
        {run.headless && !run.ended && (
          <Confirm label="Kill run" question={`Kill ${run.id}?`} tone="grave" work={kill}>
            <p>Its agent is ended with all its children. A task of a flow then waits for you, with its changes.</p>
          </Confirm>
        )}
      </Heading>
      <div class="split">
        <div class="sections">
          {run.artifact && (
            <Section title="Report" aside={<span class="id">{run.artifact}</span>}>
              <Report to={path`/tasks/${run.task}/artifacts/${run.artifact}`} />
            </Section>
          )}
          {hasLog(run) ? (
            <Section title={run.ended ? 'Output' : 'Live output'}>
              <RunLog run={run} />
            </Section>
          ) : (
            !run.artifact && <RunStatusNote run={run} />
          )}
        </div>
        <Facts
          facts={{
            State: <Status state={stateOfRun(run)} />,
            Task: (
              <span>
                <TaskLink id={run.task} /> {tasks.find(({ id }) => id === run.task)?.title}
              </span>
            ),
            By: role ? <a href={hrefOf('roles', role.name)}>{role.name}</a> : assigneeOf(run),
            Began: run.started && formatTime(run.started),
            Took: run.started && <RunTime run={run} />,
            Cost: run.cost.tokens > 0 && cost(run.cost),
          }}
        />
      </div>
    </>
  )
}

function Report({ to }: { to: string }): VNode {
  const { value, problem } = useLoaded<{ body: string }>(to)
  return value ? <Markdown text={value.body || 'The report is empty.'} /> : <Problem problem={problem} />
}
