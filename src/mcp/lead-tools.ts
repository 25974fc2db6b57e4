// The lead's own tools. Those in CONFIRMED_TOOLS only run after the user has confirmed the call in Claude Code's dialog.

import * as z from 'zod'
import { describeAnswer } from '../engine/decide/answers.ts'
import { haltIfTooManyTasks } from '../engine/runs/turn-limits.ts'
import type { Setup } from '../engine/setup/setup.ts'
import { cancelTask, retryTask } from '../engine/tasks/steering.ts'
import { mayAddTask } from '../engine/tasks/tasks.ts'
import { submitAmendment } from '../pipeline/amend.ts'
import { answerAsUser } from '../pipeline/answer.ts'
import { taskWarnings } from '../pipeline/task-warnings.ts'
import { applyTaskCommand, submitTask } from '../pipeline/tasks.ts'
import { push } from '../pulls/push.ts'
import { commitAndReconcile } from '../runtime/reconcile.ts'
import { describeAmended, describeProgress, taskView } from '../views/tasks.ts'
import { type Tool, tool } from './tool.ts'

const list = z.array(z.string()).optional()
const task = z.string()

const card = z.object({ title: z.string(), brief: z.string(), artifact: z.string(), web: z.boolean().optional() })
const roleField = { role: z.string().optional() }
const domainFields = { domain: z.string().optional(), cards: z.record(z.string(), card).optional() }

export function leadTools(setup: Setup): Tool[] {
  return [addTaskTool(setup), ...steeringTools]
}

function addTaskTool({ domains, flows, defaultFlow }: Setup): Tool {
  const takesRole = flows[defaultFlow]?.steps.some(({ roleFromTask }) => roleFromTask)
  return tool(
    'add_task',
    "Start a task. `needs`: ids. `scope`: globs it may change. `priority`: 0 first, default 2. `with_changes`: start from the user's uncommitted edits and untracked `with_files`.",
    {
      title: z.string(),
      body: z.string(),
      tags: list,
      needs: list,
      scope: list,
      priority: z.number().optional(),
      flow: z.string().optional(),
      with_changes: z.boolean().optional(),
      with_files: list,
      // Every request carries this schema, so these fields are left out when the crew does not use them.
      ...(domains ? domainFields : ({} as typeof domainFields)),
      ...(takesRole ? roleField : ({} as typeof roleField)),
    },
    async (crew, role, { with_changes: withChanges, with_files: named = [], ...input }) => {
      if (!mayAddTask(crew.state, role)) await commitAndReconcile(crew, (d) => haltIfTooManyTasks(d, role))
      const files = withChanges || named.length ? named : undefined
      const id = await submitTask(crew, input, role, files)
      const added = `Added ${id}: ${describeProgress(taskView(crew, id))}. Mail will tell you when it needs you.`
      return [added, ...taskWarnings(crew, id)].join('\n')
    },
  )
}

const steeringTools: Tool[] = [
  tool(
    'amend_task',
    'Change an open task; never cancel for that. `text` adds, `body` replaces.',
    { task, text: z.string().optional(), body: z.string().optional(), drop_rows: list },
    async (crew, role, { task: id, ...amendment }) =>
      describeAmended(crew, await submitAmendment(crew, id, amendment, role)),
  ),
  tool('cancel_task', 'Cancel a task. Its changes are kept.', { task }, async (crew, role, input) => {
    const { result: id, dependents } = await applyTaskCommand(crew, (d) => cancelTask(d, input.task, role).id)
    return [`${id} is cancelled.`, ...dependents].join('\n')
  }),
  tool(
    'retry_task',
    'Retry a failed, cancelled or stuck task.',
    { task, guidance: z.string().optional() },
    async (crew, _role, { task, guidance }) => {
      const { result: id, dependents } = await applyTaskCommand(crew, (d) => retryTask(d, task, guidance).id)
      return [`${id} goes on: ${describeProgress(taskView(crew, id))}.`, ...dependents].join('\n')
    },
  ),
  tool(
    'decide',
    "Pass on the user's answer to an ask: yes, no or their words.",
    { ask: z.string(), answer: z.string() },
    async (crew, _role, { ask, answer }) => {
      const { result, dependents } = await answerAsUser(crew, ask, answer)
      return [describeAnswer(result, answer), ...dependents].join('\n')
    },
  ),
  tool('push', 'Push a branch.', { remote: z.string(), branch: z.string() }, (crew, _role, input) =>
    push(crew.root, input.remote, input.branch),
  ),
]
