// The screenshots of a run, which are kept beside its assignment. Paths are from the repository's root.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readWithin } from '../system/files.ts'
import { runFile } from './paths.ts'
import { PRIVATE_FILE, PRIVATE_FOLDER } from './permissions.ts'

type RunName = Parameters<typeof runFile>[0]

export const SCREENSHOT_LIMITS = { count: 20, megabytes: 5 }
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex')

function isScreenshot(bytes: Buffer): boolean {
  const isPng = bytes.subarray(0, PNG_SIGNATURE.length).equals(PNG_SIGNATURE)
  return isPng && bytes.length <= SCREENSHOT_LIMITS.megabytes * 1024 * 1024
}

function allPaths(run: RunName): string[] {
  return Array.from({ length: SCREENSHOT_LIMITS.count }, (_, index) => runFile(run, `${index + 1}.png`))
}

export function screenshotsOf(root: string, run: RunName): string[] {
  return allPaths(run).filter((path) => existsSync(join(root, path)))
}

/** Returns the new file's path, or undefined if `bytes` are no PNG or a limit is passed. */
export function saveScreenshot(root: string, run: RunName, bytes: Buffer): string | undefined {
  const path = allPaths(run).find((one) => !existsSync(join(root, one)))
  if (!path || !isScreenshot(bytes)) return undefined
  mkdirSync(dirname(join(root, path)), PRIVATE_FOLDER)
  writeFileSync(join(root, path), bytes, { ...PRIVATE_FILE, flag: 'wx' })
  return path
}

/** Returns undefined if the file is gone, or has been replaced by a link or by anything but a PNG. */
export function readScreenshot(root: string, path: string): Buffer | undefined {
  const bytes = readWithin(root, path)
  return bytes && isScreenshot(bytes) ? bytes : undefined
}
