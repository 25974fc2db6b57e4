// PermissionRequest: the dialog shows while this waits, and closes if this answers.
import { watchDialog } from '../agents/claude/dialog.ts'
import { answerHook } from '../agents/hook-io.ts'
import { askPermission, refusalOf } from '../crew/roles/permission.ts'
import { runHook } from './run-hook.ts'

void runHook(async (crew, { role }, input) => {
  const isClosed = watchDialog(input, performance.timeOrigin)
  const answer = await askPermission(crew, role, input.tool_name ?? 'a tool', input.tool_input ?? {}, isClosed)
  if (answer === undefined) return
  answerHook(input, {
    decision: answer === 'yes' ? { behavior: 'allow' } : { behavior: 'deny', message: refusalOf(answer) },
  })
})
