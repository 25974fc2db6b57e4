// A task's attempts, interleaved with its other events.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Attempt, Moment, TaskDetail } from '../../../api/types.ts'
import { cost, formatTime } from '../format.ts'
import { usePage } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { assigneeOf, stateLabel, stateOfRun, toneOf } from '../states.ts'
import { RunTime } from './common.tsx'
import { hasLog, RunLog } from './log.tsx'
import { Markdown, Paragraph } from './markdown.tsx'
import { Screenshots } from './proof.tsx'

/** These events duplicate the attempts, or only matter to someone looking for the files. */
const HIDDEN_EVENTS: Moment['type'][] = ['run.dispatched', 'run.complete', 'worktree.placed', 'worktree.rebased']

export function Timeline({ task: { attempts, history, state } }: { task: TaskDetail }): VNode {
  const reportOf = ({ artifact }: Attempt): Moment | undefined =>
    history.findLast((moment) => moment.artifact?.endsWith(`/${artifact}`))
  const entries = [
    ...history.flatMap((moment, index) =>
      HIDDEN_EVENTS.includes(moment.type) ? [] : { at: moment.at, item: <Note key={index} moment={moment} /> },
    ),
    ...attempts.map((run) => ({
      at: run.queued,
      item: <Run key={run.id} run={run} report={reportOf(run)} isPast={state === 'done'} />,
    })),
  ]
  return <ol class="timeline">{entries.sort((a, b) => a.at.localeCompare(b.at)).map(({ item }) => item)}</ol>
}

function Note({ moment: { at, text, body } }: { moment: Moment }): VNode {
  return (
    <li class="note">
      <p class="line">
        <span>{text}</span>
        <time dateTime={at}>{formatTime(at)}</time>
      </p>
      {body && <p class="verbatim">{body}</p>}
    </li>
  )
}

function Run({ run, report, isPast }: { run: Attempt; report?: Moment; isPast: boolean }): VNode {
  const state = stateOfRun(run)
  // Until the user toggles it, a run is expanded if it is active or went wrong, unless the task is done.
  const [chosen, choose] = useState<boolean>()
  const isOpen = chosen ?? !(isPast || ['passed', 'withdrawn'].includes(state))
  return (
    <li data-tone={toneOf(state)}>
      <details open={isOpen} onToggle={({ currentTarget: { open } }) => open !== isOpen && choose(open)}>
        <summary class="line">
          <span>
            <strong>{run.step}</strong> <span class="outcome">{stateLabel(state)}</span>{' '}
            <span class="muted">
              {run.attempt > 1 && `· try ${run.attempt} `}
              {run.role && state !== 'needs-you' && `· ${assigneeOf(run)} `}
              {run.started && (
                <>
                  · <RunTime run={run} />
                </>
              )}
              {run.cost.tokens > 0 && ` · ${cost(run.cost)}`}
            </span>
          </span>
          <time dateTime={run.started ?? run.queued}>{formatTime(run.started ?? run.queued)}</time>
        </summary>
        {isOpen && (
          <div class="panel stack">
            {report?.body && <Markdown text={report.body} />}
            <Screenshots task={run.task} step={run.id} files={report?.screenshots} />
            {!run.ended && (hasLog(run) ? <RunLog run={run} /> : <RunStatusNote run={run} />)}
            <a class="muted" href={hrefOf('runs', run.id)}>
              {run.ended && hasLog(run) ? 'Whole output of' : 'Open'} {run.id}
            </a>
          </div>
        )}
      </details>
    </li>
  )
}

/** Shows the state of a run that has neither a report nor a log. */
export function RunStatusNote({ run: { id, role, state, stopped } }: { run: Attempt }): VNode {
  const { roles, tasks } = usePage().snapshot
  const assignment = tasks.flatMap(({ runs }) => runs).find((run) => run.id === id)?.assignment
  if (state === 'withdrawn') return <p>It was withdrawn before it had a report.</p>
  if (stopped) return <p>It is stopped, and its work so far is kept.</p>
  if (state === 'queued') return <p>It waits for its turn.</p>
  if (assignment) {
    const text = `It is done by hand. Read \`${assignment}\`, then run \`agentcrew report ${id} --verdict pass\`.`
    return <Paragraph text={text} />
  }
  if (!role || !roles.some(({ name }) => name === role)) return <p>It waits for your answer.</p>
  return (
    <p>
      It is under way in <a href={hrefOf('roles', role)}>the pane of {role}</a>.
    </p>
  )
}
