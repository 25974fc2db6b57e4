// Reads the whole journal, unlike any other command, and mends what it can.

import { INBOX_DIR } from '../../config/paths.ts'
import { Journal } from '../../inbox/journal.ts'
import { repairEntries } from '../../inbox/journal-repair.ts'
import { inboxPath, storePath } from '../../inbox/paths.ts'
import { type Finding, failure, ok, warning } from '../../roles/requirements/finding.ts'
import { listFolder, readIfExists } from '../../system/files.ts'

export const JOURNAL_CHECK = 'journal'
const DAY_MS = 24 * 3_600_000

export function checkJournal(root: string): Finding[] {
  const numbers = [inboxPath(root, 'journal'), storePath(root, 'journal')].flatMap((folder) => listFolder(folder))
  const last = numbers.reduce((most, name) => Math.max(most, Number(/^(\d+)\.json$/.exec(name)?.[1] ?? 0)), 0)
  if (!last) return []
  const lost = repairEntries(
    new Journal(root),
    Array.from({ length: last }, (_, index) => index + 1),
  )
  if (!lost.length) return [ok(JOURNAL_CHECK, `${last} entries, all sound`), ...recentFailure(root)]
  const fix = `Restore it from a backup of yours. Or keep what you need from ${INBOX_DIR}, where tasks and reports are plain files, then run \`agentcrew stop --force --purge\`. Your commits and files stay.`
  return [failure(JOURNAL_CHECK, `damaged or missing, with no sound copy: ${lost.join(', ')}`, fix)]
}

function recentFailure(root: string): Finding[] {
  const [, at = '', text] =
    [...(readIfExists(inboxPath(root, 'errors.log')) ?? '').matchAll(/^(\d{4}-\S+Z) (.*)/gm)].at(-1) ?? []
  if (!(Date.now() - Date.parse(at) < DAY_MS)) return []
  return [warning('background', `a process of the crew failed at ${at}: ${text}`, `Read ${INBOX_DIR}/errors.log.`)]
}
