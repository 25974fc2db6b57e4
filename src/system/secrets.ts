// Finds secrets, and hides them in text before it is stored or shown to a model.
import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { tryOr } from './errors.ts'

const HIDDEN = '[hidden]'
/** A shorter value is a flag or a number, and would match all over a text. */
export const SHORTEST_SECRET = 8
/** Claude Code's dialog about an API key shows this many of the key's last characters. */
const SHOWN_SUFFIX_LENGTH = 20
const LARGEST_FILE_BYTES = 1024 * 1024

/** Long words match at the end of any word, as in PGPASSWORD. Short ones match only as whole words. */
const SECRET_WORD =
  /(TOKEN|SECRETS?|PASSW(OR)?DS?|PASSPHRASE|CREDENTIALS?|(API|ACCESS|SECRET|PRIVATE|MASTER|SIGNING|AUTH)KEYS?|SSHPASS)\d*$|^(KEYS?|AUTH|AUTHORIZATION|PAT|PASS|PW|JWT|BEARER|COOKIE|CREDS|DSN|SALT|WEBHOOK)\d*$/
/** Names that contain a secret word but hold an ordinary setting. */
const SETTING =
  /(^|_)(PUBLIC|PUBLISHABLE)_KEY$|^GIT_CONFIG_KEY_\d+$|(^|_)(MAX|MIN)_(\w+_)?(TOKEN|KEYS)$|^(SSH_AUTH_INFO|ZSH_\w+_KEYS?)$/
/** Suffixes of names whose value relates to a secret but is not one. */
const NON_SECRET_SUFFIX =
  /_(SOCK|FILE|PATH|DIR|HOST|PORT|USER|USERNAME|PROVIDER|METHOD|MODE|TYPE|TTL|TIMEOUT|REGION|ENABLED)$/
const URL_PASSWORD = /(:\/\/[^\s:/@"'<>\\]{0,256}:)([^\s/"<>\\]{1,512})@/g
/** The possible start of a URL with a password, at the end of a text. */
const PARTIAL_URL = /:(?:\/(?:\/[^\s/"<>\\]{0,769})?)?$/
const ASSIGNMENT = /([\w.-]{1,128})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s"'{[][^\r\n]*))/g
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)-----END/g

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toUpperCase()
    .split(/[^A-Z\d]+/)
}

export function isSecretName(name: string): boolean {
  const words = wordsOf(name)
  const plain = words.join('_')
  return !SETTING.test(plain) && (plain.endsWith('_PWD') || words.some((word) => SECRET_WORD.test(word)))
}

/** Paths such as that of `SSH_AUTH_SOCK` and local addresses are not hidden: that would only obscure the output. */
function holdsSecret(name: string, value: string): boolean {
  const isLocal = /^https?:\/\/(localhost|127\.0\.0\.1)(:\d+)?\/?$/.test(value)
  return isSecretName(name) && !NON_SECRET_SUFFIX.test(wordsOf(name).join('_')) && !isLocal
}

function passwordsIn(text: string): string[] {
  return [...text.matchAll(URL_PASSWORD)].flatMap(([, , password = '']) => {
    const decoded = password.replace(/%([0-7][\da-f])/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    )
    // A plain word such as `postgres` is a local default. It is hidden in the URL, and stays readable elsewhere.
    return /^[a-z]{1,12}$/.test(password) ? [] : [password, decoded]
  })
}

/** Reads `NAME=value`, as in .env and .npmrc, and `name: value`, as in YAML and JSON. */
function secretsInFile(path: string, names: string[]): string[] {
  const text = tryOr(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP'], '', () => {
    const found = statSync(path)
    return found.isFile() && found.size <= LARGEST_FILE_BYTES ? readFileSync(path, 'utf8') : ''
  })
  const assigned = [...text.matchAll(ASSIGNMENT)].flatMap(([, name = '', doubleQuoted, singleQuoted, bare = '']) => {
    if (!names.includes(name) && !holdsSecret(name, doubleQuoted ?? singleQuoted ?? bare)) return []
    if (doubleQuoted !== undefined)
      return [doubleQuoted, doubleQuoted.replace(/\\(.)/g, (_, char: string) => (char === 'n' ? '\n' : char))]
    return singleQuoted ?? bare.replace(/\s+#.*/, '')
  })
  // .npmrc puts a registry's address before the name.
  const ofRegistries = [...text.matchAll(/:_(?:authToken|auth|password)=["']?([^\s"']+)/g)].map(
    ([, value = '']) => value,
  )
  const keys = [...text.matchAll(PRIVATE_KEY)].map(([, body = '']) => body)
  // Such as config/master.key, which holds nothing else.
  const whole = isSecretName(basename(path)) && /^\S+$/.test(text.trim()) ? [text] : []
  return [...assigned, ...ofRegistries, ...keys, ...whole, ...passwordsIn(text)].filter(
    (value) => !/^\$\{\w+\}$/.test(value),
  )
}

/** A program may print a secret as JSON, in a URL, or with each of its lines indented. */
function encodingsOf(secret: string): string[] {
  const lines = secret.split(/\r?\n/).map((line) => line.trim())
  const longLines =
    lines.length > 1 ? lines.filter((line) => line.length >= 2 * SHORTEST_SECRET && !line.startsWith('-----')) : []
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(Buffer.from(secret).toString()), ...longLines]
}

/** The values to hide: those of secret-looking variables and of `names`, in `env` and in `files`, and passwords in URLs. */
export function secretsIn(env: NodeJS.ProcessEnv, files: string[], names: string[]): string[] {
  const ofVariables = Object.entries(env).flatMap(([name, value = '']) => [
    ...(names.includes(name) || holdsSecret(name, value) ? [value] : []),
    ...passwordsIn(value),
  ])
  const values = [...ofVariables, ...files.flatMap((file) => secretsInFile(file, names))].map((value) => value.trim())
  return [...new Set(values.filter((value) => value.length >= SHORTEST_SECRET).flatMap(encodingsOf))]
}

type Span = [start: number, end: number]

/** The ranges of `text` to hide, sorted, with overlapping ones merged. */
function spansIn(text: string, secrets: string[]): Span[] {
  const spans = [...text.matchAll(URL_PASSWORD)].map(
    ({ index, 0: all, 1: before = '' }): Span => [index + before.length, index + all.length - 1],
  )
  for (const secret of secrets)
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) spans.push([at, at + secret.length])
  const joined: Span[] = []
  for (const span of spans.sort(([a], [b]) => a - b)) {
    const last = joined.at(-1)
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1])
    else joined.push(span)
  }
  return joined
}

