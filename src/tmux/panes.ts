// A crew's panes. They are known by marks that the crew put on them, never by their names.
import { constants, writeFileSync } from 'node:fs'
import { unless } from '../errors.ts'
import { literal, type Server, type TmuxCommand, tmuxFailed, tryTmux } from './tmux.ts'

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
  /** The name of every session on the server, and whether there is a server at all. */
  sessions: string[] | undefined
}

export interface PaneStart {
  crew: string
  role: string
  session: string
  cwd: string
  argv: string[]
  /** What the server runs when the pane's process dies: a script and its one argument. */
  onDeath: [string, string]
}

const FORMAT = '#{pane_id} #{pane_pid} #{pane_dead} #{pane_tty} #{@agentcrew_crew} #{@agentcrew_role} #{session_name}'
const NO_SERVER = /no server running|error connecting to|server exited|no current target|lost server/
const LAST_LINES = 15

export async function listPanes(server: Server, crew: string): Promise<Panes> {
  const listed = await tryTmux(server, [['list-panes', '-a', '-F', FORMAT]])
  if (!listed.ok && NO_SERVER.test(listed.stderr)) return { own: [], sessions: undefined }
  if (!listed.ok) throw tmuxFailed(listed)
  const panes = listed.stdout
    .trimEnd()
    .split('\n')
    .map((line) => {
      const [id = '', pid, dead, tty = '', mark, role = '', ...session] = line.split(' ')
      return { mark, id, pid: Number(pid), dead: dead === '1', tty, role, session: session.join(' ') }
    })
  return { own: panes.filter(({ mark }) => mark === crew), sessions: panes.map(({ session }) => session) }
}

/**
 * Starts a role in its dead pane, or in a new session. tmux refuses to do either twice, which is what keeps two
 * concurrent starts from making two processes. It is false if the start was refused.
 */
export async function startPane(
  server: Server,
  start: PaneStart,
  dead: Pane | undefined,
  mayStartServer: boolean,
): Promise<boolean> {
  const commands = dead ? [['respawn-pane', '-t', dead.id, '-c', literal(start.cwd), ...start.argv]] : newSession(start)
  const started = await tryTmux(server, commands, mayStartServer)
  if (started.ok) return true
  if (NO_SERVER.test(started.stderr) || /duplicate session|still active|can't find/.test(started.stderr)) return false
  throw tmuxFailed(started)
}

function newSession({ crew, role, session, cwd, argv, onDeath }: PaneStart): TmuxCommand[] {
  const target = `=${session}:`
  const ofSession = { 'destroy-unattached': 'off', 'status-right': '#{@agentcrew_line}', 'status-right-length': '100' }
  const ofPane = {
    'remain-on-exit': 'on',
    '@agentcrew_crew': crew,
    '@agentcrew_role': role,
    '@agentcrew_script': onDeath[0],
    '@agentcrew_spec': onDeath[1],
  }
  // Output or a failure would cover the pane with tmux's viewer.
  const hook = "run-shell -b '/bin/sh #{q:@agentcrew_script} #{q:@agentcrew_spec} >/dev/null 2>&1 || true'"
  return [
    // With several words tmux runs the program itself, and not through the user's shell.
    ['new-session', '-d', '-s', session, '-n', role, '-x', '160', '-y', '50', '-c', literal(cwd), ...argv],
    ...Object.entries(ofPane).map((option) => ['set-option', '-p', '-t', target, ...option]),
    ['set-hook', '-p', '-t', target, 'pane-died', hook],
    ...Object.entries(ofSession).map((option) => ['set-option', '-t', target, ...option]),
  ]
}

/** The session ends with it, unless the user has opened panes of their own there. */
export async function closePane(server: Server, pane: Pane): Promise<void> {
  await tryTmux(server, [['kill-pane', '-t', pane.id]])
}

/** For the user to read. No decision rests on it. */
export async function lastLines(server: Server, pane: Pane | undefined): Promise<string> {
  if (!pane) return '(its pane is gone)'
  const { stdout } = await tryTmux(server, [['capture-pane', '-p', '-J', '-S', `-${LAST_LINES}`, '-t', pane.id]])
  const lines = stdout.split('\n').map((line) => line.trimEnd().slice(0, 200))
  return lines.filter(Boolean).slice(-LAST_LINES).join('\n') || '(its pane is empty)'
}

export async function showLine(server: Server, panes: Pane[], line: string): Promise<void> {
  if (panes.length)
    await tryTmux(
      server,
      panes.map(({ id }) => ['set-option', '-t', id, '@agentcrew_line', line]),
    )
}

/** The bell goes to the pane's screen, as a program's output does. Nothing reaches the agent's input. */
export function ringBell({ tty, dead }: Pane): void {
  const flag = (constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK) as unknown as string
  if (!dead) unless(['ENOENT', 'EIO', 'EAGAIN', 'EACCES'], undefined, () => writeFileSync(tty, '\x07', { flag }))
}
