// The frame around every view: navigation, connection state and notices.
import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { PageContext } from './hooks.ts'
import { type Live, useLive } from './live.ts'
import { Empty, Heading, LoadingView } from './parts/common.tsx'
import { Paragraph, TextWithCode } from './parts/markdown.tsx'
import { useScrollRestoration } from './place.ts'
import { hrefOf, useRoute } from './route.ts'
import { ThemeSwitch } from './theme.tsx'
import { ActivityView } from './views/activity.tsx'
import { BoardView } from './views/board.tsx'
import { CostView } from './views/cost.tsx'
import { GraphView } from './views/graph.tsx'
import { LanesView } from './views/lanes.tsx'
import { Overview } from './views/overview.tsx'
import { RolePage } from './views/role.tsx'
import { RunPage } from './views/run.tsx'
import { TaskPage } from './views/task.tsx'

interface View {
  name: string
  /** A view with no label shows a single task or run, and has no tab. */
  label?: string
  Body: (props: { subject: string }) => VNode
}

const VIEWS: View[] = [
  { name: '', label: 'Overview', Body: Overview },
  { name: 'board', label: 'Board', Body: BoardView },
  { name: 'graph', label: 'Graph', Body: GraphView },
  { name: 'lanes', label: 'Lanes', Body: LanesView },
  { name: 'cost', label: 'Cost', Body: CostView },
  { name: 'roles', label: 'Roles', Body: RolePage },
  { name: 'activity', label: 'Activity', Body: ActivityView },
  { name: 'tasks', Body: TaskPage },
  { name: 'runs', Body: RunPage },
]
const NOTICE_MS = 8000

export function Shell(): VNode {
  const live = useLive()
  const { snapshot } = live
  const { view, subject } = useRoute()
  const [notice, setNotice] = useState<{ text: string }>()
  const main = useRef<HTMLElement>(null)
  const { label, Body } = VIEWS.find((one) => one.name === view && (one.label || subject)) ?? { Body: NotFoundView }
  const asks = snapshot?.asks.length ?? 0
  const title = [label ?? subject, snapshot?.project.name, 'agentcrew'].filter(Boolean).join(' · ')

  useEffect(() => {
    document.title = asks ? `(${asks}) ${title}` : title
  }, [asks, title])
  useEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), NOTICE_MS)
    return () => clearTimeout(timer)
  }, [notice])
  useEffect(() => {
    // The link that had the keyboard focus may be gone after navigation.
    const resetFocus = (): void => main.current?.focus({ preventScroll: true })
    addEventListener('hashchange', resetFocus)
    return () => removeEventListener('hashchange', resetFocus)
  }, [])

  return (
    <>
      <header class="top">
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <p class="project">
          <img src="/icon.svg" alt="agentcrew" width="22" height="22" />
          <span class="clipped">{snapshot?.project.name}</span>
        </p>
        <nav aria-label="Views">
          {VIEWS.filter((one) => one.label).map(({ name, label }) => (
            <a key={name} href={hrefOf(name)} aria-current={name === view ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <div class="signals">
          <span class={view ? undefined : 'unseen'} aria-live="polite">
            {asks > 0 && (
              <a class="calling" href={hrefOf('')} tabIndex={view ? undefined : -1}>
                {asks} {asks === 1 ? 'needs' : 'need'} you
              </a>
            )}
          </span>
          <Connection live={live} />
          <ThemeSwitch />
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {snapshot && live.problem && (
          <p class="problem stale" role="alert">
            <TextWithCode text={[live.problem.message, live.problem.next].filter(Boolean).join(' ')} /> This is the last
            that was known, and the page will catch up by itself.
          </p>
        )}
        {snapshot ? (
          <PageContext.Provider value={{ ...live, snapshot, notify: (text) => setNotice({ text }) }}>
            <KeptInPlace key={`${live.resets} ${view} ${subject}`}>
              <Body subject={subject} />
            </KeptInPlace>
          </PageContext.Provider>
        ) : (
          <LoadingView title="agentcrew" problem={live.problem} />
        )}
        <div class="notice" role="status">
          {notice && <Paragraph text={notice.text} />}
        </div>
      </main>
    </>
  )
}

function KeptInPlace({ children }: { children: VNode }): VNode {
  useScrollRestoration('page', () => document.documentElement)
  return children
}

function Connection({ live }: { live: Live }): VNode {
  const connection = live.problem ? 'lost' : live.connection
  return (
    <span class="status" data-tone={{ live: 'done', lost: 'failed', connecting: 'quiet' }[connection]}>
      {{ live: 'Live', lost: 'Reconnecting', connecting: 'Connecting' }[connection]}
    </span>
  )
}

function NotFoundView(): VNode {
  return (
    <>
      <Heading title="No such view" />
      <Empty text="The address leads nowhere. The views are listed above." />
    </>
  )
}
