import type { VNode } from 'preact'
import type { AskView } from '../../../api/types.ts'
import { ASK_LABELS } from '../../../engine/state/ask-labels.ts'
import { cost, sanitizeText } from '../format.ts'
import { usePage } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { stateLabel, stateOfRun, toneOf } from '../states.ts'
import { Answers } from './answers.tsx'
import { Elapsed, Section } from './common.tsx'
import { ExternalLink, Markdown } from './markdown.tsx'
import { Output, Scroller } from './output.tsx'

const SHOWS_TERMINAL: AskView['kind'][] = ['permission', 'startup', 'crash']
/** These quote a report or a role's words, and their yes approves nothing in that text. */
const SHOWS_MARKDOWN: AskView['kind'][] = ['bound', 'failed', 'blocked', 'stall', 'question']
/** An excerpt of a command's output, with the name of its check. */
const EXCERPT = /\n*^(?:### (.*)\n\n)?~~~~\n([\s\S]*?)\n~~~~$\n*/m
const RUNS_SHOWN = 6

export function NeedsYou({ asks }: { asks: AskView[] }): VNode | null {
  if (!asks.length) return null
  return (
    <Section title="Needs you">
      <div class="stack">
        {asks.map((ask) => (
          <Ask key={ask.id} ask={ask} />
        ))}
      </div>
    </Section>
  )
}

function Ask({ ask }: { ask: AskView }): VNode {
  const { snapshot } = usePage()
  const { about, yes } = ASK_LABELS[ask.kind]
  const task = snapshot.tasks.find(({ id }) => id === ask.task)
  const runs = snapshot.runs.filter((run) => run.task === ask.task && run.verdict).slice(-RUNS_SHOWN)
  // The heading has the title already.
  const opening = `${task?.id} (${task?.title})`
  const text = task && ask.text.startsWith(opening) ? task.id + ask.text.slice(opening.length) : ask.text
  return (
    <article class="ask" aria-label={ask.id}>
      <header>
        <h3>
          {task && <a href={hrefOf('tasks', task.id)}>{task.title}</a>}
          {!task && (ask.role ? <a href={hrefOf('roles', ask.role)}>{ask.role}</a> : 'The crew')}
        </h3>
        <p>
          <strong>{about}</strong> · <span class="id">{ask.id}</span> · waiting <Elapsed since={ask.since} />
        </p>
      </header>
      <Scroller class="asked" label={`What ${ask.id} asks`}>
        <AskText kind={ask.kind} text={sanitizeText(text)} />
      </Scroller>
      {task && runs.length > 0 && (
        <ul class="trail" aria-label="So far">
          {runs.map((run) => (
            <li key={run.id} class="status" data-tone={toneOf(stateOfRun(run))}>
              <a href={hrefOf('runs', run.id)}>
                {run.step} {stateLabel(stateOfRun(run))}
              </a>
            </li>
          ))}
          {task.request && (
            <li>
              <ExternalLink href={task.request}>the request</ExternalLink>
            </li>
          )}
          {task.cost.tokens > 0 && <li>{cost(task.cost)} so far</li>}
        </ul>
      )}
      {yes ? (
        <Answers ask={ask} />
      ) : (
        <p>
          Answer it in a terminal: <code>agentcrew attach {ask.role}</code>
        </p>
      )}
    </article>
  )
}

function AskText({ kind, text }: Pick<AskView, 'kind' | 'text'>): VNode {
  if (SHOWS_MARKDOWN.includes(kind)) return <Markdown text={text} />
  if (SHOWS_TERMINAL.includes(kind)) return <p class="verbatim id">{text}</p>
  // Not as Markdown: the user may be approving a command or a path, and must see every character of it.
  const shapes = [
    (prose: string) => <p class="verbatim">{prose}</p>,
    (check: string) => <h3>{check}</h3>,
    (output: string) => <Output text={output} />,
  ]
  return <div class="stack">{text.split(EXCERPT).map((part, index) => part && shapes[index % 3]?.(part))}</div>
}
