// OpenCode. It gets a data folder of its own, so that a role can neither read nor change the user's conversations.
import { existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isWithin } from '../../engine/state/paths.ts'
import type { Spend } from '../../engine/state/state.ts'
import { ancestorsOf, topOf } from '../../git/root.ts'
import { packagePath } from '../../package.ts'
import { type Env, toolFoldersOf } from '../../sandbox/packages/folders.ts'
import { listFolder, readJson, statWithin, writeWithin } from '../../system/files.ts'
import { failureOf, retriedFailureOf } from './failures.ts'
import { linkInto } from './links.ts'
import {
  needsOfProvider,
  parseConfig,
  providerListOf,
  readConfigs,
  usersConfigFiles,
  usersModel,
} from './opencode-settings.ts'
import type { AgentNeeds, Profile, ProfileStart, Report } from './profile.ts'

/** What the plugin sends. */
interface PluginReport {
  spend?: Spend
  error?: { message: string; status?: number; retryAt?: number }
}

const IGNORED = ['node_modules', 'package.json', 'package-lock.json', 'bun.lock', '.gitignore']

export const opencode: Profile = {
  command: ['opencode', 'acp'],
  install: 'npm install -g opencode-ai',
  prepare,
  mirrorsWrites: true,
  reportIn,
  hasFailed: ({ rawOutput }) => Boolean((rawOutput as { metadata?: { exit?: number } } | undefined)?.metadata?.exit),
  // That is the usage of the turn's last request only.
  spendOf: () => undefined,
}

function prepare({ root, cwd, env, home, role }: ProfileStart): AgentNeeds {
  const { data, cache } = toolFoldersOf(env)
  const configs = readConfigs(root, env)
  // If it is not told a model, or lacks the key for its default, it silently takes another provider's.
  const model = role.model ?? usersModel(configs, env)
  const known = [readJson<object>(join(data, 'opencode', 'auth.json')), ...configs.map(({ provider }) => provider)]
  const providers = model ? model.split('/', 1) : known.flatMap((byName) => Object.keys(byName ?? {}))
  const needs = providers.map((id) => needsOfProvider(id, configs, env))
  completeConfigFolders(cwd, env)
  // Its commands inherit the variable, and version managers keep their programs there.
  const ofOtherTools = listFolder(data).filter((name) => name !== 'opencode')
  linkInto(join(home, 'data'), data, ofOtherTools)
  const inline = parseConfig(env.OPENCODE_CONFIG_CONTENT)
  const plugin = pathToFileURL(packagePath('templates', 'runtime', 'opencode-plugin.mjs')).href
  return {
    model,
    env: {
      XDG_DATA_HOME: join(home, 'data'),
      XDG_STATE_HOME: join(home, 'state'),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, plugin: [...(inline.plugin ?? []), plugin] }),
      // Before it loads a plugin, it waits for a download that ours does not need. Offline, the retries take over a minute.
      npm_config_fetch_retries: '0',
      OPENCODE_PURE: 'false',
      OPENCODE_DISABLE_AUTOUPDATE: 'true',
      OPENCODE_DISABLE_LSP_DOWNLOAD: 'true',
      OPENCODE_DISABLE_MODELS_FETCH: 'true',
      ...(existsSync(providerListOf(env)) && { OPENCODE_MODELS_PATH: providerListOf(env) }),
    },
    variables: ['OPENCODE_AUTH_CONTENT', ...needs.flatMap(({ variables }) => variables)],
    hosts: needs.flatMap(({ hosts }) => hosts),
    // Where it has downloaded ripgrep. In the sandbox it has the crew's cache.
    path: [join(cache, 'opencode', 'bin')],
    read: usersConfigFiles(env),
    // A refreshed login replaces the old one, which then stops working.
    write: linkInto(join(home, 'data', 'opencode'), join(data, 'opencode'), ['auth.json', 'mcp-auth.json']),
  }
}

/** OpenCode makes these at its start, and exits if it cannot, as in a folder that the sandbox keeps read-only. */
function completeConfigFolders(cwd: string, env: Env): void {
  const { home, config } = toolFoldersOf(env)
  mkdirSync(join(config, 'opencode'), { recursive: true })
  const ofUser = [
    join(config, 'opencode'),
    join(home, '.opencode'),
    ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : []),
  ]
  const ofProject = ancestorsOf(cwd).filter((folder) => isWithin(folder, topOf(cwd)))
  const files = [
    ...ofUser.map((top) => [top, '.gitignore'] as const),
    ...ofProject.map((top) => [top, '.opencode/.gitignore'] as const),
  ]
  for (const [top, path] of files)
    if (existsSync(dirname(join(top, path))) && !statWithin(top, path)) writeWithin(top, path, IGNORED.join('\n'))
}

function reportIn(method: string, params: unknown): Report | undefined {
  if (method !== '_agentcrew/report') return undefined
  const { spend, error } = params as PluginReport
  if (error?.retryAt) return { failure: { ...retriedFailureOf(error.message), resetsAt: error.retryAt } }
  return { spend, failure: error && failureOf(error.message, error.status) }
}
