// A spec crew that the test plays itself.
import { execFileSync } from 'node:child_process'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { ticketCrew } from '../lanes/crew.ts'
import { INBOX } from '../support/project.ts'

export const ROLES = ['teamlead', 'requirements', 'design', 'breakdown', 'backend', 'frontend', 'reviewer']

export async function specCrew(files = {}, config = {}, make = ticketCrew) {
  const roles = Object.fromEntries(ROLES.map((role) => [role, { runner: 'manual' }]))
  const base = await make({}, { flow: '', files, config: { preset: 'spec', roles, ...config } })
  const crew = {
    ...base,
    async say(run, verdict, body, ...flags) {
      await base.opened(run)
      const args = ['report', run, `--verdict=${verdict}`, '--body-file=-', ...flags]
      expect(await base.exec('agentcrew', args, { input: body })).toMatchObject({ code: 0 })
    },
    /** Does a planning run that writes `pages`. */
    async draft(run, pages) {
      const lane = await base.workspace(run)
      for (const [path, text] of Object.entries(pages)) lane.write(path, text)
      await crew.say(run, 'pass', `${run} is written.`)
    },
    async draftAll(plan, id = 'PLAN-1', attempt = 1) {
      const isSmall = Object.keys(plan.requirements ?? {}).some((path) => path.includes('standalone-tasks'))
      for (const step of isSmall ? ['requirements'] : ['requirements', 'design', 'breakdown'])
        await crew.draft(`${id}.${step}.${attempt}`, plan[step] ?? {})
    },
    async approve(id, attempt = 1) {
      await crew.say(`${id}.review.${attempt}`, 'pass', 'I read it.', '--met=I saw it work.')
      await base.ended(id)
    },
    async deliver(id) {
      await base.build(id)
      await crew.approve(id)
    },
    async assignment(run) {
      const path = `${INBOX}/${run.split('.')[0]}/runs/${run}.md`
      await base.until(`the assignment of ${run}`, () => base.exists(path))
      return base.read(path)
    },
    /** A file's bytes in a commit, or in the index if `ref` is empty. */
    bytes: (path, ref = 'HEAD') =>
      execFileSync('git', ['cat-file', 'blob', `${ref}:${path}`], { cwd: base.dir, env: base.env }),
    shown: (path, ref = 'HEAD') => crew.bytes(path, ref).toString(),
    /** The context packets that a commit has added. */
    packets: (ref = 'HEAD') =>
      base.committed(ref).flatMap((path) => (path.includes('/context-packets/') ? parse(crew.shown(path, ref)) : [])),
  }
  return crew
}

export const route = (packets) => packets.map(({ from, to }) => `${from} → ${to}`)
