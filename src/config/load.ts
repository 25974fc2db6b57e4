import { existsSync } from 'node:fs'
import { join, parse } from 'node:path'
import type { Flow } from '../engine/setup/flow.ts'
import type { Setup } from '../engine/setup/setup.ts'
import { BadInput } from '../system/errors.ts'
import { listFolder } from '../system/files.ts'
import { type Config, configSchema, DEFAULT_PRESET } from './config-schema.ts'
import { CONFIG_FILE, DOMAINS_DIR, FLOWS_DIR } from './paths.ts'
import { loadPreset, type Preset } from './preset.ts'
import { describeProblem, problemsError } from './problems.ts'
import { readDomains } from './read-domains.ts'
import { readFlow } from './read-flow.ts'
import { readRoles } from './read-roles.ts'
import { suggest } from './suggest.ts'
import { toSetup } from './to-setup.ts'
import { createToolFinder, type ToolFinder } from './tools.ts'
import { rejectNewerFormat } from './versions.ts'
import { configWarnings } from './warnings.ts'
import { YamlFile } from './yaml-file.ts'

export interface Project {
  setup: Setup
  config: Config
  preset: Preset
  /** Settings that are valid but may not do what the user expects. */
  remarks: string[]
}

export interface LoadOptions {
  /** Used in place of a config file that is not written yet. */
  configText?: string
  /** Whether a flow's or a domain's file is about to be replaced by the preset's. */
  isSuperseded?: (path: string, preset: Preset) => boolean
  /** Looks for the tools that roles require. */
  finds?: ToolFinder
}

/** The validated setup of the checkout at `root`. Throws one error with every problem in the config and the flows. */
export function loadSetup(root: string): Setup {
  return loadProject(root).setup
}

export function hasConfig(root: string): boolean {
  return existsSync(join(root, CONFIG_FILE))
}

export function requireConfig(root: string): void {
  if (!hasConfig(root))
    throw new BadInput(`There is no crew here yet: ${CONFIG_FILE} is missing.`, 'Run `agentcrew init`.')
}

export function loadProject(
  root: string,
  { configText, isSuperseded, finds = createToolFinder(root) }: LoadOptions = {},
): Project {
  if (configText === undefined) requireConfig(root)
  const file = configText === undefined ? YamlFile.read(root, CONFIG_FILE) : YamlFile.fromText(CONFIG_FILE, configText)
  rejectNewerFormat('config', file.name, file.version)
  // Check the version even of flows that are about to be replaced by the preset's.
  const ownFlows = readFolder(root, FLOWS_DIR)
  for (const { name, version } of ownFlows) rejectNewerFormat('flow', name, version)
  const config = file.check(configSchema)
  // Without the config's roles, every flow that names one of the user's own would seem wrong.
  if (file.data === undefined) throw problemsError(file.problems)
  const preset = loadPreset(config?.preset ?? DEFAULT_PRESET)
  const roles = readRoles(root, file, preset, config?.tools ?? {}, finds)
  const isCurrent = ({ name }: YamlFile): boolean => !isSuperseded?.(name, preset)
  const flowFiles = mergeWithPreset(ownFlows.filter(isCurrent), FLOWS_DIR, preset.flows)
  const domainFiles = mergeWithPreset(readFolder(root, DOMAINS_DIR).filter(isCurrent), DOMAINS_DIR, preset.domains)
  const domains = readDomains(domainFiles, file, preset, roles)
  const flowNames = [...flowFiles.keys()]
  const flows: Record<string, Flow> = {}
  for (const [name, flowFile] of flowFiles) {
    const flow = readFlow(name, flowFile, roles, flowNames)
    if (flow) flows[name] = flow
  }
  const issueFlow = config?.tracker?.flow
  if (issueFlow && !flowFiles.has(issueFlow))
    file.report(['tracker', 'flow'], `cannot be "${issueFlow}". ${suggest(issueFlow, flowNames)}`)
  const problems = [file, ...flowFiles.values(), ...domainFiles.values()].flatMap((each) => each.problems)
  if (!config || problems.length > 0) throw problemsError(problems)
  const setup = { ...toSetup(config, preset, roles, flows), ...domains }
  const remarks = [...configWarnings(config, preset, setup)].map(([path, message]) =>
    describeProblem(file.problemAt(path, message)),
  )
  return { setup, config, preset, remarks }
}

function readFolder(root: string, folder: string): YamlFile[] {
  const entries = listFolder(join(root, folder), ['ENOTDIR'])
  // Editors and macOS leave their own files beside these, with a leading dot.
  const names = entries.filter((entry) => /^[^.].*\.ya?ml$/.test(entry)).sort()
  return names.map((name) => YamlFile.read(root, `${folder}/${name}`))
}

/** The user's files by name, plus the preset's for the names that `folder` lacks. */
function mergeWithPreset(own: YamlFile[], folder: string, shipped: Record<string, string>): Map<string, YamlFile> {
  const files = new Map<string, YamlFile>()
  for (const file of own) {
    const { name, ext, base } = parse(file.name)
    const first = files.get(name)
    if (first) first.report([], `has the same name as ${base}. Keep one of them.`)
    else if (ext === '.yml' && Object.hasOwn(shipped, name)) {
      file.report([], `replaces a file of the preset, so it must be named ${name}.yaml.`)
    }
    files.set(name, first ?? file)
  }
  for (const [name, text] of Object.entries(shipped)) {
    if (!files.has(name)) files.set(name, YamlFile.fromText(`${folder}/${name}.yaml`, text))
  }
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)))
}
