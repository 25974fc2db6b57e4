// What `init` proposes and writes for a forge.
import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import { renderTemplate } from '../../config/template.ts'
import { FORGES, type ForgeName, type Setup } from '../../engine/setup/setup.ts'
import { FORGE_KINDS } from '../../forges/forge.ts'
import { addressOfRemote } from '../../forges/repository.ts'
import { tryGit } from '../../git/git.ts'
import { locateInRepository } from '../../git/root.ts'
import { tryOr } from '../../system/errors.ts'
import { listFolder } from '../../system/files.ts'
import { configExistsError } from './choices.ts'
import type { Change } from './plan.ts'

export interface ForgeChoice {
  name: ForgeName | 'none'
  remote: string
  /** Whether to add the templates that the repository lacks. */
  templates: boolean
}

interface Proposal {
  remote: string
  place: string
  /** Undefined if the host name does not identify the forge. */
  name: ForgeName | undefined
}

export const NO_FORGE: ForgeChoice = { name: 'none', remote: 'origin', templates: false }

/** From `origin`, or the only remote. It asks no server. */
async function proposeForge(root: string): Promise<Proposal | undefined> {
  const remotes = (await tryGit(root, ['remote'])).stdout.split('\n').filter(Boolean)
  const remote = remotes.length === 1 ? remotes[0] : remotes.find((name) => name === 'origin')
  const address = remote && (await addressOfRemote(root, remote))
  if (!remote || !address) return undefined
  const name = FORGES.find((one) => FORGE_KINDS[one].hostPattern.test(address.host))
  return { remote, place: `${address.host}/${address.path}`, name }
}

/** Without `name` or a prompt, chooses no forge: nothing is pushed unless the user opts in. */
export async function chooseForge(
  root: string,
  name: ForgeChoice['name'] | undefined,
  isInteractive: boolean,
): Promise<ForgeChoice> {
  if (name === 'none' || !(name || isInteractive)) return NO_FORGE
  const proposal = await proposeForge(root)
  const chosen = name ?? (proposal ? await askForge(proposal) : 'none')
  if (chosen === 'none') return NO_FORGE
  return {
    name: chosen,
    remote: proposal?.remote ?? 'origin',
    templates: await wantsTemplates(root, chosen, isInteractive),
  }
}

/** Never changes the config. If `name` is the configured forge, adds the missing templates. */
export function planForgeForExistingConfig(
  root: string,
  { delivery }: Setup,
  name: ForgeChoice['name'] | undefined,
): Change[] {
  if (!name) return []
  if (name === (delivery.forge ?? 'none')) return planTemplates(root, { name, templates: true })
  throw configExistsError(`Set "forge: ${name}" under delivery there.`)
}

async function askForge({ remote, place, name }: Proposal): Promise<ForgeChoice['name']> {
  const { select } = await import('@inquirer/prompts')
  const forges = (name ? [name] : FORGES).map((value) => ({
    value,
    name: `${value}: publish tickets as issues, push branches and open requests, with your ${FORGE_KINDS[value].cli.program} login`,
    short: value,
  }))
  return select<ForgeChoice['name']>({
    message: `Deliver through the forge? ${remote} is ${place}`,
    choices: [...forges, { value: 'none', name: 'none: commit locally, and push nothing', short: 'none' }],
    default: name ?? 'none',
  })
}

async function wantsTemplates(root: string, name: ForgeName, isInteractive: boolean): Promise<boolean> {
  const paths = planTemplates(root, { name, templates: true }).map(({ path }) => path)
  if (!isInteractive || !paths.length) return true
  return (await import('@inquirer/prompts')).confirm({ message: `Add templates for people: ${paths.join(' and ')}?` })
}

/** Adds only the templates that the repository lacks. The user then owns them, and `sync` leaves them alone. */
export function planTemplates(root: string, { name, templates }: Omit<ForgeChoice, 'remote'>): Change[] {
  if (name === 'none' || !templates) return []
  // A forge reads them only at the top of the repository.
  const { top, fromTop } = locateInRepository(root)
  const wanted = FORGE_KINDS[name].templates
  const mayHoldTemplate = (folder: string): boolean =>
    folder === 'docs' || wanted.some(({ path }) => path.toLowerCase().startsWith(`${folder}/`))
  const present = pathsUnder(top, '', mayHoldTemplate).map((path) => path.toLowerCase())
  // A file may stand where a folder is needed, such as an old .github/ISSUE_TEMPLATE.
  const isFree = (path: string): boolean =>
    tryOr(['ENOTDIR'], false, () => tryOr(['ENOENT'], true, () => !lstatSync(join(top, path))))
  return wanted
    .filter(({ path, conflictsWith }) => isFree(path) && !present.some((other) => conflictsWith.test(other)))
    .map(({ source, path }) => ({
      kind: 'create',
      path: fromTop(path),
      text: renderTemplate(`scaffold/${source}-template.md.hbs`, { [name]: true }),
    }))
}

function pathsUnder(root: string, folder: string, enters: (folder: string) => boolean): string[] {
  const paths = listFolder(join(root, folder), ['ENOTDIR']).map((name) => join(folder, name))
  return paths.flatMap((path) => [path, ...(enters(path.toLowerCase()) ? pathsUnder(root, path, enters) : [])])
}
