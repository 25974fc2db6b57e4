// Finds and reads the document that `plan` is given.

import { readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, join, relative, resolve } from 'node:path'
import { leadsOutside } from '../engine/state/paths.ts'
import { BadInput, tryOr } from '../system/errors.ts'
import { listFolder } from '../system/files.ts'
import { decodeText } from '../system/text.ts'

const MAX_PRD_KB = 1024
const DEFAULT_FOLDERS = ['docs', '.']

export interface Prd {
  /** From the repository's root, or just the file's name if it lies outside. */
  name: string
  /** The file's text, if a role cannot read the file itself: it is outside the repository, or is not UTF-8. */
  copy?: string
}

export function readPrd(root: string, cwd: string, given: string | undefined): Prd {
  const file = given === undefined ? findDefaultPrd(root) : resolve(cwd, given)
  const shown = given ?? relative(root, file)
  const stats = tryOr(['ENOENT', 'ENOTDIR'], undefined, () => statSync(file))
  if (!stats?.isFile()) {
    const problem = stats ? `${shown} is not a file.` : `There is no file ${shown}.`
    throw new BadInput(problem, 'Give the path of a text that says what is to be built, or words with --goal.')
  }
  if (stats.size > MAX_PRD_KB * 1024) {
    throw new BadInput(`${shown} is over the limit of ${MAX_PRD_KB} KB.`, 'Split it, and plan one part at a time.')
  }
  const bytes = readFileSync(file)
  const text = decodeText(bytes)
  if (text.includes('\0') || text.startsWith('%PDF-')) {
    throw new BadInput(`${shown} is not a text file.`, 'Save it as Markdown or plain text, and plan that.')
  }
  if (!/[\p{L}\p{N}]/u.test(text)) {
    throw new BadInput(
      `${shown} is empty.`,
      'Write there what is to be built, for whom, and how you will know that it works.',
    )
  }
  const path = relative(root, realpathSync.native(file))
  if (leadsOutside(path)) return { name: basename(file), copy: text }
  // A file with NUL bytes that still decoded to text is UTF-16.
  return bytes.includes(0) ? { name: path, copy: text } : { name: path }
}

function findDefaultPrd(root: string): string {
  for (const folder of DEFAULT_FOLDERS) {
    const names = listFolder(join(root, folder), ['ENOTDIR'])
    const name = names.sort().find((each) => each.toLowerCase() === 'prd.md')
    if (name) return join(root, folder, name)
  }
  throw new BadInput(
    'There is no PRD at docs/PRD.md or PRD.md.',
    'Write what is to be built there, or name another file: `agentcrew plan FILE`. For a goal in words, use --goal.',
  )
}
