import type * as z from 'zod'
import type { ForgeClient } from './client.ts'
import type { Issues } from './issues.ts'
import type { Requests } from './requests.ts'

/**
 * Describes a forge's API and CLI. Each forge exports one from `forges/NAME/index.ts`.
 *
 * A forge must also be added in two other places:
 * - `sandbox/credentials.ts`: its CLI's login files, or sandboxed commands can read them.
 * - `engine/setup/ci-systems.ts`: its CI's config paths, or a task from an untrusted issue can change them.
 */
export interface ForgeKind {
  /** The display name, such as `GitHub`. */
  service: string
  /**
   * The CLI that holds the login. `program` must accept `api --include --method METHOD PATH`, with `--header HEADER
   * --input -` for a JSON body on stdin, and print the HTTP status line, the headers and the body, as `gh` does.
   * Users are told to log in with `auth login --hostname HOST`. The other fields are for `doctor`.
   */
  cli: { program: string; versionFlag: string; oldest: string; tried: string; install: string }
  /** The public host, such as `github.com`. */
  defaultHost: string
  /** Matches the host names for which `init` proposes this forge. */
  hostPattern: RegExp
  /** The environment variables that choose the CLI's host. The first is set for each call. */
  hostVariables: [string, ...string[]]
  /** Whether a repository's path may be longer than `owner/name`. */
  hasSubgroups: boolean
  /** Returns the prefix of a repository's API paths, such as `repos/owner/name`. */
  apiPathOf(path: string): string
  /** Reads the repository's path from the response about the repository itself. */
  pathSchema: z.ZodType<string>
  /** Matches the refusal of a write to a repository's former path. Reads are redirected. */
  movedPattern: RegExp
  /** Whether a `304 Not Modified` is exempt from the rate limit. The CLI must then accept `--header` on a GET. */
  hasFreeConditionalReads: boolean
  /** Returns the path under which the forge is installed on `host`, or ''. Absent if that is always the root. */
  subfolderOn?(host: string): Promise<string>
  /** The flag that the CLI needs to print a response with escape sequences, such as a job log. */
  rawTextFlag?: string
  /** The templates that `init` adds. One is skipped if an existing path, in lower case, matches `conflictsWith`. */
  templates: { source: 'issue' | 'request'; path: string; conflictsWith: RegExp }[]
  issues(client: ForgeClient): Issues
  requests(client: ForgeClient): Requests
}
