import type { VNode } from 'preact'
import {
  countOmitted,
  describeEnding,
  type EndingView,
  endingNotes,
  type NewsView,
  summarizeNews,
} from '../../../activity/news.ts'
import { postThenSay } from '../api-client.ts'
import { cost, formatTime, sanitizeText } from '../format.ts'
import { useAction, usePage } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { Problem, Section, Status } from './common.tsx'
import { ActionButton } from './controls.tsx'
import { Paragraph } from './markdown.tsx'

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
  const markRead = (): Promise<string> => postThenSay('/news/read', 'Marked as read.', { seq: news.seq })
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
        <Status state={task.outcome} label={describeEnding(task)} />
        {task.cost.tokens > 0 && <span class="amount">{cost(task.cost)}</span>}
      </p>
      <Paragraph class="muted" text={sanitizeText(task.summary)} />
      {endingNotes(task).map((note) => (
        <Paragraph class="note" text={sanitizeText(note)} />
      ))}
    </li>
  )
}
