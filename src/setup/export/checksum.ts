// Exported text embeds its own hash, so that any clone can detect edits, even in files that git ignores.
import { EXPORT_MARK } from '../../config/exported.ts'
import { hashOf } from '../scaffold/hashes.ts'

const BLANK = '0'.repeat(12)

/** The mark before `withChecksum` fills in the hash. It must precede any user-written text. */
export function unhashedMark(host: string): string {
  return `agentcrew-export:${host}:${BLANK}`
}

/** The hash includes the path, so that a copy under another name counts as the user's file. */
export function withChecksum(path: string, text: string): string {
  const marked = (hash: string): string => text.replace(EXPORT_MARK, `agentcrew-export:$1:${hash}`)
  return marked(hashOf(`${path}\n${normalize(marked(BLANK))}`).slice(0, BLANK.length))
}

export function isSameText(one: string, other: string): boolean {
  return normalize(one) === normalize(other)
}

export function hostOf(text: string): string | undefined {
  return EXPORT_MARK.exec(text)?.[1]
}

/** Returns why `host` may not replace the text at `path`, or undefined if it may. */
export function whyNotReplaceable(path: string, text: string, host: string): string | undefined {
  const owner = hostOf(text)
  if (!owner) return 'it is yours'
  if (owner !== host) return `it was exported for ${owner}`
  return withChecksum(path, text) === text ? undefined : 'you edited it'
}

/** Ignores the line-end and whitespace changes that git or an editor makes automatically. */
function normalize(text: string): string {
  return text.replaceAll('\r\n', '\n').trim()
}
