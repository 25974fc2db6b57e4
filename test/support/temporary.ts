import { existsSync, readFileSync, statfsSync } from 'node:fs'
import { inject } from 'vitest'

const MEMORY = '/dev/shm'

/** A container often has a small one, from which no hook could be run. */
function hasMemoryFolder() {
  const mounts = existsSync('/proc/mounts') ? readFileSync('/proc/mounts', 'utf8').split('\n') : []
  const mount = mounts.findLast((line) => line.split(' ')[1] === MEMORY)
  if (!mount || mount.includes('noexec')) return false
  const { bavail, bsize } = statfsSync(MEMORY)
  return bavail * bsize > 2 ** 30
}

/**
 * Where sandboxes are made. It is short, because the path of tmux's socket has a length limit. Git is much quicker in
 * memory, but a test whose commands run in the crew's sandbox stays on disk, since that hides /dev.
 */
export const TEMPORARY = !inject('asInstalled') && hasMemoryFolder() ? MEMORY : '/tmp'
export const ON_DISK = '/tmp'
