// What the user can do to a task from its page. Each action has a dialog that says what will happen.
import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Amendment, AskView, TaskDetail, TaskSummary } from '../../../api/types.ts'
import { path, post, postThenSay } from '../api-client.ts'
import { useDraft, usePage } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { hasEnded } from '../states.ts'
import { Confirm } from './controls.tsx'
import { TextWithCode } from './markdown.tsx'

/** The kinds of ask that a retry resolves. The others need an answer. */
const RETRIED: AskView['kind'][] = ['bound', 'failed', 'blocked', 'stall', 'children']

export function TaskActions({ task }: { task: TaskDetail }): VNode {
  const { id, state } = task
  const isStuck = usePage().snapshot.asks.some((ask) => ask.task === id && RETRIED.includes(ask.kind))
  return (
    <div class="buttons" key={id}>
      {task.amendable && <Amend task={task} />}
      {(isStuck || state === 'failed' || state === 'cancelled') && <Retry id={id} />}
      {!hasEnded(task) && <Cancel id={id} />}
      {hasEnded(task) && task.commits.length > 0 && !task.undone_by && <Undo task={task} />}
    </div>
  )
}

interface FieldProps {
  label: string
  rows: number
  value?: string
  defaultValue?: string
  write: (text: string) => void
}

function Field({ label, write, ...attributes }: FieldProps): VNode {
  return (
    <label>
      {label}
      <textarea {...attributes} onInput={({ currentTarget }) => write(currentTarget.value)} />
    </label>
  )
}

function Amend({ task }: { task: TaskDetail }): VNode {
  const { id, acceptance } = task
  const [text, setText] = useDraft(`amend ${id}`)
  const [added, setAdded] = useDraft(`rows of ${id}`)
  const [body, setBody] = useDraft(`text of ${id}`)
  const [title, setTitle] = useDraft(`title of ${id}`)
  const [dropped, setDropped] = useState<string[]>([])
  const rows = acceptance.map((row) => row.text)
  const toggle = (row: string): void =>
    setDropped(dropped.includes(row) ? dropped.filter((other) => other !== row) : [...dropped, row])
  const amend = async (): Promise<string> => {
    const amendment: Amendment = {
      text,
      body: body || undefined,
      title: title || undefined,
      add_rows: added.split('\n').filter((row) => row.trim()),
      drop_rows: dropped.filter((row) => rows.includes(row)),
    }
    await post(path`/tasks/${id}/amend`, amendment)
    for (const clear of [setText, setAdded, setBody, setTitle]) clear('')
    setDropped([])
    return `${id} is amended.${hasEnded(task) ? ' Retry it to go on.' : ''}`
  }
  return (
    <Confirm label="Amend" question={`Amend ${id}?`} tone="primary" work={amend}>
      <p>It keeps its changes, and goes back to its builder. The verdicts so far no longer count.</p>
      {task.request && <p>Its request has the old change until the new one has passed, so do not merge it yet.</p>}
      <Field label="What should be different" rows={3} value={text} write={setText} />
      {rows.length > 0 && (
        <fieldset class="rows">
          <legend>Acceptance rows. Untick one to withdraw it</legend>
          {rows.map((row) => (
            <label key={row}>
              <input type="checkbox" checked={!dropped.includes(row)} onChange={() => toggle(row)} />
              <span>
                <TextWithCode text={row} />
              </span>
            </label>
          ))}
        </fieldset>
      )}
      <Field label="New acceptance rows, one on each line" rows={2} value={added} write={setAdded} />
      <details class="rewrite" open={Boolean(body || title) || undefined}>
        <summary>Rewrite the task</summary>
        {!task.document && (
          <Field key={task.title} label="Title" rows={1} defaultValue={title || task.title} write={setTitle} />
        )}
        <Field key={`body ${task.body}`} label="Whole text" rows={8} defaultValue={body || task.body} write={setBody} />
      </details>
    </Confirm>
  )
}

function Retry({ id }: { id: string }): VNode {
  const [guidance, setGuidance] = useDraft(`retry ${id}`)
  const retry = async (): Promise<string> => {
    await post(path`/tasks/${id}/retry`, { guidance: guidance.trim() || undefined })
    setGuidance('')
    return `${id} goes on.`
  }
  return (
    <Confirm label="Retry" question={`Retry ${id}?`} tone="primary" work={retry}>
      <Field label="Guidance for the next attempt, if you have any" rows={3} value={guidance} write={setGuidance} />
    </Confirm>
  )
}

function Cancel({ id }: { id: string }): VNode {
  const cancel = (): Promise<string> => postThenSay(path`/tasks/${id}/cancel`, `${id} is cancelled.`)
  return (
    <Confirm label="Cancel task" question={`Cancel ${id}?`} tone="grave" work={cancel}>
      <p>Its changes are put aside, and tasks that need it are skipped. A retry brings both back.</p>
    </Confirm>
  )
}

function Undo({ task: { id, commits, request, document } }: { task: TaskDetail }): VNode {
  const undo = async (): Promise<string> => {
    const started = await post<TaskSummary>(path`/tasks/${id}/undo`)
    location.hash = hrefOf('tasks', started.id)
    return `${started.id} undoes ${id}.`
  }
  return (
    <Confirm label="Undo" question={`Undo ${id}?`} tone="grave" work={undo}>
      <p>
        A new {request ? 'request' : 'commit'} reverts {commits.map((commit) => commit.slice(0, 7)).join(' and ')}, if
        no later work conflicts with that and the checks pass. It uses no model, and can be undone in turn.
      </p>
      {document && <p>The ticket then no longer counts as delivered.</p>}
    </Confirm>
  )
}
