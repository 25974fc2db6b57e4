// Which repository on which server a checkout belongs to.
import { tryGit } from '../git/git.ts'
import { BadInput } from '../system/errors.ts'
import { tryProgram } from '../system/program.ts'
import type { ForgeKind } from './kind.ts'

export interface Repository {
  /** With its port, if it has one. A host variable may add the path under which GitLab is installed. */
  host: string
  /** `owner/name`, or `group/subgroup/name`. */
  path: string
}

interface Address extends Repository {
  isSsh: boolean
}

/** Names under which the public forges are reached besides their own. */
const ALIAS = /^(?:www|ssh|altssh)\.(?=git(?:hub|lab)\.com$)/
const SCP_FORM = /^([^/:]+):(?!\/\/)\/?(.*)$/
const SEGMENTS = /^[\w.+-]+(\/[\w.+-]+)+$/

/** Gives nothing for a folder on this machine. A password in the URL goes no further than here. */
export function parseRemote(remote: string): Address | undefined {
  const text = remote.trim().replace(SCP_FORM, 'ssh://$1/$2')
  if (!URL.canParse(text)) return undefined
  const url = new URL(text)
  const path = url.pathname.replace(/^\/+|(\.git)?\/*$/g, '')
  if (!url.hostname || !SEGMENTS.test(path)) return undefined
  // The port of ssh is not that of the API.
  const host = (url.protocol.startsWith('http') ? url.host : url.hostname).toLowerCase()
  return { host: host.replace(ALIAS, ''), path, isSsh: url.protocol.includes('ssh') }
}

export async function addressOfRemote(root: string, remote: string): Promise<Address | undefined> {
  // `insteadOf` may spell out a short form, or lead from the forge to a folder.
  const expanded = await tryGit(root, ['remote', 'get-url', '--', remote])
  const written = await tryGit(root, ['config', '--get', `remote.${remote}.url`])
  const found = parseRemote(expanded.stdout) ?? parseRemote(written.stdout)
  return found && { ...found, host: found.isSsh ? await resolveSshAlias(found.host) : found.host }
}

/** People with two accounts write `git@github-work:…`. `ssh -G` only reads its config, and connects to nothing. */
async function resolveSshAlias(host: string): Promise<string> {
  const { stdout } = await tryProgram('ssh', ['-G', '--', host])
  const real = /^hostname (.+)$/m.exec(stdout)?.[1]?.replace(ALIAS, '') ?? host
  // Any other name with a dot is the real server name, even if ssh reaches it through a tunnel or an IP address.
  return !host.includes('.') || /^git(hub|lab)\.com$/.test(real) ? real : host
}

/** `named` is `owner/name` or a URL, and overrides the remote. */
export async function findRepository(
  root: string,
  { service, defaultHost, hostVariables, subfolderOn }: ForgeKind,
  remote: string,
  named: string | null,
): Promise<Repository> {
  const address = (named && parseRemote(named)) || (await addressOfRemote(root, remote))
  const path = named && SEGMENTS.test(named) ? named : !named || parseRemote(named) ? address?.path : undefined
  if (!path && named)
    throw new BadInput(`"${named}" is no repository on ${service}.`, 'Write it as owner/name, or as its URL.')
  if (!path) {
    const next = `Add it with \`git remote add ${remote} URL\`, or set delivery.remote or delivery.repository.`
    throw new BadInput(`No remote "${remote}" leads to a repository on ${service}.`, next)
  }
  // These variables choose the host for `gh api` and `glab api`, so they apply here too.
  const chosen = hostVariables.map((name) => process.env[name]?.trim()).find(Boolean)
  const host = chosen?.replace(/^https?:\/\/|\/+$/g, '') ?? address?.host ?? defaultHost
  // Only an http URL begins with the path under which the forge is installed.
  const mayHaveSubfolder = host !== defaultHost && path !== named && !address?.isSsh && path.split('/').length > 2
  const subfolder = mayHaveSubfolder && (await subfolderOn?.(host))
  return { host, path: subfolder && path.startsWith(`${subfolder}/`) ? path.slice(subfolder.length + 1) : path }
}
