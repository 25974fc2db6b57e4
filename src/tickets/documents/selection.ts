// Resolves command-line arguments to a selection of tickets.

import { existsSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, posix, relative, resolve } from 'node:path'
import type { Setup } from '../../engine/setup/setup.ts'
import type { Batch } from '../../engine/state/batch.ts'
import { isWithin, leadsOutside } from '../../engine/state/paths.ts'
import { digest } from '../../system/digest.ts'
import { BadInput } from '../../system/errors.ts'
import { listFolder } from '../../system/files.ts'
import { describeUnresolvedName } from './checklists/names.ts'
import { type OutlineNode, outlineOf } from './checklists/outline.ts'
import { checklistFiles, readChecklistFiles } from './checklists/read.ts'
import { findMarkdown, isMarkdown } from './files.ts'
import { IdSet } from './ids.ts'
import type { Ticket, TicketTree } from './tickets.ts'

export type Selection = Pick<Batch, 'paths' | 'ids'>

/** Each word is a path from `cwd` or the root, a module such as 01-auth, or an id. With none, selects everything. */
export function readSelection(root: string, cwd: string, setup: Setup, words: string[]): Selection {
  const { folder, checklists } = setup.documents
  if (!words.length) return { paths: [folder], ids: [] }
  const modules = listFolder(join(root, folder), ['ENOTDIR'])
  const paths = new Set<string>()
  const ids = new Set<string>()
  for (const word of words) {
    if (!word.trim()) throw new BadInput('An argument is empty.', 'Give a path, a module or an id, or no argument.')
    const module = modules.find((name) => name.toLowerCase() === word.toLowerCase().replace(/\/$/, ''))
    const isPath = word.includes('/') || isMarkdown(word) || /^\.\.?$/.test(word)
    const bases = [realpathSync.native(cwd), root, join(root, folder)]
    const places = [...bases.map((base) => resolve(base, word)), ...(module ? [join(root, folder, module)] : [])]
    // A module often shares its name with a source folder, so a bare word means the module.
    const found = (module && !isPath ? places.slice(-1) : places).find((place) => holdsDocuments(place))
    const named = !found && checklists ? checklistNamed(root, folder, word) : undefined
    if (found) paths.add(fromRoot(root, found) || folder)
    else if (named && 'items' in named) paths.add(named.levels.at(-1)?.path ?? folder)
    else if (named) ids.add(named.id)
    else if (!isPath) for (const id of word.split(/[\s,]+/).filter(Boolean)) ids.add(id)
    else {
      const kinds = checklists ? 'epic, story, task, file or folder' : 'file or folder'
      const problem = places.some(existsSync) ? `${word} is not a Markdown file.` : `There is no ${kinds} ${word}.`
      const next = `Tickets are kept under ${folder}, and \`agentcrew graph\` lists them.`
      throw new BadInput(problem + new IdSet(modules).didYouMean(word), next)
    }
  }
  return { paths: [...paths], ids: [...ids] }
}

/** Resolves `word` to an epic, story or task, using the name syntax of dependencies.yaml. */
function checklistNamed(root: string, folder: string, word: string): OutlineNode | undefined {
  if (/[\s,]/.test(word)) return undefined
  const found = outlineOf(readChecklistFiles(root, folder), folder).names.find(word)
  if (found.length > 1)
    throw new BadInput(`An argument ${describeUnresolvedName(word, found)}`, 'Run `agentcrew graph` to see the ids.')
  return found[0]
}

function holdsDocuments(path: string): boolean {
  return existsSync(path) && (isMarkdown(path) || statSync(path).isDirectory())
}

function fromRoot(root: string, place: string): string {
  // A path may reach the repository through a link, as those under /tmp do on macOS.
  const path = [relative(root, place), relative(root, realpathSync.native(place))].find(
    (each) => !leadsOutside(each) && !isAbsolute(each),
  )
  if (path !== undefined) return path
  throw new BadInput(`${place} is outside the repository.`, 'Move the tickets into it, so that git carries them.')
}

export function selectTickets({ tickets }: TicketTree, { paths, ids }: Selection): Ticket[] {
  const present = new IdSet(tickets.map(({ id }) => id))
  const unknown = ids.filter((id) => !present.has(id))
  if (unknown.length) {
    const folders = tickets.flatMap(({ document }) => posix.dirname(document).split('/'))
    const names = new IdSet([...tickets.map(({ id }) => id), ...folders])
    throw new BadInput(
      unknown.map((id) => `There is no ticket, module or path ${id}.${names.didYouMean(id)}`).join('\n'),
      'Run `agentcrew graph` to see the tickets.',
    )
  }

  const empty = paths.filter((path) => !tickets.some((ticket) => isWithin(ticket.document, path)))
  const wanted = new IdSet(ids)
  const chosen = tickets.filter(
    (ticket) => wanted.has(ticket.id) || paths.some((path) => isWithin(ticket.document, path)),
  )
  if (chosen.length && !empty.length) return chosen
  throw new BadInput(
    `There is no ticket in ${empty.join(', ') || 'this selection'}.`,
    'A ticket is a Markdown file with `id` and `title` in its front matter or, with documents.checklists, a row `- [ ] **T001**: title` in a tasks.md. `agentcrew plan` writes them from a PRD.',
  )
}

/** Changes whenever a file that `readTicketTree` reads is added, removed or edited. Uses only file metadata. */
export function documentsFingerprint(root: string, setup: Setup, paths: string[]): string {
  const { folder, checklists } = setup.documents
  const { files } = findMarkdown(root, [folder, ...paths])
  const all = [...files, ...(checklists ? checklistFiles(root, folder, files) : [])]
  const facts = all.map(({ path, stats }) => [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs])
  return digest(JSON.stringify(facts))
}
