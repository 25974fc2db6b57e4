// The ways into a crew that only its own agents take.
import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { inject, onTestFinished } from 'vitest'
import { identityEnv } from '../../src/system/identity.ts'

export const installed = (...parts) => join(realpathSync(join(inject('installedBin'), 'agentcrew')), '../..', ...parts)

/** Runs one of the programs that an agent starts, such as a hook. */
export const asRole = (crew, role, program, input = {}) =>
  crew.exec('node', [installed('dist', `${program}.js`)], {
    env: identityEnv(crew.dir, role),
    input: JSON.stringify(input),
  })

export async function mcpClient(crew, role, more = {}) {
  const client = new Client({ name: 'test', version: '1' })
  const env = { ...crew.env, ...identityEnv(crew.dir, role), ...more }
  await client.connect(new StdioClientTransport({ command: 'node', args: [installed('dist', 'mcp.js')], env }))
  onTestFinished(() => client.close())
  return client
}
