// Adapts the issues of GitHub or GitLab to the `TrackerClient` interface.

import type { Forge } from './forge.ts'
import type { Issue } from './issues.ts'
import type { TrackerClient, TrackerIssue } from './tracker.ts'

export function forgeTracker({ name, issues }: Forge): TrackerClient {
  const writers = new Map<string, boolean>()
  const toTrackerIssue = ({ number, url, ...issue }: Issue): TrackerIssue => ({
    ...issue,
    source: { tracker: name, id: String(number), url },
    isByApp: name === 'github' && Boolean(issue.author?.endsWith('[bot]')),
  })
  return {
    listOpen: async () => (await issues.list('open')).map(toTrackerIssue),
    async listContaining(text) {
      // A forge's search lags behind a create.
      const listed = await issues.list()
      const all = [...listed, ...(await issues.after(listed.at(-1)?.number ?? 0))]
      return all.filter(({ body }) => body.includes(text)).map(toTrackerIssue)
    },
    async read(id) {
      const issue = await issues.get(Number(id))
      return issue && toTrackerIssue(issue)
    },
    labelledBy: (id, label) => issues.labelledBy(Number(id), label),
    edits: (id) => issues.edits(Number(id)),
    comments: (id) => issues.comments(Number(id)),
    async mayWrite(person) {
      if (!writers.has(person)) writers.set(person, await issues.canWrite(person))
      return writers.get(person) === true
    },
    identify: async (typed) => typed,
    create: async ({ title, body, labels }) => toTrackerIssue(await issues.create({ title, body, labels })),
    async update(id, { body, add, remove, standing, reopens }) {
      await issues.label(Number(id), { add, remove })
      if (body !== undefined) await issues.update(Number(id), { body })
      if (standing === 'done' || standing === 'dropped')
        await issues.close(Number(id), standing === 'done' ? 'completed' : 'not_planned')
      else if (reopens) await issues.update(Number(id), { reopens })
    },
    comment: (id, body) => issues.comment(Number(id), body),
  }
}
