// A change set as text: its statistics, and then the patch.
import { versionsOf } from '../engine/changes.ts'
import type { Changes } from '../engine/state.ts'
import { git } from './git.ts'
import { RAW, readDifference, treesOf } from './trees.ts'

const DIFF = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '--find-renames', '--stat=100', '--patch']

export async function patchOf(root: string, changes: Changes): Promise<string> {
  const trees = await treesOf(root, versionsOf(changes, 'before'), versionsOf(changes, 'after'))
  return git(root, [...DIFF, ...trees])
}

/** What tells two trees apart at `paths`, and the text that `patchOf` would give, with one command for five. */
export async function patchBetween(
  root: string,
  from: string,
  to: string,
  paths: string[],
): Promise<{ changes: Changes; text: string }> {
  const { changes, rest } = readDifference(await git(root, [...DIFF, ...RAW, from, to, '--', ...paths]))
  const [statistics, ...patch] = rest
  return { changes, text: statistics ? `${statistics}\n${patch.join('\0')}` : '' }
}
