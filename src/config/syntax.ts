import type { YAMLError } from 'yaml'

export const QUOTE_IT = 'If this is text, put it in quotes.'

const ADVICE: Record<string, string> = {
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put text that holds ": " in quotes.',
  DUPLICATE_KEY: 'This key is already set above.',
  MULTILINE_IMPLICIT_KEY: 'Check the indentation, and that each key is followed by ": ".',
  TAB_AS_INDENT: 'Indent with spaces.',
  TAG_RESOLVE_FAILED: QUOTE_IT,
}

/** Where `text` is not YAML, and why. A fence or a tab derails the parser, so what follows from one is left out. */
export function syntaxMistakes(text: string, errors: YAMLError[]): [offset: number, message: string][] {
  if (errors.length === 0) return []
  const fences = [...text.matchAll(/^```/gm)]
  if (fences.length > 0) return fences.map(({ index }) => [index, 'This is a Markdown fence. Remove the line.'])
  const tooDeep = errors.find(({ code }) => code === 'RESOURCE_EXHAUSTION')
  if (tooDeep) return [[tooDeep.pos[0], 'Lists or maps are nested too deeply here.']]
  const tabs = errors.filter(({ code }) => code === 'TAB_AS_INDENT')
  const causes = tabs.length > 0 ? tabs : errors
  return causes.map(({ code, message, pos }) => [pos[0], `${message}. ${ADVICE[code] ?? ''}`.trim()])
}
