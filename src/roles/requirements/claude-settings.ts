// The settings of Claude Code, the user's or an administrator's, under which a role cannot work.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { configFolder, settingsFiles } from '../../agents/claude/user-settings.ts'
import { isRecord } from '../../config/fields.ts'
import { tryOr } from '../../system/errors.ts'
import { listFolder, parseJson } from '../../system/files.ts'
import { readText } from '../../system/text.ts'
import { type Finding, failure, ok } from './finding.ts'

interface SettingsFile {
  path: string
  /** Undefined if the file is not valid JSON. */
  settings: Record<string, unknown> | undefined
}

type ListedServer = { path: string; serverName?: unknown; serverCommand?: unknown }

const MANAGED_FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'
const SERVER = 'crew'
const ASK_ADMINISTRATOR = 'Ask your administrator to lift it.'

/** Hooks carry the crew's mail and guards, and its MCP server takes the reports. */
export function checkSettings(root: string, managedFolder = MANAGED_FOLDER, env = process.env): Finding[] {
  const managed = managedFiles(managedFolder).map(readSettings)
  const own = settingsFiles(root, env).map(readSettings)
  // Settings from the organization's server replace the managed files. This copy may be stale, so it only warns.
  const cached = [readSettings(join(configFolder(env), 'remote-settings.json'))].filter(({ settings }) => settings)
  return [checkHooks, checkTools].map((check) => {
    const finding = check(managed, own, managedFolder)
    const ofServer = finding.status === 'ok' && check(cached, own, managedFolder)
    return ofServer && ofServer.status === 'fail' ? { ...ofServer, status: 'warn' } : finding
  })
}

/** In order of precedence. */
function managedFiles(folder: string): string[] {
  const dropIns = join(folder, 'managed-settings.d')
  const names = listFolder(dropIns, ['EACCES']).filter((name) => /^[^.].*\.json$/.test(name))
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))].reverse()
}

function readSettings(path: string): SettingsFile {
  const value = parseJson(tryOr(['ENOENT', 'ENOTDIR', 'EACCES'], '', () => readText(path)).trim() || '{}')
  return { path, settings: isRecord(value) ? value : undefined }
}

/** The path of the file that decides `key`, if it switches that on. `files` are in order of precedence. */
function setterOf(files: SettingsFile[], key: string, isOn: (value: unknown) => boolean = Boolean): string | undefined {
  const deciding = files.find(({ settings }) => settings?.[key] !== undefined)
  return isOn(deciding?.settings?.[key]) ? deciding?.path : undefined
}

function checkHooks(managed: SettingsFile[], own: SettingsFile[]): Finding {
  const name = 'hooks'
  const broken = [...managed, ...own].find(({ settings }) => !settings)
  if (broken) return failure(name, `${broken.path} is not valid JSON, so Claude Code stops at a dialog`, 'Correct it.')
  const need = "and the crew's mail travels by hooks"
  const locksHooks = (value: unknown): boolean => value === true || (Array.isArray(value) && value.includes('hooks'))
  for (const key of ['allowManagedHooksOnly', 'strictPluginOnlyCustomization', 'disableAllHooks']) {
    const path = setterOf(managed, key, locksHooks)
    if (path) return failure(name, `${path} sets ${key}, ${need}`, ASK_ADMINISTRATOR)
  }
  const path = setterOf([...managed, ...own], 'disableAllHooks')
  const fix = 'Remove that setting, or set it to false in .claude/settings.local.json.'
  return path ? failure(name, `${path} sets disableAllHooks, ${need}`, fix) : ok(name, 'enabled')
}

function checkTools(managed: SettingsFile[], own: SettingsFile[], managedFolder: string): Finding {
  const name = 'crew tools'
  const refuse = (cause: string, fix = ASK_ADMINISTRATOR): Finding =>
    failure(name, `${cause}, so no role could report through the MCP server ${SERVER}`, fix)
  for (const key of ['disableSideloadFlags', 'allowManagedPermissionRulesOnly']) {
    const path = setterOf(managed, key)
    if (path) return refuse(`${path} sets ${key}`)
  }
  const onlyServers = join(managedFolder, 'managed-mcp.json')
  if (existsSync(onlyServers)) return refuse(`${onlyServers} lists the only servers that may run`)
  const denied = serversIn([...managed, ...own], 'deniedMcpServers').find(({ serverName }) => serverName === SERVER)
  if (denied) return refuse(`${denied.path} has it in deniedMcpServers`, 'Have that entry removed.')
  const lists = setterOf(managed, 'allowManagedMcpServersOnly') ? managed : [...managed, ...own]
  const limiting = setterOf(lists, 'allowedMcpServers')
  const allowed = serversIn(lists, 'allowedMcpServers')
  // Once any entry gives a command, names no longer count. The crew's command has a new folder at each launch.
  const byCommand = allowed.find(({ serverCommand }) => serverCommand)
  const entry = `{ "serverName": "${SERVER}" }`
  if (byCommand)
    return refuse(`${byCommand.path} lists allowedMcpServers by command`, `Have them listed by name, with ${entry}.`)
  if (limiting && !allowed.some(({ serverName }) => serverName === SERVER))
    return refuse(`${limiting} sets allowedMcpServers`, `Have ${entry} added to that list.`)
  return ok(name, 'allowed')
}

/** The lists of all files add up. */
function serversIn(files: SettingsFile[], key: string): ListedServer[] {
  return files.flatMap(({ path, settings }) => {
    const entries = [settings?.[key]].flat().filter(isRecord)
    return entries.map((entry) => ({ ...entry, path }))
  })
}
