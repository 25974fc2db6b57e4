// What a program passes in. JavaScript callers and HTTP bodies have no compiler to check it.

import * as z from 'zod'
import { toolProposals } from '../config/proposals.ts'
import { VERDICTS } from '../engine/state/state.ts'
import { TRIGGER_ACTIONS } from '../pipeline/trigger.ts'
import { BadInput } from '../system/errors.ts'

export const text = z.string()
export const id = z.string('The id must be a string, such as TASK-1.')
const texts = z.array(text).optional()
const idempotencyKey = text.max(100).optional()

export const taskInput = z.strictObject({
  title: text,
  body: text.optional(),
  tags: texts,
  needs: texts,
  scope: texts,
  flow: text.optional(),
  role: text.optional(),
  domain: text.optional(),
  priority: z.number().optional(),
  idempotency_key: idempotencyKey,
})

export const runInput = z.strictObject({ role: text, prompt: text, max_budget_usd: z.number().positive().optional() })

export const reportInput = z.strictObject({
  verdict: z.enum(VERDICTS),
  body: text.default(''),
  files: texts,
  acceptance: z.array(z.strictObject({ met: z.boolean(), evidence: text })).optional(),
  accept: z.array(z.strictObject({ id: text, reason: text })).optional(),
  reservations: texts,
  tasks: toolProposals.optional(),
})

export const answerInput = z.strictObject({ answer: text })
export const messageInput = z.strictObject({ to: text, body: text, idempotency_key: idempotencyKey })
/** How many messages of the user's conversation with the lead to return. */
export const threadInput = z.strictObject({ last: z.int().min(1).default(20) })
export const newsInput = z.strictObject({ seq: z.int().min(0) })
export const amendInput = z.strictObject({
  text: text.optional(),
  body: text.optional(),
  title: text.optional(),
  add_rows: texts,
  drop_rows: texts,
})
export const commentsInput = z.strictObject({
  comments: z.array(
    z.strictObject({ path: text, line: z.int().min(1), removed: z.boolean().optional(), code: text.optional(), text }),
  ),
})
export const retryInput = z.strictObject({ guidance: text.optional() })
export const launchInput = z.strictObject({ roles: texts })
export const stopInput = z.strictObject({ force: z.boolean().optional() })
export const triggerInput = z.strictObject({ wish: z.enum(TRIGGER_ACTIONS), flow: text.optional() })
export const logInput = z.strictObject({ after: z.int().min(0).default(0) })

export function parseInput<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const problems = result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '))
  throw new BadInput(problems.slice(0, 10).join('\n'), 'Nothing was changed.')
}
