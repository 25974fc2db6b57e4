import { INBOX_DIR } from '../../config/paths.ts'
import { IDLE } from '../../inbox/views.ts'
import type { Change } from './plan.ts'

export const STATUS_FILE = `${INBOX_DIR}/status.md`

/** The status of a crew that has had no task yet. */
export function idleStatus(): Change {
  const status = { ...IDLE, timestamp: new Date().toISOString() }
  return { kind: 'create', path: STATUS_FILE, text: `${JSON.stringify(status)}\n` }
}
