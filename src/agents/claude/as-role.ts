// Configures Claude Code for a role with flags and generated files only, so the user's own settings are untouched.

import { join } from 'node:path'
import { packagePath } from '../../package.ts'
import type { AgentStart } from '../agent-start.ts'
import type { HeadlessInvocation } from '../headless.ts'
import { toolHooks } from './hooks.ts'
import { permissionModeOf } from './permissions.ts'
import { shellVariables } from './shell.ts'

/** What differs between a pane and a headless process. */
interface RunnerOptions {
  /** A flag without a value is omitted. */
  flags: Record<string, string | null | undefined>
  settings: object
  hooks: object
  serverArgs?: string[]
}

export function asRole(start: AgentStart, options: RunnerOptions): HeadlessInvocation {
  const { role, node, folder, sandbox } = start
  const prompt = join(folder, 'prompt.md')
  const settings = join(folder, 'settings.json')
  const mcp = join(folder, 'mcp.json')
  const server = {
    command: node,
    args: [packagePath('dist', 'mcp.js'), ...(options.serverArgs ?? [])],
    alwaysLoad: true,
  }
  const hooks = { ...options.hooks, ...toolHooks(node, sandbox) }
  const env = shellVariables(sandbox, folder)
  // The variables are repeated in the settings, where they override the user's own.
  const shellSettings = sandbox.mode === 'on' && { sandbox: { enabled: false }, env }
  const flags = {
    '--settings': settings,
    '--mcp-config': mcp,
    '--append-system-prompt-file': prompt,
    '--permission-mode': permissionModeOf(start),
    '--model': role.model,
    '--effort': role.effort,
    ...options.flags,
  }
  return {
    args: Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : [])),
    env,
    files: {
      [prompt]: start.prompt,
      [settings]: JSON.stringify({ ...shellSettings, ...options.settings, hooks }, null, 2),
      [mcp]: JSON.stringify({ mcpServers: { crew: server } }, null, 2),
    },
  }
}
