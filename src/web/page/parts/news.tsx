import type { VNode } from 'preact'
import {
  countOmitted,
  describeEnding,
  type EndingView,
  endingNotes,
  type NewsView,
  summarizeNews,
} from '../../../activity/news.ts'
import { post } from '../api-client.ts'
import { cost, formatTime, sanitizeText } from '../format.ts'
import { useAction, usePage } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { toneOf } from '../states.ts'
import { Problem, Section } from './common.tsx'
import { ActionButton } from './controls.tsx'
import { TextWithCode } from './markdown.tsx'

/** Only the button counts as having looked: a tab may be open all night with nobody at it. */
export function News(): VNode | null {
  const { news } = usePage().snapshot
  const action = useAction()
  if (!news) return null
  if (news.read) {
    return (
      <details class="news">
        <summary>Nothing new. When you last looked: {summarizeNews(news)}</summary>
        <Endings news={news} />
      </details>
    )
  }
  const markRead = async (): Promise<string> => {
    await post('/news/read', { seq: news.seq })
    return 'Marked as read.'
  }
  return (
    <Section title="Since you last looked" aside={news.since && <span>{formatTime(news.since, false)}</span>}>
      <div class="news">
        <div class="buttons">
          <p>{summarizeNews(news)}</p>
          <ActionButton action={action} work={markRead}>
            Mark as read
          </ActionButton>
        </div>
        <Problem problem={action.problem} />
        <Endings news={news} />
      </div>
    </Section>
  )
}

function Endings({ news }: { news: NewsView }): VNode {
  const omitted = countOmitted(news)
  return (
    <ul>
      {news.tasks.map((task) => (
        <Ending key={task.id} task={task} />
      ))}
      {omitted > 0 && (
        <li>
          <a href={hrefOf('board')}>And {omitted} earlier</a>
        </li>
      )}
    </ul>
  )
}

function Ending({ task }: { task: EndingView }): VNode {
  return (
    <li>
      <p class="what">
        <a href={hrefOf('tasks', task.id)}>
          <span class="id">{task.id}</span> {task.title}
        </a>
        <span class="status" data-tone={toneOf(task.outcome)}>
          {describeEnding(task)}
        </span>
        {task.cost.tokens > 0 && <span class="amount">{cost(task.cost)}</span>}
      </p>
      <p class="muted">
        <TextWithCode text={sanitizeText(task.summary)} />
      </p>
      {endingNotes(task).map((note) => (
        <p class="note">
          <TextWithCode text={sanitizeText(note)} />
        </p>
      ))}
    </li>
  )
}
