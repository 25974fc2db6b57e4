// A three-agent crew that the test plays itself, with tickets.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import { project } from '../support/project.ts'

const FLOW = `workspace: worktree
steps:
  - { name: build, role: builder }
  - { name: check, action: check, on_fail: { goto: build, max: 1 } }
  - { name: review, role: reviewer, judge: true, serve: true, on_fail: { goto: build, max: 1 } }
  - { name: land, action: land, on_fail: { goto: build, max: 1 } }
`

export const lines = (count, word = 'line') => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('')
export const pathOf = (id, module = '01-shop') => `docs/prd/${module}/tickets/${id}.md`
export const ticket = (id, { body = '', module = undefined, ...fields } = {}) => ({
  [pathOf(id, module)]: `---\n${stringify({ id, title: `Build ${id}`, ...fields })}---\n${body}`,
})
export const ticketFiles = (tickets) =>
  Object.assign({}, ...Object.entries(tickets).map(([id, fields]) => ticket(id, fields)))

/** `tickets` gives each ticket's front matter by its id. */
export async function ticketCrew(tickets = { A: {} }, { config = {}, files = {}, flow = FLOW, ...options } = {}) {
  const manual = { runner: 'manual' }
  const base = await project({
    ...options,
    isManual: true,
    config: { preset: 'three-agent', roles: { architect: manual, builder: manual, reviewer: manual }, ...config },
    files: { ...(flow && { '.agent-crew/flows/default.yaml': flow }), ...ticketFiles(tickets), ...files },
  })
  const outside = (name) => join(base.base, name)
  const crew = {
    ...base,
    start: (...flags) => base.ok('start', '--autonomous', '--lanes=4', ...flags),
    task: (id) => base.state().tasks[id],
    tree: (id) => crew.task(id).worktree.path,
    /** Writes into a ticket's worktree. null deletes. */
    put(id, files) {
      for (const [path, content] of Object.entries(files)) {
        const file = join(crew.tree(id), path)
        mkdirSync(dirname(file), { recursive: true })
        if (content === null) rmSync(file)
        else writeFileSync(file, content)
      }
    },
    get: (id, path) => readFileSync(join(crew.tree(id), path), 'utf8'),
    sh: (script, id?) =>
      execFileSync('sh', ['-ec', script], {
        cwd: id ? crew.tree(id) : base.dir,
        env: base.env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    async build(id, files = { [`src/${id}.js`]: `${id}\n` }, attempt = 1) {
      await base.opened(`${id}.build.${attempt}`)
      crew.put(id, files)
      await crew.report(`${id}.build.${attempt}`)
    },
    review: (id, attempt = 1) => crew.report(`${id}.review.${attempt}`),
    async deliver(id, files?, attempt = 1) {
      await crew.build(id, files, attempt)
      await crew.review(id, attempt)
      await base.ended(id)
    },
    worktreeIs: (id, status) =>
      base.until(`the worktree of ${id} to be ${status}`, () => crew.task(id)?.worktree?.status === status),
    async answer(kind, text) {
      const ask = await base.asked(kind)
      await base.ok('answer', ask.id, text)
      return ask.text
    },
    running: () => Object.values(base.state().tasks).flatMap(({ id, status }) => (status === 'running' ? id : [])),
    ledger: (ref = 'HEAD') => JSON.parse(base.git('show', `${ref}:docs/delivered.json`)).delivered,
    dirty: () => base.git('status', '--porcelain', '-uall').split('\n').filter(Boolean),
    branches: () => base.git('branch', '--format=%(refname:short)').split('\n'),
    worktrees: () => base.git('worktree', 'list', '--porcelain').match(/^worktree /gm).length - 1,
    hook: (name, script) => base.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
    /** What commands have appended to `$HOME/../<name>`, line by line. */
    noted: (name) => (existsSync(outside(name)) ? readFileSync(outside(name), 'utf8').trim().split('\n') : []),
    commit(files, subject = 'Work by the user') {
      for (const [path, content] of Object.entries(files)) base.write(path, content)
      base.git('add', '--', ...Object.keys(files))
      base.git('commit', '-q', '-m', subject)
    },
  }
  return crew
}
