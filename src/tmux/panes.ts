// A crew's panes. They are identified by a marker in their start command, never by their names.
import { constants, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { tryOr } from '../system/errors.ts'
import { withoutSecrets } from '../system/secrets.ts'
import { escapeFormat, type Server, type TmuxCommand, tmuxFailed, tryTmux } from './tmux.ts'

export interface Pane {
  id: string
  pid: number
  dead: boolean
  tty: string
  role: string
  session: string
}

export interface Panes {
  /** Those of this crew. */
  own: Pane[]
  /** The name of every session on the server. */
  sessions: string[]
}

export interface PaneStart {
  crew: string
  role: string
  session: string
  cwd: string
  /** The program gets one more argument, the marker, which it must ignore. */
  argv: string[]
  /** What the server runs when the pane's process dies: a script and its one argument. */
  onDeath: [string, string]
}

/** tmux escapes tabs and newlines in names and commands. */
const FORMAT = '#{pane_id}\t#{pane_pid}\t#{pane_dead}\t#{pane_tty}\t#{session_name}\t#{pane_start_command}'
/** The marker cannot be a tmux option: the user's hooks run between a session's creation and the next command. */
const MARK = / agentcrew:(\w+):(\S+)$/
const NO_SERVER =
  /no server running|error connecting to .*\((No such file|Connection refused)|server exited|no current target|lost server/
const REFUSED = /duplicate session|still active|value: replaced|can't find|no such (session|window|pane)/
/** A server that is shutting down still accepts a client, and then drops it. */
const SERVER_RETRIES_MS = [100, 400, 1500]
const LAST_LINES = 15

export async function listPanes(server: Server, crew: string): Promise<Panes> {
  if (!server.tmux) return { own: [], sessions: [] }
  const listed = await tryTmux(server, [['list-panes', '-a', '-F', FORMAT]])
  if (!listed.ok && NO_SERVER.test(listed.stderr)) return { own: [], sessions: [] }
  if (!listed.ok) throw tmuxFailed(listed)
  const panes = listed.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [id = '', pid, dead, tty = '', session = '', command = ''] = line.split('\t')
      const [, mark, role = ''] = MARK.exec(command) ?? []
      return { mark, id, pid: Number(pid), dead: dead === '1', tty, role, session }
    })
  return { own: panes.filter(({ mark }) => mark === crew), sessions: panes.map(({ session }) => session) }
}

/**
 * Starts a role in its dead pane, or in a new session. tmux refuses to do either twice, which is what keeps two
 * concurrent starts from making two processes. Returns false if tmux refused the start.
 */
export async function startPane(
  server: Server,
  start: PaneStart,
  dead: Pane | undefined,
  mayStartServer: boolean,
): Promise<boolean> {
  const commands = dead ? [requireSamePid(dead), ...respawn(start, dead)] : newSession(start)
  for (let tries = 0; ; tries++) {
    const started = await tryTmux(server, commands, mayStartServer)
    if (started.ok) return true
    const isServerGone = NO_SERVER.test(started.stderr)
    if (isServerGone ? !mayStartServer : REFUSED.test(started.stderr)) return false
    if (!isServerGone || tries === SERVER_RETRIES_MS.length) throw tmuxFailed(started)
    await delay(SERVER_RETRIES_MS[tries])
  }
}

/** With several words tmux runs the program itself, and not through the user's shell. */
function programOf({ crew, role, cwd, argv }: PaneStart): string[] {
  return ['-c', escapeFormat(cwd), ...argv, `agentcrew:${crew}:${role}`]
}

/** A command that fails, and so aborts those after it, if the pane has been respawned since it was listed. */
function requireSamePid({ id, pid }: Pane): TmuxCommand {
  return ['set-option', '-p', '-F', '-t', id, 'remain-on-exit', `#{?#{==:#{pane_pid},${pid}},on,replaced}`]
}

/** The pane may be from an earlier launch, whose files lay elsewhere. */
function respawn(start: PaneStart, { id }: Pane): TmuxCommand[] {
  return [...deathHookCommands(start, id), ['respawn-pane', '-t', id, ...programOf(start)]]
}

function newSession(start: PaneStart): TmuxCommand[] {
  const { session, role } = start
  const options = { 'destroy-unattached': 'off', 'status-right': '#{@agentcrew_line}', 'status-right-length': '100' }
  return [
    ['new-session', '-d', '-s', session, '-n', role, '-x', '160', '-y', '50', ...programOf(start)],
    ...Object.entries(options).map((option) => ['set-option', '-t', `=${session}:`, ...option]),
    // A hook of the user's may have opened another pane or window, and made that the current one.
    ...deathHookCommands(start, `=${session}:^.{top-left}`),
  ]
}

function deathHookCommands({ onDeath: [script, spec] }: PaneStart, pane: string): TmuxCommand[] {
  const options = { 'remain-on-exit': 'on', '@agentcrew_script': script, '@agentcrew_spec': spec }
  // Output or a failure would cover the pane with tmux's viewer.
  const hook = "run-shell -b '/bin/sh #{q:@agentcrew_script} #{q:@agentcrew_spec} >/dev/null 2>&1 || true'"
  return [
    ...Object.entries(options).map((option) => ['set-option', '-p', '-t', pane, ...option]),
    ['set-hook', '-p', '-t', pane, 'pane-died', hook],
  ]
}

/**
 * Closing the pane ends its session, unless the user has opened other panes there. A pane that has been respawned
 * since it was listed is left open.
 */
export async function closePane(server: Server, { id, pid }: Pane): Promise<void> {
  await tryTmux(server, [['if-shell', '-F', '-t', id, `#{==:#{pane_pid},${pid}}`, `kill-pane -t ${id}`]])
}

/** The pane's screen, plus `above` lines of scrollback. For display only: no decision may depend on it. */
export async function capturePane(server: Server, { id }: Pane, above = 0): Promise<string> {
  const { stdout } = await tryTmux(server, [['capture-pane', '-p', '-J', '-S', String(-above), '-t', id]])
  return withoutSecrets(stdout, server.env).replace(/ +$/gm, '').trimEnd()
}

export async function lastLines(server: Server, pane: Pane | undefined): Promise<string> {
  if (!pane) return '(its pane is gone)'
  const lines = (await capturePane(server, pane, LAST_LINES)).split('\n').map((line) => line.slice(0, 200))
  return lines.filter(Boolean).slice(-LAST_LINES).join('\n') || '(its pane is empty)'
}

export async function setStatusLine(server: Server, panes: Pane[], line: string): Promise<void> {
  const commands = panes.map(({ id }) => ['set-option', '-t', id, '@agentcrew_line', line])
  if (commands.length) await tryTmux(server, commands)
}

/** The bell goes to the pane's screen, as a program's output does. Nothing reaches the agent's input. */
export function ringBell({ tty, dead }: Pane): void {
  const flag = (constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK) as unknown as string
  if (!dead) tryOr(['ENOENT', 'EIO', 'EAGAIN', 'EACCES'], undefined, () => writeFileSync(tty, '\x07', { flag }))
}
