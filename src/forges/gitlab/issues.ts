import * as z from 'zod'
import type { ForgeClient } from '../client.ts'
import { type Issue, type Issues, isSameName, sortedUnique, toIssueEvent } from '../issues.ts'

const DEVELOPER = 30
/**
 * The system notes for an edit, which are always in English. An edit that toggles a checkbox gets only "marked the
 * checklist item … as completed", whatever else it changes. Versions differ in what they call the item.
 */
const EDIT_NOTE = /changed (the description|title)|^marked the (task|checklist item)/

const user = z.object({ id: z.number(), username: z.string() })
const issue = z
  .object({
    iid: z.number(),
    title: z.string(),
    description: z.string().nullish(),
    state: z.string(),
    confidential: z.boolean().nullish(),
    web_url: z.string(),
    updated_at: z.string(),
    labels: z.array(z.string()),
    author: user.nullish(),
    assignees: z.array(user).nullish(),
  })
  .transform(
    (found): Issue => ({
      number: found.iid,
      title: found.title,
      body: found.description ?? '',
      isOpen: found.state !== 'closed',
      ...(found.confidential && { isConfidential: true }),
      updatedAt: Date.parse(found.updated_at),
      url: found.web_url,
      labels: found.labels,
      author: found.author?.username ?? null,
      assignees: found.assignees?.map(({ username }) => username) ?? [],
    }),
  )
/** A note that only members can read. `confidential` is its older name. */
export const privacy = z.object({ internal: z.boolean().nullish(), confidential: z.boolean().nullish() })
const note = privacy.extend({
  body: z.string(),
  system: z.boolean(),
  author: user.nullish(),
  created_at: z.string(),
})
const labelEvent = z.object({
  id: z.number(),
  action: z.string(),
  user: user.nullish(),
  label: z.object({ name: z.string() }).nullish(),
  created_at: z.string(),
})

/**
 * GitLab runs a line such as `/close` or `/merge` in any description or note, with the sender's rights. A leading space
 * prevents that. GitLab trims the first line, so a Markdown backslash is used there instead.
 */
export function withoutQuickActions(text: string): string {
  return text.replace(/^(\s*)(?=\/\r*[a-z])/i, '$1\\').replace(/^(?=\/\r*[a-z])/gim, ' ')
}

export function gitlabIssues(client: ForgeClient): Issues {
  const all = `${client.base}/issues`
  const joined = (labels?: string[]): string | undefined => labels?.join(',') || undefined
  const get = (number: number): Promise<Issue | undefined> => client.find(`${all}/${number}`, issue)
  const endingNotes = (number: number): Promise<z.output<typeof note>[]> =>
    client.list(`${all}/${number}/notes`, note, { order_by: 'created_at', sort: 'asc' })
  return {
    // The limit is 1,048,576 bytes, and a character takes up to three.
    maxBody: 340_000,
    me: async () => (await client.get('user', user)).username,
    async list(which) {
      const state = which === 'open' ? 'opened' : undefined
      return sortedUnique(await client.list(all, issue, { state, order_by: 'created_at', sort: 'asc' }))
    },
    get,
    async after(number) {
      const newest = await client.get(all, z.array(issue), { order_by: 'created_at', sort: 'desc', per_page: 100 })
      const found = newest.filter((one) => one.number > number)
      for (let next = Math.max(number, ...found.map((one) => one.number)) + 1; ; next++) {
        const one = await get(next)
        if (!one) return sortedUnique(found)
        found.push(one)
      }
    },
    create: ({ title, body, labels }) =>
      client.send('POST', all, { title, description: withoutQuickActions(body), labels: joined(labels) }, issue),
    update(number, { title, body, reopens }) {
      const description = body && withoutQuickActions(body)
      return client.send('PUT', `${all}/${number}`, { title, description, state_event: reopens && 'reopen' }, issue)
    },
    close: (number) => client.send('PUT', `${all}/${number}`, { state_event: 'close' }),
    async wasReopened(number) {
      const events = await client.list(`${all}/${number}/resource_state_events`, z.object({ state: z.string() }))
      return events.some(({ state }) => state === 'closed')
    },
    async label(number, { add, remove }) {
      const change = { add_labels: joined(add), remove_labels: joined(remove) }
      if (change.add_labels ?? change.remove_labels) await client.send('PUT', `${all}/${number}`, change)
    },
    async comments(number) {
      return (await endingNotes(number))
        .filter(({ system, internal, confidential }) => !system && !internal && !confidential)
        .map(({ body, author }) => ({ by: author?.username ?? null, body }))
    },
    comment: (number, body) => client.send('POST', `${all}/${number}/notes`, { body: withoutQuickActions(body) }),
    async canWrite(username) {
      const id = (await client.get('users', z.array(user), { username }))[0]?.id
      if (id === undefined) return false
      // `all` includes those who are members through a group.
      const member = await client.find(`${client.base}/members/all/${id}`, z.object({ access_level: z.number() }))
      return (member?.access_level ?? 0) >= DEVELOPER
    },
    async labelledBy(number, name) {
      const events = await client.list(`${all}/${number}/resource_label_events`, labelEvent)
      const last = events.sort((a, b) => a.id - b.id).findLast(({ label }) => label && isSameName(label.name, name))
      return last?.action === 'add' && last.user ? toIssueEvent(last.user.username, last.created_at) : undefined
    },

    async edits(number) {
      return (await endingNotes(number))
        .filter(({ system, body }) => system && EDIT_NOTE.test(body))
        .map(({ author, created_at }) => toIssueEvent(author?.username, created_at))
    },
  }
}
