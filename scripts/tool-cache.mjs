// Programs and files that npm does not have. They are kept in node_modules/.cache, and each is there whole or not at all.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { findOnPath, giveUp, needPrograms, root, run } from './prerequisites.mjs'

export const CACHE = join(root, 'node_modules', '.cache')

/** Has `fill` make the folder `name` of the cache, unless it is there. */
export function provide(name, what, fill) {
  const target = join(CACHE, name)
  if (existsSync(target)) return
  console.error(`Installing ${what} into node_modules/.cache/${name}.`)
  mkdirSync(dirname(target), { recursive: true })
  const scratch = mkdtempSync(join(CACHE, 'scratch-'))
  const folder = join(scratch, 'result')
  fill(folder, scratch)
  renameSync(folder, target)
  rmSync(scratch, { recursive: true })
}

/** Puts `programs` into `name`/bin: those of conda-forge, or else the machine's. */
export function providePrograms(name, programs) {
  const what = programs.join(' and ')
  provide(name, what, (folder) => {
    const conda = ['micromamba', 'mamba', 'conda'].find(findOnPath)
    const channel = ['--override-channels', '-c', 'conda-forge']
    if (conda) return run([conda, 'create', '--yes', '--quiet', '--prefix', folder, ...channel, ...programs])
    // Homebrew has them all, and most distributions of Linux do not.
    if (findOnPath('brew')) needPrograms(programs)
    if (!programs.every(findOnPath)) giveUp(`Install micromamba, or else ${what}, then try again.`)
    // Only the programs are borrowed. The tests give them a home of their own.
    mkdirSync(join(folder, 'bin'), { recursive: true })
    for (const program of programs) symlinkSync(findOnPath(program), join(folder, 'bin', program))
  })
}
