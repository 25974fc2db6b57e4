// Classifies failed calls to a remote service.
import { JobFailed } from '../system/errors.ts'

/**
 * - `outage`: nothing was changed, and a later try may work.
 * - `rate-limit`: the same, after `waitMs`.
 * - `login`: nothing will work until the user has installed the client or logged in.
 * - `refused`: the service rejected this particular request. `status` says why.
 * - `unknown`: a write that may have taken effect. Check before repeating it.
 */
export type FailureKind = 'outage' | 'rate-limit' | 'login' | 'refused' | 'unknown'

export class ServiceFailed extends JobFailed {
  readonly status: number | undefined
  readonly waitMs: number | undefined

  constructor(
    readonly kind: FailureKind,
    message: string,
    details: { next?: string; status?: number; waitMs?: number } = {},
  ) {
    super(message, details.next)
    this.status = details.status
    this.waitMs = details.waitMs
  }
}

export function isServiceFailure(error: unknown, ...kinds: FailureKind[]): error is ServiceFailed {
  return error instanceof ServiceFailed && kinds.includes(error.kind)
}

export interface ServiceCall {
  /** As users know it, such as `GitHub`. */
  service: string
  method: string
  path: string
  /** The advice to show if the login is refused. */
  loginHint: string
}

/** The wait that GitHub recommends when a rate limit response gives no time. */
const DEFAULT_WAIT_MS = 60_000
const SHORTEST_WAIT_MS = 1000

/** For a call that got no answer, or one that cannot be read. */
export function noResponseError({ service, method, path }: ServiceCall, why: string, status?: number): ServiceFailed {
  const kind = method === 'GET' ? 'outage' : 'unknown'
  return new ServiceFailed(kind, `${service} failed at ${method} ${path}: ${why}`, { next: 'Try again later.', status })
}

/** For a response with an error status. `detail` is the service's own explanation. */
export function httpError(call: ServiceCall, status: number, headers: Headers, detail: string): ServiceFailed {
  const { service, method, path, loginHint } = call
  const why = `HTTP ${status}${detail && `, ${detail}`}`
  const isUsedUp = (headers.get('x-ratelimit-remaining') ?? headers.get('ratelimit-remaining')) === '0'
  // GitHub reports most rate limits with 403, and a secondary limit only in the message text.
  if (status === 429 || (status === 403 && (isUsedUp || headers.has('retry-after') || /rate limit/i.test(detail)))) {
    const waitMs = retryDelayOf(headers, isUsedUp)
    const next = `Try again in ${Math.ceil(waitMs / 1000)} s.`
    return new ServiceFailed('rate-limit', `${service}'s rate limit is reached (${why}).`, { next, status, waitMs })
  }
  if (status === 401)
    return new ServiceFailed('login', `${service} refused your login (${why}).`, { next: loginHint, status })
  if (status >= 500 || status === 408) return noResponseError(call, why, status)
  return new ServiceFailed('refused', `${service} refused ${method} ${path}: ${why}`, { status })
}

function retryDelayOf(headers: Headers, isUsedUp: boolean): number {
  const after = Number(headers.get('retry-after') ?? Number.NaN) * 1000
  const reset = Number(headers.get('x-ratelimit-reset') ?? headers.get('ratelimit-reset') ?? Number.NaN) * 1000
  // The server's own clock, since this machine's may be off.
  const now = Date.parse(headers.get('date') ?? '') || Date.now()
  const wait = [after, isUsedUp ? reset - now : Number.NaN].find(Number.isFinite) ?? DEFAULT_WAIT_MS
  return Math.max(wait, SHORTEST_WAIT_MS)
}

/** For `catch`: takes a refusal with one of these statuses for "there is none". */
export function unlessStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (isServiceFailure(error, 'refused') && statuses.includes(error.status ?? 0)) return
    throw error
  }
}

/** For `catch`: takes any refusal for "there is none". */
export function unlessRefused(error: unknown): undefined {
  if (!isServiceFailure(error, 'refused')) throw error
}
