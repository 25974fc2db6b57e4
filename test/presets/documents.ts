// What a planner writes, under each preset.
import { stringify } from 'yaml'

export const PRD = '# Shop\n\nA cart that can be totalled.\n'
export const MODULE = 'docs/prd/01-cart'

const ACCEPTANCE = '## Acceptance\n- [ ] It works.\n'

function document(id, { body = ACCEPTANCE, ...fields }) {
  return `---\n${stringify({ id, title: `Build ${id}`, scope: [`src/${id}.js`], ...fields })}---\n${body}`
}

export const ticketPath = (id, module = MODULE) => `${module}/tickets/${id}-work.md`
export const briefPath = (id) => `docs/briefs/${id}-work.md`

/** A module's README and its tickets, whose front matter is given by id. */
export function moduleOf(tickets, module = MODULE) {
  const files = Object.entries(tickets).map(([id, fields]) => [ticketPath(id, module), document(id, fields)])
  return { [`${module}/README.md`]: `# ${module}\n`, ...Object.fromEntries(files) }
}

export function briefsOf(briefs) {
  const body = `## Interfaces\n\`export const it\`\n\n${ACCEPTANCE}`
  const text = (id, fields) => document(id, { check: `test -f src/${id}.js`, body, ...fields })
  return Object.fromEntries(Object.entries(briefs).map(([id, fields]) => [briefPath(id), text(id, fields)]))
}
