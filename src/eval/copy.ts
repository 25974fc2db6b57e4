// A throwaway crew in a copy of the user's repository. It lies beside the lanes, and has lanes of its own.

import { randomUUID } from 'node:crypto'
import { cpSync, existsSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { CREW_DIR } from '../config/paths.ts'
import type { Setup } from '../engine/setup/setup.ts'
import { git } from '../git/git.ts'
import { topOf } from '../git/root.ts'
import { saveActiveSetup } from '../inbox/active-setup.ts'
import { beginPurge } from '../inbox/purge.ts'
import { filesToCopy } from '../lanes/copies.ts'
import { copyDependencies, ensureVenv } from '../lanes/dependencies.ts'
import { findDependencies } from '../lanes/dependency-folders.ts'
import { laneEnv } from '../lanes/environment.ts'
import { type Lane, laneAt, lanePrefix } from '../lanes/paths.ts'
import { cacheFolderOf, hideFromCrew } from '../lanes/policy.ts'
import { removeScratch } from '../roles/sandbox/scratch.ts'
import { killCrewProcesses } from '../roles/stop.ts'
import { Crew } from '../runtime/crew.ts'
import { hasSafeParents, listFolder, writeFile } from '../system/files.ts'
import { removeFolder } from '../system/temp-folders.ts'
import { copyRepository, pathsWithLaterWork } from './repository.ts'
import type { Store } from './store.ts'

/** The user's crew, and what an eval needs wherever it works. */
export interface EvalContext {
  user: Crew
  store: Store
  signal: AbortSignal
  log: (line: string) => void
}

/** Where the crew of a copy lies. */
export type CopyPlace = Pick<Lane, 'top' | 'dir'>

/** Each copy has a new path, so that no cache and no memory of an agent carries over from another. */
export async function withCopy<T>(
  { user, store }: EvalContext,
  commit: string,
  setup: Setup,
  use: (copy: Crew) => Promise<T>,
): Promise<T> {
  const place = laneAt(user.root, '', lanePrefix(user).replace(/lane-$/, `eval-${randomUUID().slice(0, 8)}`))
  const { top, dir } = place
  const original = { ...process.env }
  store.markRunning(place)
  try {
    await copyRepository(topOf(user.root), top, commit)
    await dropCrewFolder(place)
    await copyUntracked(user, place)
    hideFromCrew(dir, await pathsWithLaterWork(user.root, top))
    saveActiveSetup(dir, { key: '', setup: { ...setup, delivery: { ...setup.delivery, lanesFolder: dirname(top) } } })
    // The copy's crew takes this process's environment, in which a venv or a PATH entry may be the checkout's.
    Object.assign(process.env, laneEnv(user.root, top, original, setup.commands.setup ?? undefined))
    const copy = await Crew.join(dir, user.features)
    const { baseline } = user.state
    if (baseline.length) copy.commit((d) => d.emit({ type: 'baseline.changed', failing: baseline }))
    return await use(copy)
  } finally {
    for (const name of Object.keys(process.env)) if (!(name in original)) delete process.env[name]
    Object.assign(process.env, original)
    await removeCopy(place)
    store.markRunning()
  }
}

/** The commit may have the crew's folder as it was then, with its knowledge. */
async function dropCrewFolder({ top, dir }: CopyPlace): Promise<void> {
  writeFile(join(top, '.git', 'info', 'exclude'), `${CREW_DIR}\n`)
  if (await git(top, ['rm', '-r', '--ignore-unmatch', '--', relative(top, join(dir, CREW_DIR))]))
    await git(top, ['commit', '--quiet', '--message', 'Remove the files of the crew'])
}

/** Gives the copy what a lane gets from the checkout, except for the agents' instructions, which may be newer. */
async function copyUntracked(user: Crew, { top, dir }: CopyPlace): Promise<void> {
  const { root, setup } = user
  const subagents = Object.values(setup.roles).flatMap(({ subagent }) => subagent ?? [])
  for (const path of [...(await filesToCopy(user)), ...subagents]) {
    const target = join(dir, path)
    if (!existsSync(target) && hasSafeParents(top, target)) cpSync(join(root, path), target, { dereference: true })
  }
  const copied = await copyDependencies(root, top, process.env, await findDependencies(root, process.env))
  // Compilers and test runners keep today's code there.
  for (const folder of copied.filter((name) => basename(name) === 'node_modules'))
    removeFolder(join(top, folder, '.cache'))
  await ensureVenv(root, top, process.env, setup.commands.setup ?? undefined)
}

export async function removeCopy({ top, dir }: CopyPlace): Promise<void> {
  if (existsSync(join(top, '.git', 'HEAD'))) beginPurge(dir)
  await killCrewProcesses(dir)
  removeScratch(dir)
  removeFolder(cacheFolderOf(dir))
  for (const name of listFolder(dirname(top)))
    if (name.startsWith(basename(top))) removeFolder(join(dirname(top), name))
}
