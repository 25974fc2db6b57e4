// The setup that the running crew obeys. Only the user's commands replace it, so a half-typed config stops nothing.

import type { Declared } from '../config/tools.ts'
import { VERSIONS_MARK } from '../config/versions.ts'
import type { Setup } from '../engine/setup.ts'
import { readJson, writeFile } from '../system/files.ts'
import { inboxPath } from './paths.ts'

export interface LoadedSetup {
  /** Changes whenever a file that the setup comes from does. */
  key: string
  setup: Setup
  /** The tools that were looked for, and whether each was there. */
  seen?: Declared
}

export function adoptedSetup(root: string): LoadedSetup | undefined {
  const kept = readJson<LoadedSetup & { version: number }>(inboxPath(root, 'setup.json'))
  return kept && kept.version <= VERSIONS_MARK ? kept : undefined
}

export function adoptSetup(root: string, loaded: LoadedSetup): void {
  writeFile(inboxPath(root, 'setup.json'), JSON.stringify({ ...loaded, version: VERSIONS_MARK }))
}
