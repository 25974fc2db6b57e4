// A sandbox with a crew set up in it, and the words in which tests ask about that crew.
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, inject, onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { Journal } from '../../src/inbox/journal.ts'
import { Mailbox } from '../../src/inbox/mailbox.ts'
import { registeredProcess } from '../../src/inbox/process-registry.ts'
import { identityEnv } from '../../src/system/identity.ts'
import { isAlive } from '../../src/system/process.ts'
import { needsOwnProcess } from './in-process/programs.ts'
import { processesOf } from './processes.ts'
import { installedDist, sandbox, until } from './sandbox.ts'
import { templateOf } from './template.ts'

export const CONFIG = '.agent-crew/team.config.yaml'
export const INBOX = '.agent-crew/.inbox'

/** Its tests are red while any file under src/ says "broken". */
const SHOP = {
  'package.json': JSON.stringify({ name: '@acme/shop.web', scripts: { test: 'sh test.sh' } }),
  'test.sh': 'if grep -r broken src; then echo "FAIL: something is broken"; exit 1; fi\n',
  'src/shop.js': 'export const open = true\n',
}

const configText = (keys) =>
  stringify({ project: { name: '@acme/shop.web' }, commands: { test: 'sh test.sh' }, ...keys })

/** Tests that ask for the same repository get copies of the first. */
async function repositoryWithCrew({ files = {}, config = undefined, onboarded = true, ...given }) {
  const options = { onDisk: config?.sandbox !== false, ...given }
  const template = templateOf({ files, config: config && configText(config), onboarded, options })
  if (template.exists()) {
    const box = sandbox({ ...options, git: false })
    template.copyTo(box.dir)
    // The index knows files by their inodes and times.
    box.git('update-index', '-q', '--refresh')
    return box
  }
  const box = sandbox({ ...options, files: { ...SHOP, ...files } })
  if (config) box.write(CONFIG, configText(config))
  const { code, stderr } = await box.inProcess('cli.js', config ? ['sync'] : ['init', '--yes'])
  expect(code, stderr).toBe(0)
  const flow = '.agent-crew/flows/default.yaml'
  if (options.reviewsInPane && box.exists(flow)) box.write(flow, box.read(flow).replace('    fresh: true\n', ''))
  if (options.unchecked) box.write(flow, box.read(flow).replace(/.*action: (check|land).*\n/g, ''))
  if (onboarded) box.write('.agent-crew/knowledge/onboarding.md', 'A shop.\n')
  if (options.commit !== false) {
    box.git('add', '-A')
    box.git('commit', '-q', '-m', 'Add the crew')
  }
  template.saveFrom(box.dir)
  return box
}

