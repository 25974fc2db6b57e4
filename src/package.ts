import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

// This file and every bundled chunk lie one folder below the package's root.
const root = fileURLToPath(new URL('..', import.meta.url))

export function packagePath(...parts: string[]): string {
  return join(root, ...parts)
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version
}
