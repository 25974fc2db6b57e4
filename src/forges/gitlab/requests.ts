import * as z from 'zod'
import type { ForgeCheck, ForgeRequest } from '../../engine/requests/next-action.ts'
import { unlessStatus } from '../../git/service-failure.ts'
import { type ForgeClient, PAGE_SIZE } from '../client.ts'
import { MAX_FAILED_JOBS, readJobLog } from '../job-logs.ts'
import type { FailedJob, Requests } from '../requests.ts'
import type { TitleAndBody } from '../tracker.ts'
import { privacy, withoutQuickActions } from './issues.ts'

const text = z.string().nullish()
const flag = z.boolean().nullish()
const pipeline = z.object({
  id: z.number(),
  sha: z.string(),
  status: z.string(),
  ref: text,
  source: text,
  web_url: text,
})
const request = z.object({
  iid: z.number(),
  web_url: z.string(),
  state: z.string(),
  closed_at: text,
  updated_at: text,
  sha: text,
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.number().nullish(),
  target_project_id: z.number().nullish(),
  merge_commit_sha: text,
  squash_commit_sha: text,
  squash_on_merge: flag,
  merge_when_pipeline_succeeds: flag,
  merge_status: text,
  detailed_merge_status: text,
  head_pipeline: pipeline.nullish(),
  user: z.object({ can_merge: flag }).nullish(),
})
const reviewer = z.object({ user: z.object({ username: z.string() }), state: z.string() })
const job = z.object({ id: z.number(), name: z.string(), status: z.string(), allow_failure: flag, web_url: text })
const note = privacy.extend({
  id: z.number(),
  body: z.string(),
  author: z.object({ username: z.string() }),
  system: flag,
  resolved: flag,
  position: z.object({ new_path: text, new_line: z.number().nullish() }).nullish(),
})

type Pipeline = z.output<typeof pipeline>

/** GitLab computes the merge status in the background after each push. Reading the request triggers that. */
const MERGEABILITY: Record<string, ForgeRequest['mergeability']> = {
  mergeable: 'mergeable',
  unchecked: 'pending',
  checking: 'pending',
  preparing: 'pending',
  approvals_syncing: 'pending',
  ci_still_running: 'pending',
  conflict: 'stale',
  need_rebase: 'stale',
  broken_status: 'stale',
  // Before 15.6 there is only `merge_status`.
  can_be_merged: 'mergeable',
  cannot_be_merged: 'stale',
  cannot_be_merged_recheck: 'pending',
}
const PIPELINES: Record<string, ForgeCheck['state']> = {
  success: 'green',
  failed: 'red',
  canceled: 'halted',
  skipped: 'halted',
  manual: 'halted',
}

