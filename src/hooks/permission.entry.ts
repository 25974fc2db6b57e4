// PermissionRequest: the dialog shows while this waits, and closes if this answers.
import { answerHook } from '../agents/hook-io.ts'
import { askPermission } from '../crew/roles/permission.ts'
import { runHook } from './run-hook.ts'

await runHook(async (crew, { role }, input) => {
  const answer = await askPermission(crew, role, input.tool_name ?? 'a tool', input.tool_input ?? {})
  if (answer === undefined) return
  const message = answer === 'no' ? 'The user has refused this.' : `The user has refused this, and said: ${answer}`
  answerHook(input, { decision: answer === 'yes' ? { behavior: 'allow' } : { behavior: 'deny', message } })
})
