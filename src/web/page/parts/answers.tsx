// The buttons and the field with which an ask is answered. No button drops typed words without saying so.
import type { VNode } from 'preact'
import type { AskView } from '../../../api/types.ts'
import { ASK_LABELS, THIRD_ANSWERS } from '../../../engine/state/ask-labels.ts'
import { ApiError, path, post, toApiError } from '../api-client.ts'
import { sanitizeText } from '../format.ts'
import { type Action, useAction, useDraft, usePage } from '../hooks.ts'
import { hasEnded } from '../states.ts'
import { Problem } from './common.tsx'
import { ActionButton, Confirm, isSendKey } from './controls.tsx'

/** The button that has the same effect as an answer in words, and so can send them. */
const SAME_AS_WORDS: Partial<Record<AskView['kind'], string>> = {
  bound: 'yes',
  failed: 'yes',
  blocked: 'yes',
  stall: 'yes',
  step: 'no',
  permission: 'no',
}
/** For any other ask about a task, a no ends that task. */
const NO_KEEPS_TASK: AskView['kind'][] = ['step', 'question', 'permission']
const PLAIN_ANSWER = /^(y|yes|ok|n|no)[.!]?$/i

export function Answers({ ask }: { ask: AskView }): VNode {
  const { id, kind, since, allowances } = ask
  const { yes = '', no = '', words: inWords } = ASK_LABELS[kind]
  const kept = allowances?.map(({ value }) => sanitizeText(value)).join(', ')
  const third = kept ? { word: 'always', label: `Always allow ${kept}` } : THIRD_ANSWERS[kind]
  const [draft, setDraft] = useDraft(`${id} ${since}`)
  const action = useAction()
  const task = usePage().snapshot.tasks.find((one) => one.id === ask.task)
  const noEndsTask = Boolean(task && !hasEnded(task)) && !NO_KEEPS_TASK.includes(kind)
  const typed = draft.trim()
  const sendWords = async (): Promise<string> => {
    if (noEndsTask && /^no?[.!]?$/i.test(typed))
      throw new ApiError(`A plain no would give ${ask.task} up.`, 400, `Press “${no}” for that.`)
    return send(ask, typed)
  }
  const shared = { ask, action, words: PLAIN_ANSWER.test(typed) ? '' : typed }
  return (
    <>
      <div class="buttons">
        <Answer {...shared} word="yes" label={yes} />
        <Answer {...shared} word="no" label={no} givesUp={noEndsTask} />
        {third && <Answer {...shared} {...third} />}
        {inWords && (
          <div class="in-words">
            <textarea
              rows={1}
              aria-label={`Answer ${id} in words`}
              placeholder={kind === 'question' ? 'Or answer in words' : 'Or say what should change'}
              value={draft}
              onInput={({ currentTarget }) => setDraft(currentTarget.value)}
              onKeyDown={(event) => isSendKey(event) && typed && action.act(sendWords)}
            />
            {typed && (
              <ActionButton action={action} work={sendWords}>
                {inWords}
              </ActionButton>
            )}
          </div>
        )}
      </div>
      <Problem problem={action.problem} />
    </>
  )
}

interface AnswerProps {
  ask: AskView
  action: Action
  /** The answer that the button stands for, and what the user has typed beside it. */
  word: string
  words: string
  label: string
  givesUp?: boolean
}

function Answer({ ask, action, word, words, label, givesUp }: AnswerProps): VNode {
  const withWords = ask.kind === 'question' ? `${label}. ${words}` : SAME_AS_WORDS[ask.kind] === word && words
  const work = (): Promise<string> => send(ask, (words && withWords) || word)
  const dropsWords = Boolean(words) && !withWords
  if (!givesUp && !dropsWords) {
    return (
      <ActionButton class={word === 'yes' ? 'primary' : undefined} action={action} work={work}>
        {label}
      </ActionButton>
    )
  }
  return (
    <Confirm
      label={label}
      question={givesUp ? `Give ${ask.task} up?` : 'Answer without your words?'}
      tone={givesUp ? 'grave' : 'primary'}
      work={work}
    >
      {givesUp && <p>The task goes no further, and those that need it are skipped. A retry brings both back.</p>}
      {dropsWords && (
        <p>Nobody will read what you typed. To send it, go back and press “{ASK_LABELS[ask.kind].words}”.</p>
      )}
    </Confirm>
  )
}

async function send({ id, kind }: AskView, answer: string): Promise<string> {
  try {
    return (await post<{ message: string }>(path`/asks/${id}/answer`, { answer })).message
  } catch (error) {
    const { message, status } = toApiError(error)
    // For these the server advises a command, where the page has a button.
    if (status === 404) throw new ApiError(`${id} is no longer open.`, status)
    if (status !== 400 || answer === 'yes') throw error
    throw new ApiError(message, status, `Press “${ASK_LABELS[kind].yes}”, or give only what should change.`)
  }
}
