// The only place that starts a project's commands. They run in the sandbox, with secrets masked in their output.

import { join } from 'node:path'
import { outsideEntryFor } from '../engine/tasks/allowances.ts'
import { gitEnv } from '../git/git.ts'
import { findHook } from '../git/hooks.ts'
import { topOf } from '../git/root.ts'
import type { Crew } from '../runtime/crew.ts'
import { inSandbox } from '../sandbox/command.ts'
import { registryLogins } from '../sandbox/packages/logins.ts'
import { refusalsIn, type SandboxRefusal } from '../sandbox/refusals.ts'
import type { PublishedPortOptions } from '../sandbox/tunnel.ts'
import { type CommandResult, type RunningCommand, startCommand, waitForCommand } from '../system/command.ts'
import { identityEnv } from '../system/identity.ts'
import { SHORTEST_SECRET, secretsIn } from '../system/secrets.ts'
import { CREW } from '../system/senders.ts'
import { makeTempFolder, removeFolder } from '../system/temp-folders.ts'
import { type Lane, variablesFor } from './paths.ts'
import { confinementFor, privateGitEnv } from './policy.ts'
import { readRecord } from './record.ts'
import { sandboxModeOf } from './sandbox-mode.ts'

export interface RunOptions {
  signal: AbortSignal
  /** For each command. Defaults to the config's. */
  timeoutSeconds?: number
  /** Called with each command line, and with its output as it arrives. */
  onOutput?: (text: string) => void
  /** Called after each command with what the sandbox refused. */
  onRefused?: (refused: SandboxRefusal[]) => void
}

export interface Command {
  /** Its name in the config, such as `setup` or `test`. */
  name: string
  command: string
  /** The command as written in the config, if it is from there. Only such commands can run outside the sandbox. */
  configured?: string
  /** Its `$1`, `$2` and so on. */
  args?: string[]
  env?: NodeJS.ProcessEnv
  /** Defaults to the crew's folder in the lane. */
  cwd?: string
  /** A writable folder owned by the caller. By default a temporary one is created for the command. */
  scratch?: string
  serves?: PublishedPortOptions
}

export interface Failure extends Pick<Command, 'name' | 'command'> {
  /** Such as "exited with 1". */
  failure: string
  output: string
  refused?: SandboxRefusal[]
}

export interface LaneCommand extends RunningCommand {
  /** Returns the sandbox refusals found in the command's output. */
  refused: () => Promise<SandboxRefusal[]>
}

function defined(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined))
}

/** With no lane, the command gets no writable worktree, only its scratch folder. */
export async function startInLane(
  crew: Crew,
  lane: Lane | undefined,
  spec: Command,
  options: Partial<RunOptions>,
): Promise<LaneCommand> {
  const { root } = crew
  const { name, command, args, serves, cwd = lane?.dir ?? root, scratch = makeTempFolder() } = spec
  const env = defined(gitEnv())
  const changed: NodeJS.ProcessEnv = { ...(lane && variablesFor(crew, lane)), ...spec.env }
  const runsUnsandboxed = Boolean(spec.configured && outsideEntryFor(crew, spec.configured) === spec.configured)
  if (lane && !runsUnsandboxed)
    Object.assign(changed, privateGitEnv(lane, join(scratch, '.git-of-lane'), changed.PATH ?? env.PATH))
  const common = { cwd, onOutput: options.onOutput, secrets: secretsOf(crew, lane, env) }
  const cleanUp = (): void => (spec.scratch ? undefined : removeFolder(scratch))
  const withCleanUp = (running: RunningCommand): RunningCommand => ({
    ...running,
    end: () => running.end().finally(cleanUp),
  })
  if (sandboxModeOf(crew) !== 'on' || runsUnsandboxed) {
    const running = startCommand(root, command, { ...common, args, env: { ...gitEnv(), ...changed } })
    return { ...withCleanUp(running), refused: async () => [] }
  }
  const own = defined({ ...changed, PWD: cwd, ...identityEnv(root, CREW, process.pid) })
  const isSetUp = name === 'setup'
  const { withheld, ...confinement } = await confinementFor(crew, { env, own, lane, scratch, isSetUp })
  const sandboxed = inSandbox({ ...confinement, command, cwd, serves }, args)
  const running = startCommand(root, sandboxed.command, { ...common, ...sandboxed, cwd: root })
  return { ...withCleanUp(running), refused: () => refusalsIn(running.output(), confinement.policy, withheld) }
}

export function secretsOf({ root, setup }: Crew, lane: Lane | undefined, all: NodeJS.ProcessEnv): string[] {
  const env = defined(all)
  const copies = (lane && readRecord(lane).copied?.map((path) => join(root, path))) ?? []
  const ofRoles = Object.values(setup.roles).flatMap((role) => secretsIn(role.env, [], []))
  return [
    ...secretsIn(env, copies, setup.requiredEnv),
    ...ofRoles,
    ...registryLogins(root, env).secrets.filter((secret) => secret.length >= SHORTEST_SECRET),
  ]
}

export async function runToEnd(
  crew: Crew,
  lane: Lane | undefined,
  spec: Command,
  options: Partial<RunOptions>,
): Promise<LaneCommandResult> {
  const running = await startInLane(crew, lane, spec, options)
  const result = await waitForCommand(running, {
    timeoutSeconds: options.timeoutSeconds ?? crew.setup.checks.timeoutSeconds,
    signal: options.signal,
  })
  const all = await running.refused()
  // A successful command may mention a withheld variable that it does not need.
  const refused = all.filter(({ allowance }) => result.failure || allowance.key !== 'required_env')
  options.onRefused?.(refused)
  return { ...result, refused }
}

export interface LaneCommandResult extends CommandResult {
  refused: SandboxRefusal[]
}

export async function runInLane(
  crew: Crew,
  lane: Lane,
  spec: Command,
  options: RunOptions,
): Promise<Failure | undefined> {
  const { name, command } = spec
  options.onOutput?.(`$ ${command}\n`)
  const { failure, output, refused } = await runToEnd(crew, lane, { configured: command, ...spec }, options)
  options.onOutput?.('\n')
  return failure ? { name, command, failure, output, refused } : undefined
}

export interface Hook extends Pick<Command, 'name' | 'args' | 'env' | 'scratch'> {
  /** A file to use as the hook's stdin. */
  input?: string
}

/** Runs a repository hook as git would, in a lane or a user's checkout. Returns undefined if there is no hook. */
export async function runHook(
  crew: Crew,
  where: Lane | string,
  hook: Hook,
  options: Partial<RunOptions>,
): Promise<LaneCommandResult | undefined> {
  const [lane, dir] = typeof where === 'string' ? [undefined, where] : [where, where.dir]
  const file = await findHook(crew.root, dir, hook.name)
  if (!file) return undefined
  const args = [hook.input ?? '/dev/null', file, ...(hook.args ?? [])]
  const env = { ...hook.env, GIT_EDITOR: ':' }
  return runToEnd(crew, lane, { ...hook, command: 'exec <"$1"; shift; "$@"', args, env, cwd: topOf(dir) }, options)
}
