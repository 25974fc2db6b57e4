// Starts one role's process in a pane.

import { join } from 'node:path'
import { costLogOf } from '../../activity/live-usage.ts'
import { agentOf, paneAgentOf, type RoleStart } from '../../agents/agent.ts'
import { roleUnstartable } from '../../engine/roles/roles.ts'
import { memberOf, requireRole } from '../../engine/state/select.ts'
import { homeLaneFor, prepareHomeLane } from '../../lanes/home.ts'
import { laneNamed, lanePrefix } from '../../lanes/paths.ts'
import { packagePath } from '../../package.ts'
import { backgroundInvocation, type Program } from '../../runtime/background.ts'
import type { Crew } from '../../runtime/crew.ts'
import { type Launch, programOf, readLaunch, writePrivate } from '../../runtime/launch-record.ts'
import { hasCode, UserError } from '../../system/errors.ts'
import { crewId, identityEnv, SESSION_VARIABLE } from '../../system/identity.ts'
import { KilledBySignal } from '../../system/program.ts'
import { closePane, listPanes, type Pane, type Panes, startPane } from '../../tmux/panes.ts'
import { composePrompt } from '../prompt/prompt.ts'
import { savePromptNotes } from '../prompt/prompt-notes.ts'
import { withFixedPolicy } from '../sandbox/fixed-sandbox.ts'
import { agentVariables, sandboxFor } from '../sandbox/sandbox.ts'
import { saveSettingsChecksum } from './stale.ts'

/** Returns the new pane, or undefined if another process was faster, the start failed or the crew was stopped. */
export async function startRole(crew: Crew, launch: Launch, name: string, panes: Panes): Promise<Pane | undefined> {
  const id = crewId(crew.root)
  const dead = panes.own.find(({ role }) => role === name)
  const session =
    dead?.session ?? uniqueSessionName(`${crew.setup.project.name}-${id.slice(0, 4)}-${name}`, panes.sessions)
  const script = packagePath('templates', 'runtime', 'start.sh')
  try {
    await prepareHomeLane(crew, name)
    const reconcile = backgroundInvocation(crew.root, ['reconcile'])
    const onDeath = writeSpec(launch, join(launch.folder, 'reconcile.spec'), crew.root, reconcile)
    const argv = ['/bin/sh', script, await writeStartFiles(crew, launch, name, session, ['/bin/sh', script, onDeath])]
    const start = { crew: id, role: name, session, cwd: crew.root, argv }
    if (!(await startPane(launch, { ...start, onDeath: [script, onDeath] }, dead, !panes.own.length))) return undefined
  } catch (error) {
    if (hasCode(error, 'ENOENT') && !readLaunch(crew.root)) return undefined
    if (!(error instanceof UserError) || error instanceof KilledBySignal) throw error
    crew.commit((d) => roleUnstartable(d, name, error.explanation))
    return undefined
  }
  const pane = (await listPanes(launch, id)).own.find(({ role }) => role === name)
  if (readLaunch(crew.root)) return pane
  // `stop` may have listed the panes before this one existed.
  if (pane) await closePane(launch, pane)
  return undefined
}

/** Most punctuation has a special meaning in a tmux session name. */
function uniqueSessionName(wanted: string, taken: string[]): string {
  const safe = wanted.replace(/[^\p{L}\p{N}_]+/gu, '-').replace(/^-/, '')
  const base = [...safe].slice(-60).join('')
  let name = base
  for (let count = 2; taken.includes(name); count++) name = `${base}-${count}`
  return name
}

async function writeStartFiles(
  crew: Crew,
  launch: Launch,
  name: string,
  session: string,
  onDeath: string[],
): Promise<string> {
  const { root, setup } = crew
  const role = requireRole(setup, name)
  const program = programOf(launch, role.agent)
  const folder = join(launch.folder, name)
  const { TERM: _term, TMUX: _tmux, TMUX_PANE: _pane, ...inherited } = launch.env
  const home = homeLaneFor(crew, name)
  const workspace = home?.dir ?? root
  const sandbox = sandboxFor(crew, { role: name }, inherited)
  const own = {
    ...agentVariables(crew, sandbox, home, inherited),
    ...role.env,
    ...identityEnv(root, name),
    [SESSION_VARIABLE]: session,
  }
  const member = memberOf(crew.state, name)
  const agent = paneAgentOf(role)
  const { argv, env, files } = await agent.invocationOf({
    program,
    workspace,
    lanes: lanesFor(crew),
    sandbox: agent.hasOwnSandbox
      ? await withFixedPolicy(crew, { role: name }, sandbox, { ...inherited, ...own })
      : sandbox,
    root,
    setup,
    role,
    folder,
    node: launch.node,
    env: { ...inherited, ...own },
    prompt:
      composePrompt(root, setup, name, 'pane', sandbox.mode === 'on') +
      (home ? `\nThe main checkout is ${root}.\n` : ''),
    conversation: agentOf(member) === agent ? member.conversation : null,
    costLog: costLogOf(root, name),
    onDeath,
  })
  for (const [path, text] of Object.entries(files)) writePrivate(launch, path, text)
  saveSettingsChecksum(crew, launch, name)
  savePromptNotes(crew, launch, name)
  return writeSpec(launch, join(folder, 'start.spec'), workspace, {
    argv,
    env: { ...inherited, PWD: workspace, ...env, ...own },
  })
}

function lanesFor(crew: Crew): RoleStart['lanes'] {
  if (Object.values(crew.setup.flows).every(({ workspace }) => workspace === 'none')) return undefined
  const numbered = Array.from({ length: crew.setup.delivery.lanes }, (_, index) => laneNamed(crew, String(index + 1)))
  return { prefix: lanePrefix(crew), folders: numbered.map(({ top }) => top) }
}

/** Writes the input of start.sh. A file keeps secrets out of tmux's argv, and avoids tmux's length limit. */
function writeSpec(launch: Launch, path: string, cwd: string, { argv, env }: Program): string {
  // env(1) would treat a path that contains an equals sign as another variable.
  const program = argv[0]?.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh', ...argv] : argv
  const words = [cwd, ...Object.entries(env).map(([name, value]) => `${name}=${value}`), ...program]
  const lines = words.map((word) => `${word.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}\n`)
  writePrivate(launch, path, lines.join(''))
  return path
}
