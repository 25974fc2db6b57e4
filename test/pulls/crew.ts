// A crew that the test plays itself, which lands through a forge.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { withForge } from '../forges/stand-in/forge.ts'
import { ticketCrew } from '../lanes/crew.ts'
import { INBOX } from '../support/project.ts'
import { withRequests } from './stand-in/requests.ts'

/** With no step but the builder's, a scenario reaches its landing soonest. */
export const SHORT = `workspace: worktree
steps:
  - { name: build, role: builder }
  - { name: check, action: check }
  - { name: land, action: land, on_fail: { goto: build, max: 1 } }
`

export async function forgeCrew(
  name,
  tickets = { A: {} },
  { delivery = {}, config = {}, debian = false, ...options } = {},
) {
  // A stand-in's checks are there at once.
  const settings = { forge: name, ci_wait_seconds: 0, ...delivery }
  const crew = await ticketCrew(tickets, { ...options, config: { ...config, delivery: settings } })
  const forge = await withForge(crew, name, { debian })
  const requests = withRequests(forge)
  return {
    ...crew,
    forge,
    requests,
    opens: (id) => crew.until(`a request for ${id}`, () => crew.task(id)?.request?.number && requests.of(id)),
    waits: (id, what) =>
      crew.until(`${id} to wait for ${what}`, () => crew.task(id)?.request?.wait?.what.includes(what)),
    assignment(run) {
      const file = `${INBOX}/${run.split('.')[0]}/runs/${run}.md`
      return crew.exists(file) && crew.read(file)
    },
    /** The files of the remote's main, and its first-parent subjects, newest first. */
    remote: (path) => forge.git('show', `main:${path}`),
    remoteLog: () => forge.git('log', '--first-parent', '--format=%s', 'main').split('\n').slice(0, -2),
    remoteBranches: () => forge.git('branch', '--format=%(refname:short)').split('\n'),
    /** A colleague commits `files` in a clone of their own, and pushes. Gives the commit. */
    colleague(branch, files, script = 'true') {
      const clone = join(crew.base, `clone-${forge.nextId()}`)
      crew.git('clone', '-q', '--branch', branch, forge.bare, clone)
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(clone, path)), { recursive: true })
        writeFileSync(join(clone, path), content)
      }
      const commit = Object.keys(files).length ? 'git add -A; git commit -qm "Work by a colleague"' : 'true'
      crew.sh(`cd '${clone}'; git config user.name Colleague; ${script}; ${commit}; git push -q`)
      return requests.tipOf(branch)
    },
  }
}

/** The calls with which a landing changes something on the forge. */
export const WRITES = {
  open: /^POST .*(pulls|merge_requests)$/,
  merge: /^PUT .*\/merge$/,
  close: /^(PATCH|PUT) .*issues\/1$/,
}

export function expectOneDelivery(crew) {
  const { forge, requests } = crew
  expect([requests.all.length, crew.remoteLog().length, crew.remoteBranches()]).toEqual([1, 1, ['main']])
  expect([crew.task('A').commits, forge.issue(1).isOpen]).toEqual([[requests.tipOf('main')], false])
}
