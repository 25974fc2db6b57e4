// Comments on lines of a task's diff. They are a draft until they are sent, all at once.
import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import type { LineComment, TaskDetail, TaskSummary } from '../../../api/types.ts'
import { ApiError, path, post } from '../api-client.ts'
import { type Action, useAction, useDraft } from '../hooks.ts'
import { type PatchFile, type Place, placeOf } from '../patch.ts'
import { Problem } from './common.tsx'
import { ActionButton, isSendKey } from './controls.tsx'

export interface Comments {
  all: LineComment[]
  at: (place: Place) => LineComment | undefined
  /** Begins a comment, or goes to the one that the line has. */
  open: (place: Place) => void
  /** With no text, removes the comment. */
  write: (place: Place, text?: string) => void
  /** True once for the comment that was last opened, so that a comment restored from a draft takes no focus. */
  takeFocus: (place: Place) => boolean
  action: Action
  send: () => Promise<string>
}

function isSamePlace(one: Place, other?: Place): boolean {
  return one.line === other?.line && one.path === other.path && one.removed === other.removed && one.code === other.code
}

export function describePlace({ path: file, line, removed }: Place): string {
  return `${file}, ${removed ? 'removed line' : 'line'} ${line}`
}

export function useComments(id: string): Comments {
  const [draft, setDraft] = useDraft(`comments ${id}`)
  const opened = useRef<Place | undefined>(undefined)
  const all: LineComment[] = JSON.parse(draft || '[]')
  const at: Comments['at'] = (place) => all.find((comment) => isSamePlace(comment, place))
  const write: Comments['write'] = (place, text) => {
    const changed = text === undefined ? [] : [{ ...place, text }]
    const next = at(place) ? all.flatMap((one) => (isSamePlace(one, place) ? changed : one)) : [...all, ...changed]
    setDraft(next.length ? JSON.stringify(next) : '')
  }
  return {
    all,
    at,
    write,
    action: useAction(),
    open(place) {
      opened.current = place
      write(place, at(place)?.text ?? '')
    },
    takeFocus(place) {
      const isOpened = isSamePlace(place, opened.current)
      if (isOpened) opened.current = undefined
      return isOpened
    },
    async send() {
      const comments = all.filter(({ text }) => text.trim())
      if (!comments.length) throw new ApiError('Write a comment first.', 0)
      const taker = await post<TaskSummary>(path`/tasks/${id}/comments`, { comments })
      setDraft('')
      return taker.id === id ? `${id} is back with its builder.` : `Added ${taker.id} for your comments.`
    },
  }
}

export function CommentBox({ comment, comments }: { comment: LineComment; comments: Comments }): VNode {
  const { action, send, write, takeFocus } = comments
  return (
    <div class="comment">
      <textarea
        rows={2}
        aria-label={`Your comment on ${describePlace(comment)}`}
        placeholder="What should be different here?"
        value={comment.text}
        readOnly={action.isBusy}
        ref={(field) => void (field && takeFocus(comment) && queueMicrotask(() => field.focus()))}
        onInput={({ currentTarget }) => write(comment, currentTarget.value)}
        onKeyDown={(event) => isSendKey(event) && action.act(send)}
      />
      <button type="button" onClick={() => write(comment)}>
        Remove
      </button>
    </div>
  )
}

interface CommentsBarProps {
  task: TaskDetail
  files: PatchFile[]
  comments: Comments
}

/** Sends the comments. It also holds those whose line has changed since they were written, so that none is lost. */
export function CommentsBar({ task, files, comments }: CommentsBarProps): VNode | null {
  const { all, action, send } = comments
  if (!all.length) return null
  const isInDiff = (comment: LineComment): boolean =>
    files.some(
      (file) => file.name === comment.path && file.lines.some((line) => isSamePlace(comment, placeOf(file, line))),
    )
  const count = all.filter(({ text }) => text.trim()).length
  return (
    <>
      {all.map(
        (comment) =>
          !isInDiff(comment) && (
            <div key={describePlace(comment)} class="panel outdated">
              <p class="muted">{describePlace(comment)} has changed since you wrote this:</p>
              <CommentBox comment={comment} comments={comments} />
            </div>
          ),
      )}
      <div class="panel comments-bar">
        <p>
          {count === 1 ? '1 comment' : `${count} comments`}
          <span class="muted">
            {task.amendable
              ? ' · The change is then checked and judged again.'
              : ' · It is too late to change this task.'}
          </span>
        </p>
        <ActionButton class="primary" action={action} work={send}>
          {task.amendable ? 'Send to the builder' : 'Add a follow-up task'}
        </ActionButton>
        <Problem problem={action.problem} />
      </div>
    </>
  )
}
