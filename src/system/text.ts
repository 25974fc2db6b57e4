import { readFileSync } from 'node:fs'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/** Text that a person has saved, with whichever byte order mark and line ends their editor likes. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8').replace(/\r\n?/g, '\n')
}

export function readText(path: string): string {
  return decodeText(readFileSync(path))
}
