import { type Document, type LineCounter, parseAllDocuments, type YAMLError } from 'yaml'

export const QUOTING_HINT = 'If this is text, put it in quotes.'

const ADVICE: Record<string, string> = {
  BAD_SCALAR_START: QUOTING_HINT,
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put text that holds ": " in quotes.',
  MULTILINE_IMPLICIT_KEY: 'Check the indentation, and that each key is followed by ": ".',
  TAB_AS_INDENT: 'Indent with spaces.',
  TAG_RESOLVE_FAILED: QUOTING_HINT,
}

export function parseYaml(text: string, lineCounter?: LineCounter): Document.Parsed[] {
  // The parser's own search for repeated keys takes quadratic time.
  return parseAllDocuments(text, { lineCounter, prettyErrors: false, schema: 'core', merge: true, uniqueKeys: false })
}

/** YAML forbids tabs in indentation. Where no line starts with a space, each tab can only mean one level. */
export function withoutTabs(text: string): string {
  return /^ +\S/m.test(text) ? text : text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
}

/** Lines keep their numbers. */
export function withoutFence(text: string): string {
  const lines = text.split('\n')
  const first = lines.findIndex((line) => line.trim())
  const last = lines.findLastIndex((line) => line.trim())
  const fence = /^(`{3,}|~{3,}) *(ya?ml)?$/i.exec(lines[first]?.trim() ?? '')?.[1]
  // Without its closing line, the text may have been cut short.
  if (!fence || last === first || lines[last]?.trim() !== fence) return text
  return lines.with(first, '').with(last, '').join('\n')
}

/** Where `text` is not YAML, and why. A fence or a tab derails the parser, so what follows from one is left out. */
export function syntaxErrors(text: string, errors: YAMLError[]): [offset: number, message: string][] {
  if (errors.length === 0) return []
  const fences = [...text.matchAll(/^```/gm)]
  if (fences.length > 0) return fences.map(({ index }) => [index, 'This is a Markdown fence. Remove the line.'])
  const tooDeep = errors.find(({ code }) => code === 'RESOURCE_EXHAUSTION')
  if (tooDeep) return [[tooDeep.pos[0], 'Lists or maps are nested too deeply here.']]
  const tabs = errors.filter(({ code }) => code === 'TAB_AS_INDENT')
  const causes = tabs.length > 0 ? tabs : errors
  return causes.map(({ code, message, pos }) => [pos[0], `${message}. ${ADVICE[code] ?? ''}`.trim()])
}
