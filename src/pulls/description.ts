// A request's title and text: the evidence on which a person, or the crew, merges it.

import { renderTemplate } from '../config/template.ts'
import { evidenceKey, type ForgeRequest } from '../engine/requests/next-action.ts'
import { gatesOf } from '../engine/runs/landing.ts'
import { requestCommitOf } from '../engine/state/request.ts'
import { stepOf } from '../engine/state/select.ts'
import type { Run, Task } from '../engine/state/state.ts'
import { worktreeOf } from '../engine/state/worktree.ts'
import { withoutClosingKeywords, withoutPersonMentions } from '../engine/tasks/mentions.ts'
import { messageOf, RUN_TRAILER, shortName, TASK_TRAILER } from '../git/history.ts'
import { withoutLocalPaths } from '../lanes/paths.ts'
import { withoutAnySecrets } from '../pipeline/land/message-body.ts'
import { proofIn } from '../pipeline/proof/summary.ts'
import type { Crew } from '../runtime/crew.ts'
import { issueToClose, referenceOf } from './issue.ts'
import type { RequestJob } from './snapshot.ts'

/** In characters. GitHub allows 65,536 for a body, and GitLab 255 for a title. */
const LIMITS = { evidence: 40_000, proof: 20_000, title: 250 }
const ACCEPTANCE = '\n\n## Acceptance\n'

interface Evidence {
  task: Pick<Task, 'id' | 'title' | 'document'>
  closes: string | undefined
  sections: { name: string; by?: string | null; verdict?: string; text: string; isGate: boolean }[]
  isTested: boolean
  isRed: boolean
  proof: string[] | undefined
  commit: string | undefined
  trailers: string
}

/** Opens the request, or updates its text if it exists. */
export async function createOrUpdateRequest(
  { context, run, root, forge, requests }: RequestJob,
  shown: ForgeRequest | null,
): Promise<undefined> {
  const { task, crew } = context
  const { branch, target } = worktreeOf(task)
  const issue = await issueToClose(forge, task)
  const [subject = ''] = (await messageOf(root, requestCommitOf(task).commit)).split('\n')
  const suffix = subject.includes(task.id) ? '' : ` [${task.id}]`
  const text = {
    title: subject.slice(0, LIMITS.title - suffix.length) + suffix,
    body: withoutLocalPaths(crew, renderDescription(evidenceOf(crew, task, run, referenceOf(task, issue)))),
  }
  // The empty commit throws if the task was cancelled meanwhile, so that no request is opened.
  context.commit(() => {})
  const { number, url } = shown ?? (await requests.create(shortName(branch), shortName(target), text))
  if (shown) await requests.updateText(number, text)
  const type = number === task.request?.number ? 'request.described' : 'request.opened'
  context.commit((d) => d.emit({ type, task: task.id, number, url, issue, described: evidenceKey(task) }))
}

function evidenceOf(crew: Crew, task: Task, run: Run, closes: string | undefined): Evidence {
  const { setup, journal } = crew
  const land = stepOf(task, run.step)
  const steps = task.pinned?.steps ?? []
  const gates = gatesOf(setup, task, land)
  const sections = steps.slice(0, steps.indexOf(land)).flatMap((step) => {
    const report = task.reports[step.name]
    const isGate = gates.includes(step)
    const isWork = step.role && !step.judge && report?.body
    if (!report || !(isGate || isWork)) return []
    const { by, verdict, body = '' } = report
    return { name: step.name, by: step.role && by, verdict, text: withoutAnySecrets(crew, body), isGate }
  })
  const { offer: requestCommit } = task.request ?? {}
  return {
    task,
    closes,
    sections,
    isTested: task.checked?.verdict === 'pass',
    isRed: Boolean(task.checked?.failing),
    proof: proofIn(journal.eventsOf(task), 'next')?.summary.map((line) => withoutAnySecrets(crew, line)),
    commit: requestCommit?.commit,
    trailers: `${TASK_TRAILER}: ${task.id}\n${RUN_TRAILER}: ${requestCommit?.run}`,
  }
}

/** Fits the forge's limit, and closes no issue but `closes`. */
export function renderDescription({ task: { id, title, document }, sections, proof, ...rest }: Evidence): string {
  const escaped = (text: string): string => withoutPersonMentions(withoutClosingKeywords(text))
  const lines = proof?.map(escaped) ?? []
  // Lines are shortened and never left out, since the last ones say what was not checked.
  const lineLimit = lines.join('').length > LIMITS.proof ? LIMITS.proof / lines.length : LIMITS.proof
  return renderTemplate('forge/request.md.hbs', {
    ...rest,
    task: { id, title: escaped(title), document },
    sections: sections.map((section) => ({
      ...section,
      text: quoted(withoutClosingKeywords(section.text), LIMITS.evidence / sections.length),
    })),
    proof: lines.map((line) => shortened(line, lineLimit)),
  })
}

function shortened(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit)} […]` : text
}

/** A judge's acceptance rows come last, so they get their own limit and long prose cannot cut them off. */
function quoted(body: string, limit: number): string {
  const [prose = '', ...rest] = body.split(ACCEPTANCE)
  return [prose, rest.join(ACCEPTANCE)]
    .filter(Boolean)
    .map((part) => withoutPersonMentions(part.replace(/^/gm, '> ').replace(/ +$/gm, '')))
    .map((part) => shortened(part, limit / 2))
    .join('\n>\n> **Acceptance**\n>\n')
}