/** With no `config`, `init --yes` writes it. Everything is committed, so the checkout starts clean. */
export async function project({ config = undefined, isManual = false, ...options } = {}) {
  // A sandbox costs each command a start of Node, so a crew without agents has one only if it asks for it.
  const defaults = (isManual || inject('inProcess')) && !inject('asInstalled') ? { sandbox: false } : {}
  const box = await repositoryWithCrew({ ...options, config: config && { ...defaults, ...config } })
  const configure = (keys) => box.write(CONFIG, configText({ ...defaults, ...keys }))
  const journal = new Journal(box.dir)
  /** Waits for something in the journal, and then for the artifacts, assignments and mail that follow from it. */
  async function carriedOut(what, condition) {
    const found = await crew.until(what, condition)
    const { head } = journal.read()
    const done = `${INBOX}/reconciled`
    await crew.until('the files to follow the journal', () => box.exists(done) && Number(box.read(done)) >= head)
    return found
  }
  const crew = {
    ...box,
    configure,
    state: () => journal.read().state,
    events: (type?) =>
      [...journal.entries()].flatMap(({ events }) => events).filter((event) => !type || event.type === type),
    status: () => box.json('status'),
    role: async (name) => (await crew.status()).roles.find((role) => role.name === name),
    add: async (title = 'Add a cart', ...flags) => (await box.json('task', 'add', title, ...flags)).id,
    /** Subjects of the commits that the crew has made, newest first. */
    landed: () => box.git('log', '--grep=^Crew-Task:', '--format=%s').split('\n').filter(Boolean),
    committed: (commit = 'HEAD') =>
      box.git('show', '--name-only', '-z', '--format=', commit).split('\0').filter(Boolean),
    artifact: (name, task = 'TASK-1') => box.read(`${INBOX}/${task}/${name}`),
    errors: () => (box.exists(`${INBOX}/errors.log`) ? box.read(`${INBOX}/errors.log`) : ''),
    tray: (role, tray) => new Mailbox(box.dir, role).list(tray),
    /** The living process that is the timer, or a role's waiter or MCP server. */
    holder: (post) => (isAlive(registeredProcess(box.dir, post)) ? registeredProcess(box.dir, post).pid : undefined),
    /** Does what the timer does at each tick, as if `ms` had passed. */
    async tickAhead(ms) {
      const env = identityEnv(box.dir, 'crew')
      const preload = fileURLToPath(new URL('clock-ahead.mjs', import.meta.url))
      const tick =
        !inject('asInstalled') && !needsOwnProcess(box.env)
          ? box.inProcess('background.js', ['reconcile'], { env, aheadMs: ms })
          : box.exec('node', ['--import', preload, join(installedDist(), 'background.js'), 'reconcile'], {
              env: { ...env, CLOCK_AHEAD_MS: String(ms) },
            })
      expect(await tick).toMatchObject({ code: 0 })
    },
    processes: () => processesOf(box.dir),
    /** Like `until`, and tells where the crew stood if the wait is in vain. */
    until: (what, condition, timeout?) =>
      until(what, condition, timeout).catch(async (error) => {
        const { stdout } = await box.run('status')
        const last = crew
          .events()
          .slice(-12)
          .map((event) => JSON.stringify(event).slice(0, 400))
        throw new Error([error.message, stdout, ...last, crew.errors()].join('\n'))
      }),
    ended: (id = 'TASK-1', outcome = 'done') =>
      carriedOut(`${id} to be ${outcome}`, () => crew.state().tasks[id]?.status === outcome),
    opened: (run) =>
      carriedOut(`${run} to be handed out`, () =>
        crew
          .state()
          .tasks[run.replace(/\.[^.]+\.\d+$/, '')]?.runs.some(({ id, status }) => id === run && status === 'open'),
      ),
    /** Reports in a role's place, once the run is handed out. A `fail` with no body of its own gets a reason. */
    async report(run, verdict = 'pass', ...flags) {
      await crew.opened(run)
      if (verdict !== 'fail' || flags.some((flag) => flag.startsWith('--body-file')))
        return box.ok('report', run, '--verdict', verdict, ...flags)
      const args = ['report', run, '--verdict=fail', '--body-file=-', ...flags]
      const { code, stdout, stderr } = await box.exec('agentcrew', args, { input: 'It is wrong.' })
      expect(code, stderr).toBe(0)
      return stdout
    },
    /** The folder that an open run's assignment names, with `read`, `write`, `exists` and `git` for it. */
    async workspace(run) {
      await crew.opened(run)
      const assignment = box.read(`${INBOX}/${run.replace(/\.[^.]+\.\d+$/, '')}/runs/${run}.md`)
      return crew.folder(/^Workspace: (.*)/m.exec(assignment)[1])
    },
    folder: (dir) => {
      const from = (path) => relative(box.dir, join(dir, path))
      return {
        dir,
        read: (path) => box.read(from(path)),
        exists: (path) => box.exists(from(path)),
        write: (path, content, options?) => box.write(from(path), content, options),
        git: (...args) => box.git('-C', dir, ...args),
      }
    },
    /** Waits until a task has left its lane, with its work on its branch. */
    parked: (id = 'TASK-1') =>
      carriedOut(`${id} to leave its lane`, () =>
        ['resting', 'removed'].includes(crew.state().tasks[id]?.worktree?.status),
      ),
    asked: (kind) =>
      carriedOut(`an ask of the kind ${kind}`, () => Object.values(crew.state().asks).find((ask) => ask.kind === kind)),
  }
  onTestFinished(async () => {
    const errors = crew.errors()
    // The checks of tasks that are done by hand go on after a plain stop.
    await box.inProcess('cli.js', ['stop', '--force', '--purge'])
    expect(errors, errors).not.toContain('This is a bug')
  })
  return crew
}

/** A crew whose roles the test plays itself, through `report`. It needs no agent and no launch. */
export async function manualCrew({ config = {}, ...options } = {}) {
  const manual = { runner: 'manual' }
  const roles = { teamlead: manual, dev: manual, qa: manual, ...config.roles }
  const crew = await project({ ...options, isManual: true, config: { ...config, roles } })
  return {
    ...crew,
    /** Does a build run that writes `files` in its workspace. */
    async build(run, files) {
      const workspace = await crew.workspace(run)
      for (const [path, content] of Object.entries(files)) workspace.write(path, content)
      await crew.report(run)
    },
    /** Passes review and QA. */
    async approve(attempt = 1, task = 'TASK-1') {
      await crew.report(`${task}.review.${attempt}`)
      await crew.report(`${task}.qa.${attempt}`)
    },
  }
}
