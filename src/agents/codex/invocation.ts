// The arguments, variables and files with which Codex is started for a role.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../../package.ts'
import { PROMPT_VARIABLE } from '../../system/identity.ts'
import type { Invocation, RoleStart } from '../agent.ts'
import type { AgentStart, GeneratedInputs } from '../agent-start.ts'
import type { HeadlessInvocation, HeadlessStart } from '../headless.ts'
import { profileOf } from './profile.ts'
import type { RelayConfig } from './session.ts'
import { flagsOf, settingsOf } from './settings.ts'

export function paneInvocation(start: RoleStart): Invocation {
  const { setup, role, node, conversation, folder, sandbox } = start
  const configFile = join(folder, 'codex.json')
  // The lead has tools that the user confirms. With `never`, Codex would refuse what the crew or the user may allow.
  const confirms = role.name === setup.lead || sandbox.mode !== 'unavailable'
  const settings = {
    // Even a read-only role's tests and tools write output. The guard limits its edits to what its run allows.
    ...settingsOf({ ...start, writes: true, others: start.role.writes.length ? start.lanes?.folders : [] }),
    ...(confirms && { approval_policy: 'on-request', approvals_reviewer: 'user' }),
    // Otherwise incoming mail would discard the answer that the model is generating.
    'features.instant_interrupt': false,
  }
  const config: RelayConfig = {
    program: start.program,
    serverArgs: flagsOf(settings),
    terminalArgs: [
      // A conversation that never had a turn has no file, and cannot be resumed.
      ...(conversation && existsSync(conversation.transcript) ? ['resume', conversation.id] : []),
      ...flagsOf({ check_for_update_on_startup: false }),
    ],
    model: role.model,
    effort: role.effort,
    profile: profileOf(sandbox),
    confirms,
  }
  const { env, files } = hookInputs(start)
  return {
    argv: [node, packagePath('dist', 'relay.js'), configFile],
    env,
    files: { ...files, [configFile]: JSON.stringify(config, null, 2) },
  }
}

export function headlessInvocation(start: HeadlessStart): HeadlessInvocation {
  const settings = { ...settingsOf(start), approval_policy: 'never' }
  return { args: ['exec', '--json', '--skip-git-repo-check', ...flagsOf(settings), '-'], ...hookInputs(start) }
}

/** The prompt's file, and the variables for the hooks. A hook's command is shell source, so it holds no paths. */
function hookInputs({ node, folder, prompt, sandbox }: AgentStart): GeneratedInputs {
  const file = join(folder, 'prompt.md')
  // Role prompts are written in terms of Claude Code's permissions and tools, so Codex gets further notes.
  const names = ['codex.md', ...(sandbox.mode === 'on' ? ['codex-sandbox.md'] : [])]
  const notes = names.map((name) => readFileSync(packagePath('templates', 'runtime', name), 'utf8'))
  return {
    env: { AGENTCREW_NODE: node, AGENTCREW_HOOKS: packagePath('dist'), [PROMPT_VARIABLE]: file },
    files: { [file]: [prompt, ...notes].join('\n') },
  }
}
