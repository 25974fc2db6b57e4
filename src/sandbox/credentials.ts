// Where a machine keeps its user's logins. A sandboxed command sees none of these.

import { join } from 'node:path'
import { listFolder, readIfExists } from '../system/files.ts'
import { isSecretName } from '../system/secrets.ts'
import { type Env, toolFoldersOf } from './packages/folders.ts'

const IN_HOME = `.ssh .gnupg .aws .azure .kube .oci .netrc .pgpass .my.cnf .git-credentials .pypirc .s3cfg .boto
  .vault-token .password-store .docker/config.json .terraformrc .terraform.d/credentials.tfrc.json .gem/credentials
  .claude.json .local/share/keyrings .mozilla Library/Keychains Library/Cookies`.split(/\s+/)
const IN_CONFIG = `gh glab-cli hub git/credentials gcloud op doctl rclone sops age containers/auth.json github-copilot
  google-chrome chromium ntfy`.split(/\s+/)
/** Environment variables that name a file or folder with credentials. */
const CREDENTIAL_PATH_VARIABLES =
  `GH_CONFIG_DIR GLAB_CONFIG_DIR GNUPGHOME NETRC PGPASSFILE KUBECONFIG AWS_SHARED_CREDENTIALS_FILE
  GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG AZURE_CONFIG_DIR`.split(/\s+/)
const SHELL_FILES = `.bashrc .bash_profile .bash_login .bash_aliases .profile .zshrc .zshenv .zprofile .zlogin
  .config/fish/config.fish`.split(/\s+/)
export const GEMINI_LOGINS = [
  'oauth_creds.json',
  'gemini-credentials.json',
  'mcp-oauth-tokens.json',
  'a2a-oauth-tokens.json',
  '.env',
]
export const OPENCODE_CONFIGS = ['config.json', 'opencode.json', 'opencode.jsonc']
const HISTORIES = ['.bash_history', '.zsh_history', '.local/share/fish/fish_history']
const ASSIGNED = /\b(\w+) ?=|^\s*set +-\w+ +(\w+)/gm
const URL_WITH_PASSWORD = /:\/\/[^\s/@:]*:[^\s/@]+@/

export function geminiFolderOf(env: Env): string {
  return join(env.GEMINI_CLI_HOME || toolFoldersOf(env).home, '.gemini')
}

function agentFoldersOf(env: Env): { claude: string; codex: string } {
  const { home } = toolFoldersOf(env)
  return { claude: env.CLAUDE_CONFIG_DIR || join(home, '.claude'), codex: env.CODEX_HOME || join(home, '.codex') }
}

/** Where Claude Code and Codex keep their conversations, and so the mail of their roles. */
export function conversationFolders(env: Env): string[] {
  const { claude, codex } = agentFoldersOf(env)
  return [join(claude, 'projects'), codex]
}

export function credentialFiles(env: Env): string[] {
  const { home, config, data } = toolFoldersOf(env)
  const { claude, codex } = agentFoldersOf(env)
  const fish = join(home, '.config', 'fish', 'conf.d')
  return [
    ...[...IN_HOME, ...HISTORIES].map((name) => join(home, name)),
    ...IN_CONFIG.map((name) => join(config, name)),
    ...CREDENTIAL_PATH_VARIABLES.flatMap((name) => env[name]?.split(':').filter((path) => path.startsWith('/')) ?? []),
    ...['.credentials.json', '.claude.json', 'backups'].map((name) => join(claude, name)),
    join(codex, 'auth.json'),
    ...GEMINI_LOGINS.map((name) => join(geminiFolderOf(env), name)),
    // Its database holds logins too.
    join(data, 'opencode'),
    // Hiding a variable is useless if the file that sets it is readable.
    ...[
      ...[...new Set([home, env.ZDOTDIR || home])].flatMap((folder) => SHELL_FILES.map((name) => join(folder, name))),
      ...listFolder(fish).map((name) => join(fish, name)),
      ...[join(claude, 'settings.json'), join(codex, 'config.toml'), join(geminiFolderOf(env), 'settings.json')],
      ...OPENCODE_CONFIGS.map((name) => join(config, 'opencode', name)),
    ].filter(setsSecret),
  ]
}

/** The name of an ntfy topic is its password, and OpenCode's settings may hold a provider's key. */
function isWithheld(name: string): boolean {
  return isSecretName(name) || /^(NTFY_(TOPIC|URL|USER)|OPENCODE_CONFIG_CONTENT)$/.test(name)
}

function setsSecret(file: string): boolean {
  const text = (readIfExists(file, ['EACCES', 'EISDIR', 'ENOTDIR']) ?? '').replace(/"(\w+)":/g, '$1=')
  return (
    URL_WITH_PASSWORD.test(text) ||
    [...text.matchAll(ASSIGNED)].some(([, name, inFish]) => isWithheld(name ?? inFish ?? ''))
  )
}

/** The names of the variables that look like secrets, by their name or their value. */
export function secretVariables(env: Env): string[] {
  return Object.keys(env).filter((name) => isWithheld(name) || URL_WITH_PASSWORD.test(env[name] ?? ''))
}

/** Lists the machine's Unix sockets, plus the usual paths of sockets that let a command act outside the sandbox. */
export function socketsOfMachine(env: Env): string[] {
  const { home } = toolFoldersOf(env)
  const uid = process.getuid?.()
  const bound = [...(readIfExists('/proc/net/unix') ?? '').matchAll(/^(?:\S+ +){7}(\/[^*?[\]\n]*)$/gm)].map(
    ([, path = '']) => path,
  )
  return [
    // The sandbox's own proxy listens on one.
    ...new Set(bound.filter((path) => !/\/claude-(http|socks)-\w+\.sock$/.test(path))),
    join(env.TMUX_TMPDIR || '/tmp', `tmux-${uid}`),
    ...['bus', 'systemd', 'gnupg', 'keyring', 'cc-socks', 'docker.sock', 'podman'].map((name) =>
      join(env.XDG_RUNTIME_DIR || `/run/user/${uid}`, name),
    ),
    ...['/run/docker.sock', '/run/containerd', '/run/podman', '/run/dbus', '/run/systemd/private', '/tmp/.X11-unix'],
    ...[join(home, '.docker', 'run'), join(home, '.docker', 'desktop')],
    ...[env.SSH_AUTH_SOCK, env.TMUX?.split(',')[0]].flatMap((path) => path || []),
  ]
}
