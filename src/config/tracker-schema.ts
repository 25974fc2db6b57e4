// The config's `tracker` block.

import type { Tracker } from '../engine/setup/setup.ts'
import { TRACKERS } from '../engine/setup/source.ts'
import { choice, duration, durationToSeconds, flag, list, name, section, text } from './fields.ts'

export const STAGE_PREFIX = 'crew:'

export function isStageLabel(label: string): boolean {
  return label.toLowerCase().startsWith(STAGE_PREFIX)
}

const label = text
  .refine((value) => !value.includes(','), 'must be one label. Write several as a list: [bug, chore].')
  .refine((value) => !isStageLabel(value), `cannot begin with "${STAGE_PREFIX}", as the labels of the stages do.`)

const block = section({
  backend: choice(TRACKERS).describe('The issue tracker.'),
  repository: text
    .optional()
    .describe('On GitHub or GitLab, `owner/name` or a URL. Defaults to the repository that work is delivered to.'),
  team: text.optional().describe("In Linear, the team's key, such as `ENG`, or its name."),
  user: text
    .optional()
    .describe('Take only issues that are assigned to this user, or that this user opened and nobody is assigned to.'),
  labels: list(label)
    .default([])
    .describe('Take only issues with one of these labels. Issues that the crew files get the first label.'),
  trust: choice(['writers', 'everyone'])
    .default('writers')
    .describe(
      '`writers` takes only issues that someone with write access opened or labelled. Use `everyone` only for a private tracker.',
    ),
  flow: name.optional().describe('The flow that issues follow. Defaults to the default flow.'),
  findings: flag.default(true).describe('File the problems that the crew finds as issues.'),
  every: duration.default('10m').describe('How often to look for new issues while a trigger is on.'),
})

export const trackerSchema = block.superRefine(({ backend, repository, team }, context) => {
  const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message })
  if (backend === 'linear' && !team) refuse('team', "is missing. It must be the team's key, such as ENG.")
  if (backend === 'linear' && repository) refuse('repository', 'is for GitHub and GitLab. Linear has a "team".')
  if (backend !== 'linear' && team) refuse('team', `is for Linear. With ${backend}, name a "repository".`)
})

export function toTracker(written: ReturnType<typeof block.parse>, defaultFlow: string): Tracker {
  const { backend, repository, team, user, labels, trust, flow = defaultFlow, findings, every } = written
  return {
    backend,
    name: team ?? repository ?? null,
    user: user?.replace(/^@/, '') ?? null,
    labels,
    trust,
    flow,
    findings,
    everySeconds: durationToSeconds(every),
  }
}
