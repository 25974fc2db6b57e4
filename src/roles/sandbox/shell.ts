// The sandbox of a role on Claude Code. It lives in the role's MCP server, which prepares it before each command and
// runs its proxy, so that a command costs no start of Node.

import { randomBytes } from 'node:crypto'
import { accessSync, constants, mkdirSync } from 'node:fs'
import { quote } from 'shlex'
import { outputFolderIn, SANDBOX_VARIABLE, SHELL, UNSANDBOXED_MARKER } from '../../agents/claude/shell.ts'
import { heldRun } from '../../engine/state/select.ts'
import { PRIVATE_FILE } from '../../inbox/permissions.ts'
import type { Crew } from '../../runtime/crew.ts'
import type { Policy } from '../../sandbox/policy.ts'
import { describeRefused, refusalsIn, refusedHost } from '../../sandbox/refusals.ts'
import { buildSandboxScript } from '../../sandbox/runtime.ts'
import { killProcesses } from '../../system/crew-processes.ts'
import { JobFailed } from '../../system/errors.ts'
import { writeFile } from '../../system/files.ts'
import { identityEnv, type RoleIdentity } from '../../system/identity.ts'
import { askForHost, refusalMessageOf, saveLastRefusal } from './permission.ts'
import { recordRunRefusals } from './refusals.ts'
import { confinementOf, variablesOf } from './sandbox.ts'
import { scratchOf } from './scratch.ts'

/** An owner id that no process has. The server's real pid marks the commands of `try_base`. */
const OWNER_OF_COMMANDS = -process.pid
const UNSANDBOXED_HINT =
  'Do without it if you can. If the task needs it, run the command again with `dangerouslyDisableSandbox`, which asks the user.'

export class RoleShell {
  private readonly env = process.env as Record<string, string>
  private readonly file = this.env[SANDBOX_VARIABLE] ?? ''
  private policy?: Policy
  /** The run for which commands were last prepared. */
  private run?: string
  /** Keyed by run and host, so that the user is asked about each only once. */
  private readonly hosts = new Map<string, Promise<boolean>>()
  /** Notices about hosts that the role has not been given yet. */
  private readonly pendingNotices = new Map<string, string>()

  constructor(
    private readonly crew: Crew,
    private readonly who: RoleIdentity,
  ) {}

  /** Writes the current sandbox policy for the next command. */
  async prepare(): Promise<void> {
    // Claude Code silently falls back to the user's shell.
    if (this.env.CLAUDE_CODE_SHELL !== SHELL) throw new JobFailed('A managed setting gives Claude Code another shell.')
    accessSync(SHELL, constants.X_OK)
    const { root, role } = this.who
    const run = heldRun(this.crew.state, role, this.who.run)?.id
    if (run !== this.run) await this.endCommands()
    this.run = run
    const marks = run ? identityEnv(root, role, OWNER_OF_COMMANDS) : {}
    const { policy, env } = await confinementOf(this.crew, this.who, { ...this.env, GIT_EDITOR: 'true' })
    const output = outputFolderIn(scratchOf(root, this.who))
    mkdirSync(output, { recursive: true, mode: 0o700 })
    this.policy = { ...policy, readOnly: [...policy.readOnly, output] }
    const mayReach = this.mayReach.bind(this)
    writeFile(this.file, await buildSandboxScript({ policy: this.policy, env }, mayReach, marks), PRIVATE_FILE.mode)
  }

  /** A background command could keep writing to a lane that is being read, or that has passed to another task. */
  async endCommands(): Promise<void> {
    if (this.run) await killProcesses({ root: this.who.root, owner: OWNER_OF_COMMANDS })
  }

  /** Returns `command` with a one-time token that lets it run outside the sandbox. */
  withUnsandboxedToken(command: string, hasLanesPath: boolean): string {
    const token = randomBytes(16).toString('hex')
    const variables = Object.entries(hasLanesPath ? variablesOf(this.crew, this.who, this.env) : {})
    const source = variables.map(([name, value]) => `export ${name}=${quote(value)}\n`).join('')
    writeFile(`${this.file}.${token}`, source, PRIVATE_FILE.mode)
    return `${command}\n# ${UNSANDBOXED_MARKER}${token}`
  }

  /** Records a command's refusals on the task, and returns the advice for the role. */
  async adviceOn(output: string): Promise<string> {
    const refused = this.policy ? await refusalsIn(output, this.policy, []) : []
    const what = refused.map((one) => one.what)
    recordRunRefusals(this.crew, this.who, what)
    saveLastRefusal(refused[0])
    const advice = [...this.pendingNotices.values()]
    this.pendingNotices.clear()
    if (refused.length) advice.push(`${describeRefused(refused)} ${UNSANDBOXED_HINT}`)
    return advice.join('\n')
  }

  /** The connection waits for the answer. */
  private mayReach(host: string, port: number): Promise<boolean> {
    const { crew, who } = this
    const refused = refusedHost(host, port)
    const key = `${heldRun(crew.state, who.role, who.run)?.id} ${refused.what}`
    const ask = async (): Promise<boolean> => {
      this.pendingNotices.set(
        key,
        `The user has been asked about ${refused.what}, and has not answered yet. Try it again later.`,
      )
      const answer = await askForHost(crew, who, refused)
      this.pendingNotices.delete(key)
      if (answer === undefined) this.hosts.delete(key)
      else if (answer !== 'yes')
        this.pendingNotices.set(key, `${describeRefused([refused])} ${refusalMessageOf(answer)}`)
      return answer === 'yes'
    }
    if (!this.hosts.has(key)) this.hosts.set(key, ask())
    return this.hosts.get(key) as Promise<boolean>
  }
}
