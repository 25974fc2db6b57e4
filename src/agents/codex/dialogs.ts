// The app server's requests that the terminal shows as dialogs, and what answers them.
import type { Dialog } from '../session.ts'
import type { Message } from './app-server.ts'

export interface Asked {
  itemId?: string
  command?: string
  reason?: string
  permissions?: object
  serverName?: string
  message?: string
  questions?: { question: string }[]
  _meta?: { codex_approval_kind?: string; tool_name?: string; tool_params?: object }
}

/** `changes` are those of the patch that it is about, if it is about one. */
export function dialogOf(
  { method, params = {} }: Message<Asked>,
  changes: object | undefined,
  reply: (result: object) => void,
): Omit<Dialog, 'closed'> | undefined {
  const { command, reason, permissions, serverName, message = '', questions = [], _meta: meta } = params
  const allowing = (tool: string, input: object, yes: object, no: object): Omit<Dialog, 'closed'> => ({
    text: tool,
    request: { tool, input, answer: (isAllowed) => reply(isAllowed ? yes : no) },
  })
  const decisions = [{ decision: 'accept' }, { decision: 'decline' }] as const
  switch (method) {
    case 'item/commandExecution/requestApproval':
      return allowing('the shell outside its sandbox', { command: command ?? reason }, ...decisions)
    case 'item/fileChange/requestApproval':
      return allowing('a patch outside its sandbox', { changes }, ...decisions)
    case 'item/permissions/requestApproval':
      return allowing('a wider sandbox', { permissions, reason }, { permissions, scope: 'turn' }, { permissions: {} })
    case 'item/tool/requestUserInput':
      return { text: questions.map(({ question }) => question).join('\n') }
    case 'mcpServer/elicitation/request': {
      if (meta?.codex_approval_kind !== 'mcp_tool_call') return { text: message }
      const tool = `mcp__${serverName}__${meta.tool_name}`
      return allowing(tool, meta.tool_params ?? {}, { action: 'accept', content: {} }, { action: 'decline' })
    }
    default:
      return undefined
  }
}
