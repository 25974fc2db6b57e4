// Runs the tests on a variant of the change, in which some files are as the base has them.

import type { Version } from '../../engine/state/state.ts'
import { checksWith } from '../../engine/tasks/checks.ts'
import { writeBlob } from '../../git/blobs.ts'
import { makeBackupCommit } from '../../git/history.ts'
import { treeWith, type Versions } from '../../git/trees.ts'
import { withCheckLane } from '../../lanes/locks.ts'
import { type CheckOptions, type CheckRun, runChecks } from '../check/run-checks.ts'
import type { JobContext } from '../job.ts'
import { type ChangedFile, pathsIn } from './diff/changed-files.ts'

/** The text that each file has in the variant. */
export type Variant = Map<ChangedFile, string>

/** A change that has passed its checks. */
export interface CheckedChange {
  context: JobContext
  commit: string
  files: ChangedFile[]
  ran: CheckRun
  onOutput: (text: string) => void
}

export interface Trial extends Pick<CheckOptions, 'only' | 'timeoutSeconds' | 'shouldRetry'> {
  /** For the log. */
  title: string
  variant: Variant
}

export function revertedVariant(files: ChangedFile[]): Variant {
  return new Map(files.map((file) => [file, file.before]))
}

async function versionIn(root: string, variant: Variant, parts: ChangedFile[]): Promise<Version> {
  const { change } = parts[0] as ChangedFile
  const textOf = (part: ChangedFile): string => variant.get(part) ?? part.after
  if (parts.every((part) => textOf(part) === part.before)) return change.before
  return writeBlob(root, Buffer.from(parts.map(textOf).join('\n'), 'latin1'), change.after ?? change.before)
}

/** Makes a commit of the variant. `files` are those that `commit` changes. */
export async function commitVariant(
  root: string,
  { commit, files }: Pick<CheckedChange, 'commit' | 'files'>,
  { title, variant }: Trial,
): Promise<string> {
  const versions: Versions = new Map()
  for (const path of pathsIn([...variant.keys()])) {
    const parts = files.filter((file) => file.path === path)
    versions.set(path, await versionIn(root, variant, parts))
  }
  return makeBackupCommit(root, await treeWith(root, commit, versions), [commit], title)
}

export async function runTrial(change: CheckedChange, { title, variant, ...limits }: Trial): Promise<CheckRun> {
  const { context, ran, onOutput } = change
  const { crew, signal } = context
  const trial = await commitVariant(crew.root, change, { title, variant })
  const checks = checksWith(crew.setup, []).filter(({ kind }) => kind !== 'inspects')
  onOutput(`\n# Trial: ${title}\n`)
  const options = { ...limits, signal, onOutput, trialOf: ran }
  return withCheckLane(crew, signal, (lane) => runChecks(crew, lane, trial, checks, options))
}
