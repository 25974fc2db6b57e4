// The only place that runs tmux. It always uses the launch's program and environment, and so finds the same server.
import { spawnSync } from 'node:child_process'
import { JobFailed } from '../system/errors.ts'
import { type ProgramResult, runProgram } from '../system/program.ts'

export interface Server {
  /** May be null if the crew has no panes. */
  tmux: string | null
  env: Record<string, string>
}

export type TmuxCommand = string[]

/** Runs the commands in one go, and stops at the first that fails. */
export function tryTmux(server: Server, commands: TmuxCommand[], mayStartServer = false): Promise<ProgramResult> {
  // To tmux, a word that ends in a semicolon ends the command.
  const words = commands.flatMap((command) => [';', ...command.map((word) => word.replace(/;$/, '\\;'))]).slice(1)
  return runProgram(server.tmux ?? 'tmux', ['-u', ...(mayStartServer ? [] : ['-N']), ...words], {
    cwd: '/',
    env: server.env,
  })
}

export function tmuxFailed({ stderr }: ProgramResult): JobFailed {
  return new JobFailed(`tmux failed: ${stderr.trim()}`, 'Run `agentcrew doctor`.')
}

/** Escapes text for an argument that tmux expands as a format. */
export function escapeFormat(text: string): string {
  return text.replaceAll('#', '##')
}

/** Shows the pane in this terminal, and returns when the user leaves it. Inside tmux the client switches to it. */
export async function attachTo(server: Server, pane: string): Promise<void> {
  const found = await tryTmux(server, [['display-message', '-p', '-t', pane, '#{socket_path}']])
  if (!found.ok) throw tmuxFailed(found)
  const socket = found.stdout.trimEnd()
  const inside = process.env.TMUX?.startsWith(`${socket},`)
  const args = ['-u', '-S', socket, inside ? 'switch-client' : 'attach-session', '-t', pane]
  const env = inside ? process.env : { ...process.env, TMUX: undefined }
  const { status } = spawnSync(server.tmux ?? 'tmux', args, { env, stdio: 'inherit' })
  if (status !== 0) throw new JobFailed('tmux could not show the pane.', 'Run `agentcrew status` to see the crew.')
}
