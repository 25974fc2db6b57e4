// Claude Code as a headless process: `claude -p`, and the events that it prints.
import { join } from 'node:path'
import { NO_SPEND } from '../../engine/spend.ts'
import { packagePath } from '../../package.ts'
import type { HeadlessAgent, HeadlessInvocation, HeadlessStart, Reading } from '../headless.ts'
import { permissionsFor } from './permissions.ts'

interface Event {
  type?: string
  is_error?: boolean
  result?: string
  total_cost_usd?: number
}

export const claudeHeadless: HeadlessAgent<Event> = {
  limitsMoney: true,
  login: 'Run `claude` and /login there',
  invocationOf,
  read,
  describe: ({ result }) => (result ? [result] : []),
}

function invocationOf({ setup, role, node, folder, ...start }: HeadlessStart): HeadlessInvocation {
  const prompt = join(folder, 'prompt.md')
  const settings = join(folder, 'settings.json')
  const mcp = join(folder, 'mcp.json')
  const server = { command: node, args: [packagePath('dist', 'mcp.js')], alwaysLoad: true }
  const flags = ['--settings', settings, '--mcp-config', mcp, '--append-system-prompt-file', prompt]
  return {
    args: ['-p', '--output-format', 'stream-json', '--verbose', ...flags],
    env: {},
    files: {
      [prompt]: start.prompt,
      [settings]: JSON.stringify({ permissions: permissionsFor(setup, role) }, null, 2),
      [mcp]: JSON.stringify({ mcpServers: { crew: server } }, null, 2),
    },
  }
}

function read(events: Event[]): Reading {
  const result = events.findLast(({ type }) => type === 'result')
  const said = result?.result ?? ''
  const failure = result?.is_error ? ({ kind: 'other', message: said } as const) : undefined
  return { ended: Boolean(result), failure, said, spend: { ...NO_SPEND, usd: result?.total_cost_usd ?? 0 } }
}