export function gitlabRequests(client: ForgeClient): Requests {
  const all = `${client.base}/merge_requests`
  const read = (number: number): Promise<z.output<typeof request>> => client.get(`${all}/${number}`, request)

  const trainEntryOf = (number: number): string => `${client.base}/merge_trains/merge_requests/${number}`
  /** A plain merge would bypass the train, and restart the pipelines of every request on it. */
  const hasTrains = async (): Promise<boolean> =>
    Boolean((await client.get(client.base, z.object({ merge_trains_enabled: flag }))).merge_trains_enabled)
  // A request keeps its entry once the train has merged it. A tier without trains answers 403 or 404.
  const isQueued = async ({ number }: ForgeRequest): Promise<boolean> =>
    Boolean(await client.get(trainEntryOf(number), z.object({})).catch(unlessStatus(403, 404)))

  /** For a while after a push, the request still shows the pipeline of the commit before. */
  async function pipelineOf({ number, head }: ForgeRequest): Promise<Pipeline | undefined> {
    const found = (await read(number)).head_pipeline ?? undefined
    if (!found || found.sha === head) return found
    if (!/\/(merge|train)$/.test(found.ref ?? '')) return undefined
    // The pipeline ran on a test merge commit.
    const parents = z.object({ parent_ids: z.array(z.string()) })
    const trial = await client.find(`${client.base}/repository/commits/${found.sha}`, parents)
    return trial?.parent_ids.includes(head) ? found : undefined
  }

  return {
    defaultBranch: async () => (await client.get(client.base, z.object({ default_branch: z.string() }))).default_branch,
    async listFromBranch(branch) {
      const found = await client.list(all, request, { source_branch: branch, state: 'all' })
      // A fork may have a branch of the same name.
      return found
        .filter((one) => one.source_branch === branch && one.source_project_id === one.target_project_id)
        .map(toRequestInfo)
        .sort((a, b) => b.number - a.number)
    },
    async listRecentlyUpdated() {
      const query = { state: 'all', order_by: 'updated_at', sort: 'desc', per_page: PAGE_SIZE }
      return (await client.get(all, z.array(request), query)).map(toRequestInfo)
    },
    isTarget: async (target_branch) =>
      (await client.get(all, z.array(request), { target_branch, state: 'all', per_page: 1 })).length > 0,
    get: async (number) => toRequestInfo(await read(number)),
    create: async (source_branch, target_branch, requestText) =>
      toRequestInfo(
        await client.send('POST', all, { source_branch, target_branch, ...fieldsOf(requestText) }, request),
      ),
    updateText: (number, requestText) => client.send('PUT', `${all}/${number}`, fieldsOf(requestText)),
    async checks(shown) {
      const found = await pipelineOf(shown)
      if (!found) return []
      // An external status gets its own pipeline if none exists yet.
      const by = found.source === 'external' ? 'external' : 'gitlab-ci'
      return [{ name: `pipeline ${found.id}`, state: PIPELINES[found.status] ?? 'pending', by }]
    },
    hasChecksOn: async (sha) =>
      Boolean((await client.find(`${client.base}/pipelines`, z.array(pipeline), { sha, per_page: 1 }))?.length),
    // The pipeline's status comes with the request.
    probeChecks: async () => undefined,
    async failedJobs(shown) {
      const found = await pipelineOf(shown)
      return found ? failedJobsOf(client, found) : []
    },
    async discussion(number) {
      const notes = await client.list(`${all}/${number}/notes`, note, { sort: 'asc', order_by: 'created_at' })
      // Internal notes are skipped, because the reply would appear in the request's public description.
      const remarks = notes
        .filter(({ system, resolved, internal, confidential }) => !system && !resolved && !internal && !confidential)
        .map(({ id, body, author, position }) => {
          const place = [position?.new_path, position?.new_line].filter(Boolean).join(':') || undefined
          return { id: `note-${id}`, author: author.username, body, place }
        })
      // Only the paid tiers block a merge when changes are requested. An older server answers 404.
      const reviewers = await client.list(`${all}/${number}/reviewers`, reviewer).catch(unlessStatus(404))
      const objectors = reviewers?.flatMap(({ user, state }) => (state === 'requested_changes' ? user.username : []))
      return { remarks, objectors: objectors ?? [] }
    },
    // A service account can have any name, and only the response about a single user marks it.
    async isBot(username) {
      const [found] = await client.get('users', z.array(z.object({ id: z.number() })), { username })
      return Boolean(found && (await client.find(`users/${found.id}`, z.object({ bot: flag })))?.bot)
    },
    isQueued,
    async merge(shown, message) {
      const { number, head } = shown
      if (await hasTrains()) {
        if (!(await isQueued(shown))) await client.send('POST', trainEntryOf(number), { sha: head })
        return 'queued'
      }
      // The project's settings decide the merge method.
      const squash = (await read(number)).squash_on_merge ? { squash: true, squash_commit_message: message } : {}
      await client.send('PUT', `${all}/${number}/merge`, { sha: head, ...squash })
      return 'merged'
    },
    async mergeWhenReady(shown) {
      // With no pipeline, GitLab would merge at once.
      if (!(await pipelineOf(shown))) return 'it has no pipeline to wait for yet'
      const { number, head: sha } = shown
      // Each call also gets its own older name for `auto_merge`.
      if (!(await hasTrains())) {
        await client.send('PUT', `${all}/${number}/merge`, {
          sha,
          auto_merge: true,
          merge_when_pipeline_succeeds: true,
        })
      } else if (!(await read(number)).merge_when_pipeline_succeeds) {
        // A train answers 409 if auto-merge is set already.
        await client.send('POST', trainEntryOf(number), { sha, auto_merge: true, when_pipeline_succeeds: true })
      }
      return undefined
    },
  }
}

function fieldsOf({ title, body }: Partial<TitleAndBody>): object {
  return { title, description: body && withoutQuickActions(body) }
}

function toRequestInfo(found: z.output<typeof request>): ForgeRequest {
  const { state, sha } = found
  // A request is `locked` while it is being merged.
  const shown = state === 'locked' ? 'checking' : (found.detailed_merge_status ?? found.merge_status ?? 'unchecked')
  // The status ignores who asks, and the merge would then get a 401 as if the login had expired.
  const status = MERGEABILITY[shown] === 'mergeable' && found.user?.can_merge === false ? 'you may not merge' : shown
  return {
    number: found.iid,
    url: found.web_url,
    state: state === 'merged' || state === 'closed' ? state : 'open',
    closedAt: found.closed_at ?? null,
    updatedAt: found.updated_at ?? '',
    head: sha ?? '',
    target: found.target_branch,
    // A fast-forward makes no commit of its own.
    commit: (state === 'merged' && (found.merge_commit_sha ?? found.squash_commit_sha ?? sha)) || null,
    mergeability: MERGEABILITY[status] ?? 'blocked',
    status,
  }
}

async function failedJobsOf(client: ForgeClient, { id, web_url }: Pipeline): Promise<FailedJob[]> {
  const jobs = await client.list(`${client.base}/pipelines/${id}/jobs`, job)
  const failed: FailedJob[] = []
  for (const one of jobs.filter((any) => any.status === 'failed' && !any.allow_failure).slice(0, MAX_FAILED_JOBS)) {
    const log = await readJobLog(client, `${client.base}/jobs/${one.id}/trace`)
    failed.push({ name: one.name, url: one.web_url ?? null, log })
  }
  // With no failed job, the CI file may be invalid or a downstream pipeline may have failed.
  return failed.length ? failed : [{ name: `pipeline ${id}`, url: web_url ?? null, log: '' }]
}
