// A crew of real Claude Code and Codex processes in real tmux. Only the model is scripted.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { inject, onTestFinished } from 'vitest'
import { startScriptedModel } from '../../src/agents/scripted/model.ts'
import { crewTool, scriptOf } from '../../src/agents/scripted/roles.ts'
import { prepareThrowawayHome } from '../../src/agents/scripted/throwaway-home.ts'
import { project } from './project.ts'

export { crewTool }

export const bash = (command, more = {}) => ({ tool: 'Bash', input: { command, ...more } })

/** A command that asks to run outside the sandbox, which opens a dialog. */
export const leaving = (command) => bash(command, { dangerouslyDisableSandbox: true })

export const report = ({ run }, verdict = 'pass', more = {}) =>
  crewTool('report', { run: run.id, verdict, body: `${run.step} says ${verdict}.`, ...more })

/** A config in which only these roles are agents, and the test plays the others. */
export const only = (...agents) => ({
  roles: Object.fromEntries(
    ['teamlead', 'dev', 'qa'].map((role) => [role, agents.includes(role) || { runner: 'manual' }]),
  ),
})

/** The same, with Codex for each of them. */
export const onCodex = (...agents) => ({
  roles: { ...only().roles, ...Object.fromEntries(agents.map((role) => [role, { agent: 'codex' }])) },
})

/** Claude Code only overwrites a file that it has read. */
const editIn = (folder) =>
  async function* (path, content) {
    const file_path = resolve(folder, path)
    if (existsSync(file_path)) yield { tool: 'Read', input: { file_path } }
    return yield { tool: 'Write', input: { file_path, content } }
  }

/** A pane that waits for the model would otherwise spend up to a twentieth of a core on its spinner. */
function stopAnimations({ CLAUDE_CONFIG_DIR, CODEX_HOME }) {
  writeFileSync(join(CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify({ prefersReducedMotion: true }))
  appendFileSync(join(CODEX_HOME, 'config.toml'), '\n[tui]\nanimations = false\n')
}

/** Something that a script waits at until the test opens it. */
export function gate() {
  const made = { isReached: false, open: undefined, wait: undefined }
  const opened = new Promise((resolve) => {
    made.open = resolve
  })
  made.wait = () => {
    made.isReached = true
    return opened
  }
  return made
}

/** All that the crew adds to each request of a role on Claude Code: its prompt, and then its tools. */
export function ourText({ system, tools }) {
  const [prompt] = /# How this crew works[\s\S]*Your name in the crew is .*/.exec(system)
  return prompt + JSON.stringify(tools.filter(({ name }) => name.startsWith('mcp__crew__')))
}

/**
 * `parts` says what the roles do: by a step's name for an assignment, `mail` for other mail, and `typed` for a typed
 * prompt. Each is an async generator of tool calls, given the cue and the crew, whose `edit` then writes in the run's
 * workspace. By default a build writes one file and every step passes. `intercept` may answer a request in the model's place.
 * The lead reviews in its pane, which saves a start of Claude Code, unless `reviewsInPane` is false.
 */
export async function liveCrew({ parts = {}, intercept = undefined, launch = true, trusted = true, ...options } = {}) {
  if (inject('inProcess')) throw new Error('A test with real agents belongs in a .system or .smoke file.')
  const base = await project({ reviewsInPane: true, ...options })
  const cues = []
  const requests = []
  const defaults = {
    async *build(cue, crew) {
      yield* crew.edit(`src/${cue.run.task}.js`, `// attempt ${cue.run.attempt}\n`)
      yield report(cue)
    },
    async *other(cue) {
      if (cue.run) yield report(cue)
    },
  }
  const script = scriptOf((cue) => {
    cues.push(cue)
    const name = cue.run?.step ?? (cue.from ? 'mail' : 'typed')
    return (parts[name] ?? defaults[name] ?? defaults.other)(cue, {
      ...crew,
      edit: editIn(cue.run?.workspace ?? base.dir),
    })
  })
  const model = await startScriptedModel(async (request) => {
    requests.push(request)
    return (await intercept?.(request)) ?? script(request)
  })
  onTestFinished(() => model.close())
  Object.assign(base.env, prepareThrowawayHome(base.home, model.url, trusted ? [base.dir] : []))
  if (!inject('asInstalled')) stopAnimations(base.env)
  const target = (role) => `=${base.state().roles[role].pane.session}:`
  const crew = {
    ...base,
    cues,
    requests,
    /** What a role has been given, mail by mail. */
    heard: (role) => cues.filter((cue) => cue.role === role).map(({ text }) => text),
    hears: (role, text) =>
      crew.until(`${role} to hear "${text}"`, () => crew.heard(role).find((heard) => heard.includes(text))),
    becomes: (role, status) => crew.until(`${role} to be ${status}`, () => base.state().roles[role]?.status === status),
    pid: (role) => base.state().roles[role]?.process?.pid,
    screen: (role) => base.tmux('capture-pane', '-p', '-J', '-t', target(role)),
    shows: (role, text) => crew.until(`the pane of ${role} to show "${text}"`, () => crew.screen(role).includes(text)),
    keys: (role, ...keys) => base.tmux('send-keys', '-t', target(role), ...keys),
    /** Says yes at the dialog that shows `text`. Claude Code drops the keys that come just after a dialog opens. */
    async allow(role, text) {
      const isOpen = () =>
        crew
          .screen(role)
          .split('─\n')
          .some((box) => box.includes(text) && box.includes('❯ 1. Yes'))
      await crew.until(`the dialog for ${text}`, isOpen)
      await crew.until('the dialog to take the key', () => !isOpen() || void crew.keys(role, '1'))
    },
    /** Types as the user does, and leaves it unsent. */
    async draft(role, text) {
      const isCodex = base.state().roles[role].conversation?.agent === 'codex'
      await crew.shows(role, isCodex ? 'Ask Codex' : `agentcrew: ${role}`)
      crew.keys(role, '-l', text)
      await crew.shows(role, text)
    },
    async type(role, text) {
      await crew.draft(role, text)
      crew.keys(role, 'Enter')
    },
    edit: editIn(base.dir),
  }
  if (launch) await base.ok('launch', '--detach')
  return crew
}

/** Its default flow has no check and no landing, which saves time in a test that needs neither. */
export const uncheckedCrew = (options = {}) => liveCrew({ ...options, unchecked: true })
