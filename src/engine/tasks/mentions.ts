// Escapes `@` mentions and issue-closing keywords in text that the crew passes on, so that they have no effect.

/** U+2060 WORD WORD_JOINER: invisible, and not valid in a user name. */
export const WORD_JOINER = '\u2060'

/** Whether the text after `@` may name a file, an MCP resource or an agent. A diff hunk's `@@` does not. */
function mayBeAttached(following: string): boolean {
  return /^(?!@\s)([^\s@]*[./~":@]|agent-)/.test(following)
}

/** Claude Code attaches what a prompt names after `@`, whatever the role may read. */
export function withoutAgentMentions(text: string, isAttached = mayBeAttached): string {
  return text.replace(/(?<![!-~])@/g, (sign, at: number) => (isAttached(text.slice(at + 1)) ? '\\@' : sign))
}

/** Stops `@name` from notifying anyone. Links and fenced code notify nobody, and stay unchanged for copying. */
export function withoutPersonMentions(text: string): string {
  return text.replace(
    /(^```[\s\S]*?^```|(?<![^\s(<])https?:\/\/[a-z\d-]+\.[a-z][\w./-]*\/@)|(?<![\w`])@(?=\w)/gm,
    (_, kept?: string) => kept ?? `@${WORD_JOINER}`,
  )
}

/** The keywords of GitHub, GitLab and Linear, also in Markdown emphasis. GitLab takes any link for a reference. */
const CLOSING_KEYWORD =
  /(?<![a-z])(clos|fix|resolv|implement|complet)(?=[a-z]*[:*_]{0,4}\s+(issues?\s+)?(\S*(#\d|:\/\/|\/issues\/\d)|[*_[]*[a-z]\w*-\d|\[issue:\d))/gi

/** Breaks keywords such as "Fixes #12", so that text from a model cannot close an issue. */
export function withoutClosingKeywords(text: string): string {
  return text.replace(CLOSING_KEYWORD, `$1${WORD_JOINER}`)
}

/** Not keys such as `SHOP-7`: commit conventions often require one after `fix:`, and `UTF-8` looks the same. */
const CLOSING_IN_SUBJECT =
  /\b((?:clos|fix|resolv|implement)[a-z]*:? +(?:issues? +)?)([\w./-]*#\d+|G[HL]-\d+|https?:\/\/\S+\/\d+)\b/gi

/**
 * Puts the reference of "fixes #12" in parentheses, where it closes nothing. A joiner would break the type in `fix: #12`.
 * A `title` that begins with such words means them, so that issue is still closed.
 */
export function subjectWithoutClosing(subject: string, title = ''): string {
  const [first] = title.matchAll(CLOSING_IN_SUBJECT)
  const intended = first?.index === 0 ? first[2] : undefined
  return subject.replace(CLOSING_IN_SUBJECT, (whole, words: string, reference: string) =>
    reference === intended ? whole : `${words}(${reference})`,
  )
}
