// Edits the crew's section in a user-owned file. All other bytes are preserved, whatever the encoding.
import { hostOf, isSameText, unhashedMark, whyNotReplaceable, withChecksum } from './checksum.ts'

const BEGIN = /<!-- agentcrew:begin\b/g
const END = /<!-- agentcrew:end -->/g

export function sectionOf(host: string, path: string, body: string): string {
  const begin = `<!-- agentcrew:begin ${unhashedMark(host)} Once you edit this section, export leaves it alone. -->`
  // Escape anything in a role's description that looks like a marker.
  return withChecksum(
    path,
    `${begin}\n\n${body.replaceAll('<!-- agentcrew:', '<!-- agentcrew ')}\n\n<!-- agentcrew:end -->`,
  )
}

/** Returns the file with `section` in it, or a string that explains why it cannot be changed. */
export function withSection(host: string, path: string, file: Buffer, section: string): Buffer | string {
  if (file.includes(0) || /^(fffe|feff)/.test(file.toString('hex', 0, 2))) return 'it is not UTF-8 text'
  // Latin-1 has one character per byte, so string indexes are byte offsets.
  const bytes = file.toString('latin1')
  const lineEnd = /\r?\n/.exec(bytes)?.[0] ?? '\n'
  const encode = (text: string): Buffer => Buffer.from(text.replaceAll('\n', lineEnd))
  const [begin, ...moreBegins] = bytes.matchAll(BEGIN)
  const [end, ...moreEnds] = bytes.matchAll(END)
  if (!begin && !end) return Buffer.concat([file, encode(`${gapAfter(bytes)}${section}\n`)])
  if (!begin || !end || end.index < begin.index || moreBegins.length || moreEnds.length) {
    return 'it must have one agentcrew:begin and then one agentcrew:end, or neither'
  }
  const after = end.index + end[0].length
  const found = file.toString('utf8', begin.index, after)
  if (isSameText(found, section)) return file
  // One host's file may be a link to another's.
  const owner = hostOf(found) ?? host
  if (owner !== host) return `it has the section for ${owner}`
  if (whyNotReplaceable(path, found, host)) return 'you edited its agentcrew section'
  return Buffer.concat([file.subarray(0, begin.index), encode(section), file.subarray(after)])
}

function gapAfter(bytes: string): string {
  if (!bytes || /\n\r?\n$/.test(bytes.slice(-3))) return ''
  return bytes.endsWith('\n') ? '\n' : '\n\n'
}
