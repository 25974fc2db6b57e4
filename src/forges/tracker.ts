// The interface that intake uses for any tracker. A person is identified by a unique name, such as a login.

import type { Source } from '../engine/setup/source.ts'
import type { IssueState } from '../engine/state/intake.ts'

/** The limit of GitLab and Linear. GitHub's is one more. */
export const MAX_ISSUE_TITLE = 255

/** The text of an issue or a request. */
export interface TitleAndBody {
  title: string
  body: string
}

export interface IssueFields extends TitleAndBody {
  /** Null where nobody can be named: a deleted account, or an integration. */
  author: string | null
  assignees: string[]
  labels: string[]
  isOpen: boolean
  /** When anything about the issue last changed, its labels included. */
  updatedAt: number
  /** The issue has fewer readers than a pull request for it would have. */
  isConfidential?: true
}

export interface TrackerIssue extends IssueFields {
  source: Source
  /** Written by an app installed in the repository, for example with a workflow's token. */
  isByApp: boolean
}

export interface IssueEvent {
  by: string | null
  at: number
}

export interface IssueComment {
  by: string | null
  body: string
}

export interface NewTrackerIssue extends TitleAndBody {
  /** A UUID, for trackers that can use it to reject a duplicate issue. */
  nonce: string
  labels: string[]
}

export interface TrackerIssueChange {
  body?: string
  add?: string[]
  remove?: string[]
  standing?: IssueState
  /** The issue is closed now, and the new status is an open one. */
  reopens?: boolean
}

/** Lists are complete and oldest first. A failed call throws `ServiceFailed`. */
export interface TrackerClient {
  listOpen(): Promise<TrackerIssue[]>
  /** Returns the issues with `text` in their body, including closed and newly created ones. */
  listContaining(text: string): Promise<TrackerIssue[]>
  /** Undefined if the issue has been deleted or moved away. */
  read(id: string): Promise<TrackerIssue | undefined>
  /** Returns who last added the label, and when, if the tracker has recorded it. */
  labelledBy(id: string, label: string): Promise<IssueEvent | undefined>
  /** Returns every edit of the title or the body, since a later edit may keep what an earlier one wrote. */
  edits(id: string): Promise<IssueEvent[]>
  comments(id: string): Promise<IssueComment[]>
  mayWrite(person: string): Promise<boolean>
  /** Resolves a name typed by the user to the tracker's unique name for that person. */
  identify(typed: string): Promise<string>
  create(issue: NewTrackerIssue): Promise<TrackerIssue>
  update(id: string, change: TrackerIssueChange): Promise<void>
  comment(id: string, body: string): Promise<void>
}
