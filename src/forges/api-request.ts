// Sends one request through `gh api` or `glab api`. The CLI holds the login, so no token passes through here.

import { toUSVString } from 'node:util'
import { httpError, noResponseError, type ServiceCall, ServiceFailed } from '../git/service-failure.ts'
import { parseJson } from '../system/files.ts'
import { NotInstalled, TimedOut, tryProgram } from '../system/program.ts'
import { withoutSecrets } from '../system/secrets.ts'
import { oneLine } from '../system/truncate.ts'
import type { ForgeClient } from './client.ts'

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'

export interface ApiResponse {
  attempt: ServiceCall
  status: number
  headers: Headers
  text: string
}

export const NOT_MODIFIED = 304
const DEFAULT_TIMEOUT_SECONDS = 60
const MAX_ERROR_CHARACTERS = 400
const GH_NEEDS_LOGIN = 4
const RESPONSE_HEAD = /^HTTP\/[\d.]+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/
/** Errors which show that the request never left this machine. */
const NOT_CONNECTED = /dial (tcp|unix)|error connecting to|x509:/

/** Disables colour, debug traces and update notices in the CLI's output. */
const PLAIN_OUTPUT_ENV = {
  NO_COLOR: '1',
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  GLAB_DEBUG_HTTP: undefined,
  DEBUG: undefined,
  GH_NO_UPDATE_NOTIFIER: '1',
  GLAB_CHECK_UPDATE: 'false',
}

/** Returns a successful or `NOT_MODIFIED` response, or throws `ServiceFailed`. Never retries. */
export async function sendApiRequest(
  { kind, repository }: ForgeClient,
  method: Method,
  path: string,
  body?: unknown,
  flags: string[] = [],
): Promise<ApiResponse> {
  const { service, hostVariables } = kind
  const client = kind.cli.program
  const loginHint = `Run \`${client} auth login --hostname ${repository.host}\`.`
  const attempt = { service, method, path: path.replace(/\?.*/, ''), loginHint }
  // glab does not set a content type by itself.
  const bodyArgs = body === undefined ? [] : ['--header', 'Content-Type: application/json', '--input', '-']
  const args = ['api', '--include', '--method', method, ...bodyArgs, ...flags, path]
  const timeoutSeconds = Number(process.env.FORGE_TIMEOUT_SECONDS) || DEFAULT_TIMEOUT_SECONDS
  const { ok, code, stdout, stderr, error } = await tryProgram(client, args, {
    // Inside a checkout glab would prefer the host of its remotes.
    cwd: '/',
    // `--hostname` takes no port.
    env: { ...process.env, ...PLAIN_OUTPUT_ENV, [hostVariables[0]]: repository.host },
    // Text that was cut to a limit may end in half an emoji, which is not valid Unicode.
    input: JSON.stringify(body, (_, value) => (typeof value === 'string' ? toUSVString(value) : value)),
    timeoutSeconds,
  })
  if (error instanceof NotInstalled)
    throw new ServiceFailed('login', `${client} was not found.`, { next: `Install ${service}'s CLI. ${loginHint}` })
  const [head, statusCode, fields = ''] = RESPONSE_HEAD.exec(stdout) ?? []
  const errorText = error instanceof TimedOut ? error.message : shortErrorText(stderr) || `${client} gave no answer`
  if (head === undefined) {
    if (code === GH_NEEDS_LOGIN || /auth login|invalid_grant/.test(stderr))
      throw new ServiceFailed('login', `${client} is not logged in to ${repository.host}.`, { next: loginHint })
    if (!NOT_CONNECTED.test(stderr)) throw noResponseError(attempt, errorText)
    throw new ServiceFailed('outage', `${repository.host} cannot be reached: ${errorText}`, {
      next: 'Try again later.',
    })
  }
  const [status, headers, text] = [Number(statusCode), headersOf(fields), stdout.slice(head.length)]
  if (status === NOT_MODIFIED) return { attempt, status, headers, text }
  if (status >= 300) throw httpError(attempt, status, headers, shortErrorText(errorMessageIn(text)))
  const graphError = path === 'graphql' && shortErrorText(graphErrorsIn(text))
  // GraphQL reports errors with status 200, and gh then exits with 1.
  if (graphError && /rate limit/i.test(graphError)) throw httpError(attempt, 429, headers, graphError)
  if (graphError) throw new ServiceFailed('refused', `${service} says: ${graphError}`, { status })
  // The answer broke off after its head.
  if (!ok) throw noResponseError(attempt, errorText)
  return { attempt, status, headers, text }
}

function headersOf(fields: string): Headers {
  const pairs = [...fields.matchAll(/^([\w-]+): ([ -~]*)\r?$/gm)]
  return new Headers(pairs.map(([, name = '', value = '']): [string, string] => [name, value]))
}

/** GitHub sends `message` and `errors`. GitLab sends `message` (maybe a map) or `error`. A gateway sends HTML. */
function errorMessageIn(text: string): string {
  const body = parseJson<Record<string, unknown> | null>(text)
  if (body == null) return text.includes('<') ? '' : text
  const parts = [body.message, body.errors, body.error_description ?? body.error].filter(Boolean)
  return parts.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join(' ')
}

function graphErrorsIn(text: string): string {
  const errors = parseJson<{ errors?: unknown }>(text)?.errors
  return Array.isArray(errors) ? errors.map((error) => error?.message).join(' ') : ''
}

function shortErrorText(text: string): string {
  return oneLine(withoutSecrets(text)).slice(0, MAX_ERROR_CHARACTERS)
}
