import type { Change, Kept, Plan } from './plan.ts'

const REASONS: Record<Kept['template'], string> = {
  same: 'you edited it',
  newer: 'you edited it, and there is a newer version',
  unused: 'you edited it; the crew no longer uses it',
}

export function describePlan({ changes, kept }: Plan): string {
  const line = (verb: string, path: string, note?: string): string =>
    `  ${verb.padEnd(7)} ${path}${note ? ` (${note})` : ''}`
  const lines = [
    ...changes.map((change) => line(change.kind, change.path, noteOn(change))),
    ...kept.map(({ path, template }) => line('keep', path, REASONS[template])),
  ]
  if (kept.some(({ template }) => template === 'newer')) {
    lines.push('`agentcrew sync --force` takes the newer versions, and keeps each edited file as a backup.')
  }
  return lines.join('\n')
}

function noteOn(change: Change): string | undefined {
  if (change.kind === 'append') return change.text.trim()
  if (change.kind === 'move') return `to ${change.to}`
  return change.kind === 'update' && change.backup ? `yours is kept as ${change.backup}` : undefined
}

/** The plan for scripts: what happens to which file, without the files' text. */
export function summarizePlan({ changes, kept }: Plan): { changes: object[]; kept: Kept[] } {
  return { changes: changes.map((change) => ({ ...change, text: undefined, executable: undefined })), kept }
}
