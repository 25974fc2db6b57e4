// The crew's own short-lived processes. They have no terminal, so what goes wrong in them goes to a file.
import { appendFileSync } from 'node:fs'
import { CREW } from '../engine/state.ts'
import { explain, unless } from '../errors.ts'
import { inboxPath } from '../inbox/paths.ts'
import { packagePath } from '../package.ts'
import { identityEnv } from '../system/identity.ts'
import { startOrphan } from '../system/process.ts'
import { inheritedEnv, readLaunch } from './launch-record.ts'

export type Errand = ['reconcile'] | ['timer'] | ['work', task: string] | ['notify', ask: string]

export function errandOf(root: string, errand: Errand): { argv: string[]; env: Record<string, string> } {
  const launch = readLaunch(root)
  return {
    argv: [launch?.node ?? process.execPath, packagePath('dist', 'errand.js'), ...errand],
    env: { ...(launch?.env ?? inheritedEnv()), ...identityEnv(root, CREW) },
  }
}

export function startErrand(root: string, ...errand: Errand): void {
  const { argv, env } = errandOf(root, errand)
  startOrphan(argv, root, env)
}

let lastLogged = ''

export function logFailure(root: string, error: unknown): void {
  const text = explain(error)
  if (text === lastLogged) return
  lastLogged = text
  unless(['ENOENT', 'ENOSPC', 'EDQUOT', 'EFBIG', 'EACCES', 'EROFS'], undefined, () =>
    appendFileSync(inboxPath(root, 'errors.log'), `${new Date().toISOString()} ${text}\n`),
  )
}
