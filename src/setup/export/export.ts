// Writes the crew's roles and actions in another tool's format.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { loadSetup } from '../../config/load.ts'
import { CREW_DIR } from '../../config/paths.ts'
import { suggest } from '../../config/suggest.ts'
import { renderTemplate } from '../../config/template.ts'
import { asConfigured, enabledRoles } from '../../engine/setup/setup.ts'
import { lookUp } from '../../engine/state/select.ts'
import { BadInput } from '../../system/errors.ts'
import { planSync } from '../scaffold/sync.ts'
import { unhashedMark, withChecksum } from './checksum.ts'
import { type Content, contentOf, overviewOf, type RoleEntry } from './content.ts'
import { type ExportedFile, plainMarkdown } from './formats.ts'
import { formatterConfigs, withPrettierIgnore } from './formatters.ts'
import { EXPORT_DIR, type Host } from './host.ts'
import { HOSTS, PLUGINS } from './hosts.ts'
import { type FilePlan, planFile, planRemovals, planSection } from './plan.ts'
import { sectionOf } from './section.ts'

/** `--dry-run` prints this plan. */
export interface ExportPlan {
  host: string
  files: FilePlan[]
  warnings: string[]
  /** The manual roles, whose steps can be done in the host. The crew's agents do all other steps. */
  manual: string[]
  usage: string
}

export function planExport(root: string, typed: string, asPlugin: boolean): ExportPlan {
  const { id, host } = findHost(typed.trim().toLowerCase(), asPlugin)
  // The files are committed, so they must not depend on the tools that this machine has.
  const setup = asConfigured(loadSetup(root))
  const content = contentOf(root, setup)
  const overflow = `${EXPORT_DIR}/${id}`
  const wanted = [
    ...content.roles.flatMap((entry) => roleFiles(id, host, entry, overflow)),
    ...host.otherFiles(content),
    ...host.folders.flatMap((folder) => formatterConfigs(root, folder)),
  ]
  const paths = wanted.map(({ path }) => path)
  const shared = planShared(root, id, host, content)
  const isUnsynced = planSync(root).changes.some(({ path }) => path.startsWith(`${CREW_DIR}/agents/`))
  return {
    host: id,
    files: [
      ...wanted.map(({ path, text }) => planFile(root, id, path, withChecksum(path, text(unhashedMark(id))))),
      ...shared.files,
      ...planRemovals(root, id, [...new Set([...host.folders, overflow])], paths),
    ],
    warnings: [
      ...(isUnsynced ? ["the roles' prompts are behind the config. Run `agentcrew sync`, and export again."] : []),
      ...shared.warnings,
    ],
    manual: enabledRoles(setup).flatMap(({ name, runner }) => (runner === 'manual' ? name : [])),
    usage: host.usage?.(content) ?? `In a new conversation there, type ${commandOf(host, 'agentcrew-status')}.`,
  }
}

const commandOf = ({ commandPrefix = '/' }: Host, action: string): string => commandPrefix + action

function findHost(name: string, asPlugin: boolean): { id: string; host: Host } {
  const host = lookUp(HOSTS, name)
  if (!host) throw new BadInput(`There is no host "${name}".`, suggest(name, Object.keys(HOSTS)))
  if (!asPlugin) return { id: name, host }
  const plugin = lookUp(PLUGINS, name)
  if (plugin) return { id: `${name}-plugin`, host: plugin }
  throw new BadInput(`Only ${Object.keys(PLUGINS).join(', ')} can be exported as a plugin.`, 'Leave --plugin out.')
}

/** If a prompt exceeds the host's limit, writes it to a separate file that the role's file points to. */
function roleFiles(id: string, host: Host, entry: RoleEntry, overflow: string): ExportedFile[] {
  const file = host.role(entry)
  // Measure the length with CRLF line ends, the worst case.
  const length = file.text(unhashedMark(id)).replaceAll('\n', '\r\n').length
  if (length <= (host.maxRoleLength ?? length)) return [file]
  const path = `${overflow}/${entry.name}.md`
  const body = renderTemplate('export/pointer.md.hbs', { path, role: entry.role.name }).trim()
  return [plainMarkdown(path, entry.body), host.role({ ...entry, body })]
}

function planShared(root: string, id: string, host: Host, content: Content): Pick<ExportPlan, 'files' | 'warnings'> {
  if (!host.shared) return { files: [], warnings: [] }
  const { path, maxBytes = Number.POSITIVE_INFINITY, override } = host.shared
  const overview = overviewOf(content, (name, isAction) => `\`${isAction ? commandOf(host, name) : name}\``)
  const file = planSection(root, id, path, sectionOf(id, path, withPrettierIgnore(overview)))
  const warnings = [
    (file.bytes?.lastIndexOf('agentcrew:end') ?? 0) > maxBytes &&
      `${id} reads only the first ${maxBytes} bytes of ${path}. Move the agentcrew section up, with its markers.`,
    override && existsSync(join(root, override)) && `${id} reads ${override}, and so not the section in ${path}.`,
  ]
  return { files: [file], warnings: warnings.filter((warning) => typeof warning === 'string') }
}
