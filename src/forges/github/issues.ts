import * as z from 'zod'
import { unlessStatus } from '../../git/service-failure.ts'
import type { ForgeClient } from '../client.ts'
import { type Issue, type Issues, isSameName, sortedUnique, toIssueEvent } from '../issues.ts'
import type { IssueEvent } from '../tracker.ts'

const user = z.object({ login: z.string() })
const label = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])
const issue = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string(),
  html_url: z.string(),
  updated_at: z.string(),
  labels: z.array(label),
  user: user.nullable(),
  assignees: z.array(user).nullish(),
  pull_request: z.unknown().optional(),
})
const comment = z.object({ body: z.string().default(''), user: user.nullable() })
const event = z.object({ event: z.string(), actor: user.nullish(), label: label.optional(), created_at: z.string() })

const bodyEdit = z.object({ editedAt: z.string(), editor: user.nullish() })
const bodyEdits = z.object({
  data: z.object({
    repository: z.object({ issue: z.object({ userContentEdits: z.object({ nodes: z.array(bodyEdit) }) }) }),
  }),
})
/** GitHub keeps at most 100 edits. Deleting one removes only its text. */
const BODY_EDITS = `query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    issue(number: $number) { userContentEdits(first: 100) { nodes { editedAt editor { login } } } }
  }
}`

type GithubIssue = z.output<typeof issue>

export function githubIssues(client: ForgeClient): Issues {
  const all = `${client.base}/issues`
  return {
    maxBody: 65_536,
    me: async () => (await client.get('user', user)).login,
    async list(state = 'all') {
      return sortedUnique(onlyIssues(await client.list(all, issue, { state, sort: 'created', direction: 'asc' })))
    },
    async get(number) {
      const found = await client.find(`${all}/${number}`, issue)
      // The number of a transferred issue redirects to an issue in another repository.
      return found?.number === number ? onlyIssues([found])[0] : undefined
    },
    async after(number) {
      const newest = await client.get(all, z.array(issue), {
        state: 'all',
        sort: 'created',
        direction: 'desc',
        per_page: 100,
      })
      const found = newest.filter((one) => one.number > number)
      // Pull requests share the number sequence with issues.
      for (let next = Math.max(number, ...found.map((one) => one.number)) + 1; ; next++) {
        const one = await client.find(`${all}/${next}`, issue)
        if (!one) return sortedUnique(onlyIssues(found))
        if (one.number === next) found.push(one)
      }
    },
    create: async (fields) => toIssue(await client.send('POST', all, fields, issue)),
    update: async (number, { reopens, ...text }) =>
      toIssue(await client.send('PATCH', `${all}/${number}`, { ...text, state: reopens && 'open' }, issue)),
    close: (number, reason = 'completed') =>
      client.send('PATCH', `${all}/${number}`, { state: 'closed', state_reason: reason }),
    async wasReopened(number) {
      const found = await client.get(`${all}/${number}`, z.object({ state_reason: z.string().nullish() }))
      return found.state_reason === 'reopened'
    },
    async label(number, { add = [], remove = [] }) {
      if (add.length) await client.send('POST', `${all}/${number}/labels`, { labels: add })
      for (const name of remove)
        await client.send('DELETE', `${all}/${number}/labels/${encodeURIComponent(name)}`).catch(unlessStatus(404))
    },
    async comments(number) {
      const found = await client.list(`${all}/${number}/comments`, comment)
      return found.map(({ body, user }) => ({ by: user?.login ?? null, body }))
    },
    comment: (number, body) => client.send('POST', `${all}/${number}/comments`, { body }),
    async canWrite(login) {
      const path = `${client.base}/collaborators/${encodeURIComponent(login)}/permission`
      // This field is `write` for the maintain role, and `read` for the triage role.
      const found = await client.find(path, z.object({ permission: z.string() }))
      return found?.permission === 'admin' || found?.permission === 'write'
    },
    async labelledBy(number, name) {
      const events = await client.list(`${all}/${number}/events`, event)
      const last = events.findLast(({ label }) => label !== undefined && isSameName(label, name))
      return last?.event === 'labeled' && last.actor ? toIssueEvent(last.actor.login, last.created_at) : undefined
    },

    edits: (number) => editsOf(client, number),
  }
}

/** GitHub's REST API reports title edits. Body edits are available only through GraphQL. */
async function editsOf(client: ForgeClient, number: number): Promise<IssueEvent[]> {
  const [owner, name] = client.repository.path.split('/')
  const body = { query: BODY_EDITS, variables: { owner, name, number } }
  const { data } = await client.send('POST', 'graphql', body, bodyEdits)
  const events = await client.list(`${client.base}/issues/${number}/events`, event)
  return [
    ...data.repository.issue.userContentEdits.nodes.map(({ editor, editedAt }) =>
      toIssueEvent(editor?.login, editedAt),
    ),
    ...events
      .filter((one) => one.event === 'renamed')
      .map(({ actor, created_at }) => toIssueEvent(actor?.login, created_at)),
  ]
}

/** GitHub lists pull requests among the issues. */
function onlyIssues(found: GithubIssue[]): Issue[] {
  return found.filter(({ pull_request }) => !pull_request).map(toIssue)
}

function toIssue(found: GithubIssue): Issue {
  return {
    number: found.number,
    title: found.title,
    body: found.body ?? '',
    isOpen: found.state === 'open',
    updatedAt: Date.parse(found.updated_at),
    url: found.html_url,
    labels: found.labels,
    author: found.user?.login ?? null,
    assignees: found.assignees?.map(({ login }) => login) ?? [],
  }
}
