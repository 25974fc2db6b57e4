// Why a request to an agent failed, in the engine's words.
import { type AgentFailure, UNUSABLE_AGENT } from '../../engine/roles/failures.ts'
import { parseJson } from '../../system/files.ts'

/** The protocol has a code only for a login. Some agents give the model's HTTP status as the code. The first match counts. */
const CAUSE_PATTERNS: [error: string, sign: RegExp][] = [
  [
    'authentication_failed',
    /^(-32000|401) |unauthori[sz]ed|invalid_grant|api.?key.*(missing|not valid|invalid|expired)|(invalid|incorrect).*api.?key/i,
  ],
  ['billing_error', /^402 |credit balance|insufficient.(credit|balance|funds|quota)/i],
  ['oauth_org_not_allowed', /^403 /],
  ['model_not_found', /^404 |model.* (not found|does not exist)/i],
  ['rate_limit', /^429 |\b(rate|usage).?limit|too many requests|quota|resource.exhausted/i],
  ['server_error', /^5\d\d |overloaded|unavailable|server.error|fetch failed|(unable to|cannot) connect|ECONN/i],
]

export function failureOf(text: string, ownCode?: number): AgentFailure {
  // An agent may pass on the body of the model's answer.
  const { message = text, code = ownCode } =
    parseJson<{ error?: { message?: string; code?: number } } | null>(text)?.error ?? {}
  return { error: CAUSE_PATTERNS.find(([, sign]) => sign.test(`${code} ${message}`))?.[0] ?? 'unknown', message }
}

/** An error that the agent itself retries is one that passes with time. */
export function retriedFailureOf(message: string): AgentFailure {
  const failure = failureOf(message)
  return failure.error === 'unknown' ? { ...failure, error: 'server_error' } : failure
}

/** The agent cannot go on. The run waits, and has no verdict. */
export class AgentFailed extends Error {
  constructor(readonly failure: AgentFailure) {
    super(failure.message)
  }
}

/** Only the user can mend it, so they are asked at once. */
export function unusable(message: string): AgentFailed {
  return new AgentFailed({ error: UNUSABLE_AGENT, message })
}

/** Another process may do better, so it is retried. */
export function broken(message: string): AgentFailure {
  return { error: 'unknown', message }
}