function hide(text: string, spans: Span[]): string {
  const shown = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start))
  return [...shown, text.slice(spans.at(-1)?.[1] ?? 0)].join(HIDDEN)
}

/** The index of a suffix of `text` that the next chunk could complete into `secret`, or else the text's length. */
function partialSecretStart(text: string, secret: string): number {
  let at = text.indexOf(secret.charAt(0), text.length - secret.length + 1)
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(secret.charAt(0), at + 1)
  return at < 0 ? text.length : at
}

/** The index of `://` if `cut` falls inside a URL that may have a password, or else `cut`. */
function partialUrlStart(text: string, cut: number): number {
  return PARTIAL_URL.exec(text.slice(0, cut))?.index ?? cut
}

/** Hides secrets in streamed output. Only a suffix that may be the start of a secret is buffered, until `end`. */
export function createMasker(secrets: string[]): { write(text: string): string; end(): string } {
  const known = secrets.filter(Boolean)
  let pending = ''
  return {
    write(chunk) {
      const text = pending + chunk
      const spans = spansIn(text, known)
      let cut = Math.min(text.length, ...known.map((secret) => partialSecretStart(text, secret)))
      for (let before = -1; before !== cut; ) {
        before = cut
        cut = partialUrlStart(text, spans.find(([start, end]) => start < before && before < end)?.[0] ?? cut)
      }
      pending = text.slice(cut)
      const complete = spans.filter(([, end]) => end <= cut)
      return hide(text.slice(0, cut), complete)
    },
    end() {
      const rest = pending
      pending = ''
      return hide(rest, spansIn(rest, known))
    },
  }
}

/** Hides the environment's secrets in a complete text, such as one that is written to the inbox. */
export function withoutSecrets(text: string, env = process.env): string {
  const secrets = secretsIn(env, [], []).flatMap((secret) => [secret, secret.slice(-SHOWN_SUFFIX_LENGTH)])
  return hide(text, spansIn(text, secrets))
}
