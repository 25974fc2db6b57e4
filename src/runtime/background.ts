// The crew's own short-lived processes. They have no terminal, so their errors are logged to a file.

import { appendFileSync, rmSync, statSync } from 'node:fs'
import { inboxPath, storePath } from '../inbox/paths.ts'
import { PRIVATE_FILE } from '../inbox/permissions.ts'
import { packagePath } from '../package.ts'
import { formatError, tryOr } from '../system/errors.ts'
import { writeFile } from '../system/files.ts'
import { identityEnv } from '../system/identity.ts'
import { spawnDetached } from '../system/process.ts'
import { CREW } from '../system/senders.ts'
import { inheritedEnv, readLaunch } from './launch-record.ts'

/** `reconcile`, `timer`, or a name in a feature's `background`. */
export type BackgroundCommand = [name: string, ...args: string[]]

export interface Program {
  argv: string[]
  env: Record<string, string>
}

/** A background command that has not cleared its start marker after this long may have been killed while starting. */
const STARTING_MS = 5000

export function backgroundInvocation(root: string, command: BackgroundCommand): Program {
  const launch = readLaunch(root)
  return {
    argv: [launch?.node ?? process.execPath, packagePath('dist', 'background.js'), ...command],
    env: { ...(launch?.env ?? inheritedEnv()), ...identityEnv(root, CREW) },
  }
}

export function startInBackground(root: string, ...command: BackgroundCommand): void {
  const { argv, env } = backgroundInvocation(root, command)
  spawnDetached(argv, root, env)
}

/** Skips the start if the command is still starting. Otherwise each reconcile would start another redundant process. */
export function startInBackgroundOnce(root: string, ...command: BackgroundCommand): void {
  const marker = startMarkerPath(root, command)
  const startedAt = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (Math.abs(Date.now() - startedAt) < STARTING_MS) return
  startInBackground(root, ...command)
  writeFile(marker, String(Date.now()))
}

/** Called by a background command once it has claimed its work, or found that there is none. */
export function clearStartMarker(root: string, ...command: BackgroundCommand): void {
  rmSync(startMarkerPath(root, command), { force: true })
}

function startMarkerPath(root: string, command: BackgroundCommand): string {
  return storePath(root, 'processes', `starting-${command.join('-')}`)
}

let lastLogged = ''

export function logFailure(root: string, error: unknown): void {
  const text = formatError(error)
  if (text === lastLogged) return
  lastLogged = text
  tryOr(['ENOENT', 'ENOSPC', 'EDQUOT', 'EFBIG', 'EACCES', 'EROFS'], undefined, () =>
    appendFileSync(inboxPath(root, 'errors.log'), `${new Date().toISOString()} ${text}\n`, PRIVATE_FILE),
  )
}
