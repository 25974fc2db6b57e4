// A file in flows/. The validator, the JSON Schema for editors and docs/reference/config.md all come from here.

import { posix } from 'node:path'
import * as z from 'zod'
import { ACTIONS } from '../engine/setup/flow.ts'
import { isWithin } from '../engine/state/paths.ts'
import {
  asKeyword,
  choice,
  duration,
  flag,
  formatVersion,
  glob,
  ifText,
  isRecord,
  list,
  matching,
  name,
  section,
  text,
  wholeNumber,
} from './fields.ts'
import { INBOX_DIR } from './paths.ts'

const condition = z.preprocess(
  ifText((typed) => typed.trim().replace(/^(not\s+|!\s*)/, '!')),
  matching(/^(!|not )?[^\s!,]+$/, 'a tag or a mode, or "not" and one'),
)

function isValidOutputPath(path: string): boolean {
  // Case is ignored, as it is by the file systems of macOS.
  const parts = path.toLowerCase().split('/')
  if (['', '.', '..', '~'].includes(parts[0] ?? '') || path.endsWith('/') || path.includes('\\')) return false
  return !parts.includes('.git') && !isWithin(parts.join('/'), INBOX_DIR)
}

const output = z.preprocess(
  ifText((typed) => posix.normalize(typed.trim())),
  text.refine(isValidOutputPath, `must be a file in the repository, outside .git and ${INBOX_DIR}.`),
)

/** People write "QA". Role names are lower case, so it is unambiguous. */
const roleName = z.preprocess(ifText(asKeyword), name)

const taskRole = section({
  from: choice(['task']).describe("Use the task's own `role`."),
  default: roleName.describe('The role for a task that names none.'),
})
const roleList = list(roleName)

/** A union that picks its branch by shape, because zod's own would report the mistakes of every branch. */
const role = z
  .unknown()
  .transform((value, context): unknown => {
    const result = isRecord(value) ? taskRole.safeParse(value) : roleList.safeParse(value)
    for (const { path, message } of result.error?.issues ?? []) {
      context.addIssue({ code: 'custom', message, path: typeof value === 'string' ? [] : path })
    }
    return result.data
  })
  .pipe(z.union([roleList, taskRole]))

const onFail = section(
  {
    goto: name.optional().describe('The step to go back to: this one or an earlier one.'),
    max: wholeNumber(0, 100).optional().describe('How many times the task may be sent back.'),
    // biome-ignore lint/suspicious/noThenProperty: it is a key of the flow's file, and never a function
    then: choice(['ask', 'reject'])
      .default('ask')
      .describe('What happens after `max`: `ask` waits for you, and `reject` cancels the task.'),
  },
  {
    what: 'a map with goto and max, or "reject"',
    expand: ifText((typed) => (asKeyword(typed) === 'reject' ? Object.fromEntries([['then', typed]]) : typed)),
  },
).meta({ shorthand: 'string', dependencies: { goto: ['max'], max: ['goto'] } })

const spawns = section({
  flow: name.describe('The flow that the new tasks follow.'),
  max: wholeNumber(1, 100).default(10).describe('The most tasks that one report may add.'),
  draft: flag.default(false).describe('The new tasks start only after you approve them.'),
  wait: flag.default(true).describe('The parent task waits for the new tasks, and its later steps get their results.'),
  unique: flag.default(false).describe('Drop a new task if the flow has ever had one with the same key or title.'),
  max_open: wholeNumber(1, 1000).optional().describe('Add no task while that flow has this many open.'),
})

export const trigger = section({
  every: duration.describe('How often the flow starts, such as `30m`, `2h` or `1d`.'),
  roles: roleList.default([]).describe('The roles to use in rotation at the step with `role: { from: task }`.'),
})

export const stepSchema = section({
  name: name.describe("The step's name, which is part of each run's id."),
  role: role
    .optional()
    .describe(
      'Who does the step: a role, `human`, a list of roles that work in parallel and must all pass, or `{ from: task, default: ROLE }`.',
    ),
  action: choice(ACTIONS, { wait: 'is not supported by this version of agentcrew.' })
    .optional()
    .describe(
      'A built-in action instead of a role: `check` runs the format check, lint, build, type check and tests, `land` makes the commit, and `validate` checks newly written tickets.',
    ),
  when: list(condition)
    .default([])
    .describe(
      'Run the step only if all these conditions hold. Each is a tag, `supervised`, `autonomous` or `has-changes`. `not TAG` or `"!TAG"` negates one.',
    ),
  skip_if_only: list(glob)
    .optional()
    .describe('Skip the step if the task has changed files, and all of them match these globs.'),
  workspace: choice(['none'])
    .optional()
    .describe(
      "With `none`, one of the flow's first steps only reads, in your checkout, so no lane is set up for a task that ends there.",
    ),
  judge: flag.default(false).describe('The step is a review: the change cannot land until this step has passed it.'),
  fresh: flag
    .default(false)
    .describe('Do the step in a new conversation, as a headless run, even if the role has a pane.'),
  on_fail: onFail
    .optional()
    .describe('What happens when the step fails. `reject` cancels the task. If it is unset, the task waits for you.'),
  feedback: flag
    .default(false)
    .describe('Run the step only when the task is sent back: by `on_fail`, by your answer, or by review comments.'),
  defines: flag
    .default(false)
    .describe("The step's report replaces the task's body, including its acceptance criteria."),
  sets_criteria: flag
    .default(false)
    .describe("If the task has no acceptance criteria, take them from this step's report."),
  spawns: spawns.optional().describe("Lets the step's report add new tasks."),
  prompt: text.optional().describe('Instructions for this step, added to its assignment.'),
  artifact: name
    .optional()
    .describe("The name of the report's file: `result` gives `result-v1.md`. Defaults to the step's name."),
  output: output
    .optional()
    .describe(
      "Also write the report to this file in the repository. `{task}` is the task's id, and `{title}` its title.",
    ),
  deliverable: flag
    .default(false)
    .describe(
      "`output` is the task's result. It is written to your checkout, uncommitted, and never overwrites a file.",
    ),
  writes: list(glob)
    .optional()
    .describe(
      "Narrows the role's `writes`. A judge writes nothing unless this is set. Here, in `prompt` and in `skip_if_only`, `{documents}` is the documents' folder.",
    ),
  add_only: flag.default(false).describe('The step may add files, but not change existing ones.'),
  serve: flag.default(false).describe('Run the dev server during this step.'),
  phase: text.optional().describe("The `phase` that `status.md` shows during this step. Defaults to the step's name."),
})

export const workspace = choice(['lane', 'worktree', 'none', 'domain', 'in-place']).default('lane')

export const flowSchema = section({
  version: formatVersion('flow'),
  workspace: workspace.describe(
    "`lane` (or `in-place`) builds each task in a lane and commits it locally. `worktree` also asks before landing by default, and uses your forge if you have one. `none` has no lane and commits nothing. `domain` uses the setting of the task's domain.",
  ),
  exclusive: flag.default(false).describe('No other task starts while a task of this flow is open.'),
  must_verify: flag
    .default(false)
    .describe('Never land a change on which no test ran, even with your approval or `checks.allow_unverified`.'),
  trigger: trigger.optional().describe('Starts the flow on a schedule, after you run `agentcrew trigger on`.'),
  steps: z
    .array(stepSchema, {
      error: ({ input }) => `${input === undefined ? 'is missing. It ' : ''}must be a list of steps.`,
    })
    .min(1, 'must hold at least one step.')
    .describe('The steps, in order.'),
})

export type StepSettings = z.output<typeof stepSchema>
