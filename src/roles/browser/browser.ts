// A run's browser: Playwright's MCP server and the user's Chrome, in a sandbox of their own. Chrome does not start
// without Unix sockets, so it cannot run in the role's sandbox, where any command could then use them too.

import { existsSync } from 'node:fs'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { join } from 'shlex'
import { heldRun } from '../../engine/state/select.ts'
import type { Run } from '../../engine/state/state.ts'
import { SCREENSHOT_LIMITS, saveScreenshot } from '../../inbox/screenshots.ts'
import { sandboxModeOf } from '../../lanes/sandbox-mode.ts'
import { packagePath, packageVersion } from '../../package.ts'
import { logFailure } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { JOB_VARIABLE, type SandboxJob } from '../../sandbox/command.ts'
import { socketsOfMachine } from '../../sandbox/credentials.ts'
import { BadInput, formatError, JobFailed } from '../../system/errors.ts'
import { realPath } from '../../system/files.ts'
import { identityEnv, type RoleIdentity } from '../../system/identity.ts'
import { makeTempFolder, removeFolder } from '../../system/temp-folders.ts'
import { confinementOf } from '../sandbox/sandbox.ts'
import type { PlaywrightCall } from './actions.ts'
import { chromeOfCrew } from './find.ts'

/** Longer than Playwright's page timeout, so that the role gets Playwright's error. */
const TIMEOUT = { timeout: 120_000 }
const DONE = { type: 'text', text: 'Done.' } as const
const QUOTED_CHARACTERS = 2000

const browsers = new Map<string, Promise<Client>>()

/** Sends `call` to the browser of the role's run, starting it if needed. Screenshots are saved with the task. */
export async function callBrowser(crew: Crew, who: RoleIdentity, call: PlaywrightCall): Promise<CallToolResult> {
  const run = heldRun(crew.state, who.role, who.run)
  if (!run?.url) throw new BadInput('You hold no run with a dev server, so you have no browser.')
  const chrome = chromeOfCrew(crew.root)
  if (!chrome) throw new JobFailed('No Chrome or Chromium is installed.')
  const browser = browsers.get(run.id) ?? start(crew, who, run, chrome)
  browsers.set(run.id, browser)
  const client = await browser
  const { content, isError } = (await client.callTool(call, undefined, TIMEOUT)) as CallToolResult
  const image = content.find((part) => part.type === 'image')
  if (!image) return { content: content.some((part) => part.type !== 'text' || part.text) ? content : [DONE], isError }
  const path = saveScreenshot(crew.root, run, Buffer.from(image.data, 'base64'))
  const { count, megabytes } = SCREENSHOT_LIMITS
  const text = path ? `Kept as ${path}.` : `Not kept: a run keeps ${count} screenshots of up to ${megabytes} MB.`
  return { content: [{ type: 'text', text }, image] }
}

async function start(crew: Crew, who: RoleIdentity, run: Run, chrome: string): Promise<Client> {
  // Not the role's scratch folder, where its commands could leave a file for Chrome to run.
  const folder = realPath(makeTempFolder())
  const client = new Client({ name: 'agentcrew', version: packageVersion() })
  const ended = new AbortController()
  const end = (): void => ended.abort()
  client.onclose = end
  process.stdin.once('end', end)
  const closeWithRun = async (): Promise<void> => {
    for await (const state of crew.follow(1000, ended.signal)) if (!heldRun(state, who.role, run.id)) break
    browsers.delete(run.id)
    process.stdin.off('end', end)
    await client.close()
    removeFolder(folder)
  }
  closeWithRun().catch((error: unknown) => logFailure(crew.root, error))
  let stderrTail = ''
  try {
    const transport = new StdioClientTransport(await serverOf(crew, who, chrome, folder))
    transport.stderr?.on('data', (text) => {
      stderrTail = `${stderrTail}${text}`.slice(-QUOTED_CHARACTERS)
    })
    await client.connect(transport, TIMEOUT)
  } catch (error) {
    end()
    throw new JobFailed(`The browser could not be started. ${stderrTail.trim() || formatError(error)}`)
  }
  return client
}

async function serverOf(crew: Crew, who: RoleIdentity, chrome: string, folder: string): Promise<StdioServerParameters> {
  const mode = sandboxModeOf(crew)
  const args = [packagePath('dist', 'browser.js'), chrome, mode]
  // These variables let the crew find and kill these processes along with the role's.
  const identityVariables = identityEnv(crew.root, who.role, who.owner)
  // The path of Chrome's socket has at most 104 bytes. On Linux the sandbox has a /tmp of its own.
  const tmp = mode === 'on' && process.platform !== 'linux' ? folder : '/tmp'
  const env = { ...identityVariables, PATH: '/usr/bin:/bin', HOME: folder, TMPDIR: tmp }
  const common = { command: process.execPath, cwd: folder, stderr: 'pipe' as const }
  if (mode !== 'on') return { ...common, args, env }
  const own = process.env as Record<string, string>
  const { hidden, hosts, ports } = (await confinementOf(crew, who, own)).policy
  const job: SandboxJob = {
    command: `exec ${join([process.execPath, ...args])}`,
    cwd: folder,
    env,
    // On Linux, allowing one socket allows every visible socket, so the machine's are hidden.
    policy: {
      write: [folder],
      readOnly: [],
      hidden: [...new Set([...hidden, ...socketsOfMachine(own).filter(existsSync)])],
      hosts,
      ports,
      sockets: [folder],
    },
    usesStdio: true,
  }
  return {
    ...common,
    args: [packagePath('dist', 'sandbox.js')],
    env: { ...own, NODE_OPTIONS: '', [JOB_VARIABLE]: JSON.stringify(job) },
  }
}
