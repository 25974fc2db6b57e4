// JSON over HTTPS, for services that have no CLI. A token leaves this file only in a request's header.
import { JobFailed } from '../system/errors.ts'
import { parseJson } from '../system/files.ts'

export interface Service {
  /** The display name, such as `Linear`. */
  name: string
  url: string
  /** The environment variables for the token, and for overriding `url`. */
  tokenVariable: string
  urlVariable: string
  /** The value of the Authorization header. */
  authorize: (token: string) => string
}

export interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE'
  /** Appended to the service's URL. May include a query. */
  path?: string
  body?: unknown
  timeoutMs?: number
}

export interface Reply {
  status: number
  headers: Headers
  /** Undefined if the body is not JSON, such as a gateway's error page. */
  body: unknown
}

/** The request may or may not have taken effect. */
export class NoResponseError extends JobFailed {}

const TIMEOUT_MS = 30_000
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

/** Returns the response whatever its status, since each service reports errors differently. */
export async function callJson(service: Service, call: Call, env = process.env): Promise<Reply> {
  const { method, path = '', body, timeoutMs = TIMEOUT_MS } = call
  const token = tokenOf(service, env)
  const url = addressOf(service, env) + path
  // Services quote a token that they reject, and people paste tokens into issues.
  const hideToken = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replaceAll(token, '[hidden]') : value
  try {
    const response = await fetch(url, {
      method,
      headers: {
        authorization: service.authorize(token),
        accept: 'application/json',
        'content-type': 'application/json',
      },
      body: JSON.stringify(body),
      // A redirect would take the request to an address that the user has not named.
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    })
    return { status: response.status, headers: response.headers, body: parseJson(await response.text(), hideToken) }
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException }
    const why = name === 'TimeoutError' ? `within ${timeoutMs / 1000} s` : `(${cause?.code ?? 'the connection failed'})`
    throw new NoResponseError(`${service.name} did not answer ${why}.`)
  }
}

function tokenOf({ name, tokenVariable }: Service, env: NodeJS.ProcessEnv): string {
  const token = env[tokenVariable]?.trim()
  const next = `Set it to your token for ${name}. A crew that is running needs \`agentcrew stop\` to see it.`
  if (!token) throw new JobFailed(`${tokenVariable} is not set.`, next)
  if (/[^!-~]/.test(token))
    throw new JobFailed(`${tokenVariable} holds a space or a character that no token has.`, next)
  return token
}

function addressOf({ url, urlVariable }: Service, env: NodeJS.ProcessEnv): string {
  const address = env[urlVariable]?.trim() || url
  const parsed = URL.canParse(address) ? new URL(address) : undefined
  const isPrivate = parsed?.protocol === 'https:' || (parsed?.protocol === 'http:' && LOOPBACK.test(parsed.hostname))
  if (isPrivate) return address.replace(/\/+$/, '')
  throw new JobFailed(
    `${urlVariable} must be an https address, since a token is sent there.`,
    `Unset it to use ${url}.`,
  )
}
