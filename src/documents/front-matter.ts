// Front matter is YAML that is mostly typed by people who do not think of it as YAML.

export const NEEDS_KEYS = ['needs', 'blocked_by', 'depends_on']
const LIST_KEYS = [...NEEDS_KEYS, 'tags', 'scope']
export const KEYS = ['id', 'title', 'parent', ...LIST_KEYS, 'priority', 'check', 'flow', 'role']

export interface Parts {
  /** With as many lines before it as the file has, so that its line numbers are the file's. */
  yaml: string
  /** Undefined if the front matter is never closed. */
  body: string | undefined
}

/** The key that `written` is another spelling of, as `blockedBy` and `Blocked-By` are of `blocked_by`. */
export function keyOf(written: string): string | undefined {
  const plain = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '')
  return KEYS.find((key) => plain(key) === plain(written))
}

export function splitFrontMatter(text: string): Parts | undefined {
  const lines = text.split('\n')
  const first = lines.findIndex((line) => line.trim() !== '')
  if (!/^-{3,}$/.test(lines[first]?.trim() ?? '')) return undefined
  const last = lines.findIndex((line, index) => index > first && /^(-{3,}|\.{3})$/.test(line.trimEnd()))
  const yaml = lines.slice(0, last < 0 ? undefined : last).map((line, index) => (index > first ? line : ''))
  return { yaml: yaml.join('\n'), body: last < 0 ? undefined : lines.slice(last + 1).join('\n') }
}

/** Puts quotes where YAML would misread `title: Fix: #12` or `scope: [*.md]`. Each line stays where it is. */
export function quoteValues(yaml: string): string {
  // Text from a web page has no-break spaces, which look like spaces and are none to YAML or to a shell.
  const lines = yaml.replace(/[\u00A0\u202F]/g, ' ').split('\n')
  let key = ''
  const quoted = lines.map((line, index) => {
    const [, name, gap, after] = /^([A-Za-z][\w -]*):(\s*)(.*)$/.exec(line) ?? []
    const [, dash, item] = /^(\s*-\s+)(\S.*)$/.exec(line) ?? []
    if (name) key = keyOf(name) ?? ''
    const value = (after ?? item ?? '').trim()
    const goesOn = name ? /^\s+[^\s#]/.test(lines[index + 1] ?? '') : false
    if (!value || goesOn || /^([|>][-+\d]*|#(?!\d).*)$/.test(value)) return line
    if (LIST_KEYS.includes(key))
      return name ? `${name}: ${quoteList(value)}` : `${dash}${quoteItem(uncommented(value))}`
    if (!name || (!gap && !key)) return line
    if (key === 'title' || key === 'check') return `${name}: ${quoteText(value, key)}`
    return `${name}: ${key || /^[[{&]/.test(value) ? value.replace(/^#\d+$/, '"$&"') : quoteText(value, key)}`
  })
  return quoted.join('\n')
}

const QUOTED = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(\s+#.*)?$/

function quoteText(value: string, key: string): string {
  const isList = key === 'check' && /^\[[^\s[].*\]$/.test(value)
  if (isList || QUOTED.test(value) || /^(~|null)$/.test(value)) return value
  // A title may hold a "#", so only one that is set apart starts a comment.
  return JSON.stringify(unwrapped(value.replace(/(\s\s|\t)#\s.*/, '').trim()))
}

function quoteList(value: string): string {
  const written = uncommented(value)
  const items = splitList(written)
  // A list that is open at the end of the line goes on below, or is a mistake that YAML will name.
  if (!items) return value
  const inner = items.length === 1 && /^\[(.*)\]$/.exec(written)?.[1]
  return `[${(inner === '' ? [] : (inner && splitList(inner)) || items).map(quoteItem).join(', ')}]`
}

function quoteItem(item: string): string {
  return QUOTED.test(item) ? item : JSON.stringify(unwrapped(item))
}

/** `#12` is no comment: as one, it would drop a need without a word. */
function uncommented(value: string): string {
  return value.replace(/^((?:"[^"]*"|'[^']*'|[^"'])*?)\s#(?!\d).*/, '$1').trim()
}

/** Without the backticks of Markdown, or the curly quotes of a word processor. */
function unwrapped(value: string): string {
  return /^(`[^`]*`|“[^”]*”|‘[^’]*’)$/.test(value) ? value.slice(1, -1) : value
}

/** Splits at the commas outside quotes, brackets and braces. Undefined if one of those is left open. */
export function splitList(text: string): string[] | undefined {
  const items = ['']
  let depth = 0
  for (const [token] of text.matchAll(/"[^"]*"|(?<!\w)'[^']*'|./gs)) {
    if (token === '[' || token === '{') depth++
    if (token === ']' || token === '}') depth--
    if (token === ',' && depth === 0) items.push('')
    else items[items.length - 1] += token
  }
  return depth === 0 ? items.map((item) => item.trim()).filter(Boolean) : undefined
}
