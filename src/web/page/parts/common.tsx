// Small components shared by all views.
import type { ComponentChildren, VNode } from 'preact'
import type { Attempt } from '../../../api/types.ts'
import type { ApiError } from '../api-client.ts'
import { duration } from '../format.ts'
import { useNow } from '../hooks.ts'
import { hrefOf } from '../route.ts'
import { type State, stateLabel, toneOf } from '../states.ts'
import { Paragraph } from './markdown.tsx'

export function Status({ state, label = stateLabel(state) }: { state: State; label?: string }): VNode {
  return (
    <span class="status" data-tone={toneOf(state)}>
      {label}
    </span>
  )
}

export function Elapsed({ since }: { since: string }): VNode {
  return <>{duration(useNow() - Date.parse(since))}</>
}

/** How long a run has taken. It counts only while the run is under way. */
export function RunTime({ run: { started, ended, stopped } }: { run: Attempt }): VNode | null {
  const until = ended ?? stopped
  if (!started) return null
  return until ? <span>{duration(Date.parse(until) - Date.parse(started))}</span> : <Elapsed since={started} />
}

interface ChoiceProps {
  label: string
  view: string
  /** The label of each of the view's subjects. */
  options: Record<string, string>
  chosen: string
}

export function Choice({ label, view, options, chosen }: ChoiceProps): VNode {
  return (
    <nav class="choice" aria-label={label}>
      {Object.entries(options).map(([subject, text]) => (
        <a key={subject} href={hrefOf(view, subject)} aria-current={subject === chosen ? 'true' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  )
}

/** Offers the rest of a list that is cut off. */
export function More({ count, onClick }: { count: number; onClick: () => void }): VNode | null {
  if (count <= 0) return null
  return (
    <button type="button" class="more" onClick={onClick}>
      {count} more
    </button>
  )
}

export function TaskLink({ id }: { id: string }): VNode {
  return (
    <a class="id" href={hrefOf('tasks', id)}>
      {id}
    </a>
  )
}

interface HeadingProps {
  title: string
  /** A line under the title. The children are shown next to both. */
  byline?: ComponentChildren
  children?: ComponentChildren
}

export function Heading({ title, byline, children }: HeadingProps): VNode {
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {byline && <p class="byline">{byline}</p>}
      </div>
      {children}
    </header>
  )
}

interface SectionProps {
  title: string
  /** Content at the far end of the title's line. */
  aside?: ComponentChildren
  children: ComponentChildren
}

export function Section({ title, aside, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  )
}

export function Empty({ text }: { text: string }): VNode {
  return <Paragraph class="empty" text={text} />
}

export function Problem({ problem }: { problem?: { message: string; next?: string } }): VNode | null {
  if (!problem) return null
  return <Paragraph class="problem" role="alert" text={[problem.message, problem.next].filter(Boolean).join(' ')} />
}

/** Shown instead of a view whose data is still loading or failed to load. */
export function LoadingView({ title, problem }: { title: string; problem?: ApiError }): VNode {
  return (
    <>
      <Heading title={title} />
      {problem ? <Problem problem={problem} /> : <p class="muted">Loading…</p>}
    </>
  )
}

/** A fact with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  const known = Object.entries(facts).filter(([, value]) => (Array.isArray(value) ? value.length : value))
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <Figure key={name} name={name}>
          {value}
        </Figure>
      ))}
    </dl>
  )
}

export function Figure({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  )
}
