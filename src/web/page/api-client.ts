// Requests to the dashboard's server. The cookie that came with the page carries the token.

const TIMEOUT_MS = 60_000

export class ApiError extends Error {
  constructor(
    message: string,
    /** The HTTP status, or 0 if there was no response. */
    readonly status: number,
    readonly next?: string,
  ) {
    super(message)
  }
}

/** A path under the API. Each value stays one segment, whatever it contains. */
export function path(fixed: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(fixed, ...values.map(encodeURIComponent))
}

export async function get<T>(to: string): Promise<T> {
  return (await request(to)).json()
}

export async function post<T>(to: string, body: object = {}): Promise<T> {
  const headers = { 'content-type': 'application/json' }
  return (await request(to, { method: 'POST', headers, body: JSON.stringify(body) })).json()
}

/** For an action whose response is of no use. `outcome` is what the user is told if it succeeds. */
export async function postThenSay(to: string, outcome: string, body?: object): Promise<string> {
  await post(to, body)
  return outcome
}

export function toApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError(String(error), 0)
}

async function request(to: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(`/api/v1${to}`, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new ApiError('The dashboard’s server does not answer.', 0, 'Run `agentcrew ui`.')
  })
  if (response.ok) return response
  const { error }: { error?: { message: string; next?: string } } = await response.json().catch(() => ({}))
  throw new ApiError(error?.message ?? `The server answered ${response.status}.`, response.status, error?.next)
}
