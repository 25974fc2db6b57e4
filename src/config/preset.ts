import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { parse } from 'yaml'
import type { Documents } from '../engine/setup.ts'
import { packagePath } from '../package.ts'
import type { RoleSettings } from './config-schema.ts'

export interface Preset {
  name: string
  lead: string
  default_flow: string
  onboarding_flow?: string
  planning_flow?: string
  documents?: Partial<Documents>
  roles: Record<string, RoleSettings>
  /** The text of each flow, by name. */
  flows: Record<string, string>
}

export function loadPreset(name: string): Preset {
  const folder = packagePath('templates', 'presets', name)
  const read = (...path: string[]): string => readFileSync(join(folder, ...path), 'utf8')
  const flows = readdirSync(join(folder, 'flows')).map((file) => [basename(file, '.yaml'), read('flows', file)])
  return { ...parse(read('preset.yaml')), name, flows: Object.fromEntries(flows) }
}

/** The roles that join the crew only when the config asks for them. */
export function optionalRoles(preset: Preset): string[] {
  return Object.keys(preset.roles).filter((name) => !preset.roles[name]?.always_on)
}
