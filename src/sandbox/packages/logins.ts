// Finds the logins of registries, and gives package managers their settings without them.
import { join } from 'node:path'
import { unescape as decode } from 'node:querystring'
import { readIfExists } from '../../system/files.ts'
import { ECOSYSTEMS, type Ecosystem, settingsFilesOf } from './ecosystems.ts'
import { type Env, projectFiles, toolFoldersOf } from './folders.ts'
import { expand, readSettings, type Setting, URL_LOGIN, variablesIn } from './formats.ts'
import { copySettings } from './settings-copies.ts'

export interface Logins {
  files: string[]
  variables: string[]
  secrets: string[]
}

const NETRC_PASSWORD = /\bpassword\s+"?([^\s"]+)/g

/** Covers every ecosystem, because a login must be hidden whether or not this project uses it. */
export function registryLogins(root: string, env: Env): Logins {
  const project = projectFiles(root)
  const netrc = env.NETRC || join(toolFoldersOf(env).home, '.netrc')
  const netrcText = readIfExists(netrc, ['EACCES', 'EISDIR']) ?? ''
  const secrets = [...netrcText.matchAll(NETRC_PASSWORD)].map(([, password = '']) => password)
  const files = secrets.length ? [netrc] : []
  const variables: string[] = []
  for (const ecosystem of Object.values<Ecosystem>(ECOSYSTEMS)) {
    for (const file of settingsFilesOf(ecosystem, project, env)) {
      const logins = loginsInFile(ecosystem, file)
      if (logins.some(isLiteral)) files.push(file)
      variables.push(...logins.flatMap(variablesIn))
      secrets.push(...logins.map((login) => expand(login, env)))
    }
    for (const setting of Object.entries(env)) {
      const logins = loginsIn(ecosystem, setting)
      if (logins.length) variables.push(setting[0])
      secrets.push(...logins)
    }
  }
  return { files: unique(files), variables: unique(variables), secrets: unique(secrets) }
}

/** Writes login-free settings to `folder` (not writable from the sandbox). Returns replacement variables. */
export function withoutLogins(folder: string, root: string, env: Env): Env {
  const { files, variables } = registryLogins(root, env)
  // Empty and not unset, since Yarn and pnpm refuse settings that name an unset variable.
  const values = variables.map((name) => {
    const stripped = env[name]?.replace(URL_LOGIN, '') ?? ''
    return [name, stripped !== env[name] && /^\S*https?:/.test(stripped) ? stripped : '']
  })
  return { ...Object.fromEntries(values), ...copySettings(folder, root, env, files) }
}

function loginsInFile(ecosystem: Ecosystem, file: string): string[] {
  // A build script only says where its password comes from, and a lockfile is too long to read for each command.
  if (/\.gradle(\.kts)?$|\.lock$/.test(file)) return []
  return readSettings(file).flatMap((setting) => loginsIn(ecosystem, setting))
}

function loginsIn({ login, registry }: Ecosystem, [key, value]: Setting): string[] {
  if (login?.test(key)) return value ? [value] : []
  if (!registry.test(key)) return []
  return [...value.matchAll(URL_LOGIN)].flatMap(([, password = '']) => [password, decode(password)])
}

function isLiteral(login: string): boolean {
  return variablesIn(login).length === 0
}

function unique(values: string[]): string[] {
  return [...new Set(values)].filter(Boolean).sort()
}
