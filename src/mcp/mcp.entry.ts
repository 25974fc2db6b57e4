// The `crew` MCP server: one for each role's process, on stdio.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { SANDBOX_VARIABLE } from '../agents/claude/shell.ts'
import { FEATURES } from '../app/features.ts'
import { registerProcess } from '../inbox/process-registry.ts'
import { packageVersion } from '../package.ts'
import { wakeForMail } from '../roles/mail/wake.ts'
import { hasTryBaseTool } from '../roles/sandbox/sandbox.ts'
import { Crew } from '../runtime/crew.ts'
import { BadInput, formatError } from '../system/errors.ts'
import { ownIdentity } from '../system/identity.ts'
import { browserTools } from './browser-tool.ts'
import { hookTools, promptRecorded } from './hook-tools.ts'
import { leadTools } from './lead-tools.ts'
import { reportFieldsFor } from './report-schema.ts'
import { headlessTools, paneTools, tryBaseTool } from './role-tools.ts'
import { shellTools } from './shell-tools.ts'

const who = ownIdentity()
const { root, role, owner, run } = who
/** Where the hooks of a Claude Code pane wait for mail. */
const [waitersFolder] = process.argv.slice(2)

async function serve(crew: Crew): Promise<void> {
  const isUntrusted = Boolean(run && crew.state.tasks[crew.state.headless[run]?.task ?? '']?.untrusted)
  const own = run
    ? headlessTools(run, isUntrusted, reportFieldsFor(crew, run))
    : [...paneTools, ...(role === crew.setup.lead ? leadTools(crew.setup) : [])]
  const tools = [...own, ...(hasTryBaseTool(crew, role) ? [tryBaseTool] : []), ...browserTools(crew, who)]
  const hooks = [...(run ? [] : hookTools), ...(process.env[SANDBOX_VARIABLE] ? shellTools : [])]

  const server = new Server({ name: 'crew', version: packageVersion() }, { capabilities: { tools: {} } })
  server.setRequestHandler(ListToolsRequestSchema, () => {
    // The role counts as ready only now, once the answer is on its way.
    setImmediate(() => registerProcess(root, `tools-${run ?? role}`, owner))
    return { tools: tools.map(({ call: _call, ...listed }) => listed) }
  })
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    try {
      const called = [...tools, ...hooks].find(({ name }) => name === params.name)
      if (!called) throw new BadInput(`${role} has no tool ${params.name}.`)
      await promptRecorded()
      const answer = await called.call(crew, role, params.arguments)
      return typeof answer === 'string' ? { content: [{ type: 'text', text: answer }] } : answer
    } catch (error) {
      return { content: [{ type: 'text', text: formatError(error) }], isError: true }
    }
  })

  await server.connect(new StdioServerTransport())
  const closed = new AbortController()
  process.stdin.once('end', () => closed.abort())
  if (waitersFolder) await wakeForMail(crew, who, waitersFolder, closed.signal)
}

Crew.join(root, FEATURES)
  .then(serve)
  .catch((error: unknown) => {
    console.error(formatError(error))
    process.exitCode = 1
  })
