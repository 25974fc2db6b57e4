// A lock for each job, shared by the processes of a checkout. A killed holder does not block others.

import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { listFolder, readJson, writePrivateFile } from '../system/files.ts'
import { isAlive, thisProcess } from '../system/process.ts'
import type { ProcessId } from '../system/process-id.ts'
import { storePath } from './paths.ts'

const PAUSE_MS = 50
/** `onWait` is called after waiting this long. */
const LONG_WAIT_MS = 1000

export interface LockOptions {
  /** Called once, with the pid of the lock's holder. */
  onWait?: (pid: number) => void
  /** Cleans up after a holder that was killed. */
  onAbandoned?: (pid: number) => Promise<void>
  signal?: AbortSignal
}

export async function withLock<T>(
  root: string,
  job: string,
  work: () => Promise<T>,
  options?: LockOptions,
): Promise<T> {
  const release = await acquireLock(root, job, options)
  try {
    return await work()
  } finally {
    release()
  }
}

/** Returns the release function. A process writes its claim before it checks for others, so two never both succeed. */
export async function acquireLock(root: string, job: string, options: LockOptions = {}): Promise<() => void> {
  const folder = storePath(root, 'processes', `turn-${job}`)
  const claim = join(folder, `${randomUUID()}.json`)
  const release = (): void => rmSync(claim, { force: true })
  let notifyAt = performance.now() + LONG_WAIT_MS
  for (;;) {
    options.signal?.throwIfAborted()
    writePrivateFile(claim, JSON.stringify(thisProcess()))
    const otherHolder = await findOtherHolder(folder, claim, options)
    if (!otherHolder) return release
    release()
    if (performance.now() > notifyAt) {
      options.onWait?.(otherHolder.pid)
      notifyAt = Number.POSITIVE_INFINITY
    }
    await delay(PAUSE_MS * (1 + Math.random()))
  }
}

async function findOtherHolder(folder: string, own: string, options: LockOptions): Promise<ProcessId | undefined> {
  for (const claim of listFolder(folder).map((name) => join(folder, name))) {
    // A claim that cannot be read has just been released.
    const holder = claim !== own && claim.endsWith('.json') ? readJson<ProcessId>(claim) : undefined
    if (!holder) continue
    if (isAlive(holder)) return holder
    await options.onAbandoned?.(holder.pid)
    rmSync(claim, { force: true })
  }
  return undefined
}
