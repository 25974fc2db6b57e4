// A common interface to the pull or merge requests of one repository.
import type { ForgeCheck, ForgeRequest, ReviewComment } from '../engine/requests/next-action.ts'
import type { TitleAndBody } from './tracker.ts'

export interface FailedJob {
  name: string
  url: string | null
  /** Empty if the forge has no log, or denies access to it. */
  log: string
}

export interface Discussion {
  /** The comments that still apply, from any author. */
  remarks: ReviewComment[]
  objectors: string[]
}

export interface Requests {
  defaultBranch(): Promise<string>
  /** Lists the requests from the repository's own `branch`, newest first. Their mergeability is not computed. */
  listFromBranch(branch: string): Promise<ForgeRequest[]>
  /** Lists the hundred requests that changed last, latest first. Their mergeability is not computed. */
  listRecentlyUpdated(): Promise<ForgeRequest[]>
  /** Whether any request has ever targeted `branch`. */
  isTarget(branch: string): Promise<boolean>
  get(number: number): Promise<ForgeRequest>
  create(branch: string, target: string, text: TitleAndBody): Promise<ForgeRequest>
  updateText(number: number, text: Partial<TitleAndBody>): Promise<void>
  /** Returns the checks of the request's current head only. */
  checks(request: ForgeRequest): Promise<ForgeCheck[]>
  hasChecksOn(commit: string): Promise<boolean>
  /** Throws if the login cannot read enough of `branch`'s checks for a landing. Returns what it misses, if anything. */
  probeChecks(branch: string): Promise<string | undefined>
  failedJobs(request: ForgeRequest): Promise<FailedJob[]>
  discussion(number: number): Promise<Discussion>
  /** Whether the login is that of an app, an access token or a service account. */
  isBot(login: string): Promise<boolean>
  /** Whether the request is in a merge queue or train, or has just been merged by one. */
  isQueued(request: ForgeRequest): Promise<boolean>
  /**
   * Merges the request, or adds it to its target's merge queue or train. The forge refuses if the request's head has
   * changed. `message` is used for a direct squash.
   */
  merge(request: ForgeRequest, message: string): Promise<'merged' | 'queued'>
  /** Enables auto-merge for the request's head. Returns the reason if that is not possible. */
  mergeWhenReady(request: ForgeRequest): Promise<string | undefined>
}
