// What the tests of the forges need: the real gh and glab, an old gh, and GitHub's description of its API.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { findOnPath, giveUp, root, run } from './prerequisites.mjs'

const CACHE = join(root, 'node_modules', '.cache', 'forges')
const CLIENTS = ['gh', 'glab']
const DESCRIPTION = '@octokit/openapi@24.0.0'

/** Folders that hold the programs, and a file. Each is there whole or not at all. */
export const FORGE_TOOLS = {
  clients: join(CACHE, 'conda-forge', 'bin'),
  debian: join(CACHE, 'debian', 'usr', 'bin'),
  description: join(CACHE, 'openapi', 'api.github.com.json'),
}

function provide(name, what, fill) {
  if (existsSync(join(CACHE, name))) return
  console.error(`Installing ${what} into node_modules/.cache/forges.`)
  mkdirSync(CACHE, { recursive: true })
  const scratch = mkdtempSync(join(CACHE, 'scratch-'))
  const folder = join(scratch, name)
  fill(folder, scratch)
  renameSync(folder, join(CACHE, name))
  rmSync(scratch, { recursive: true })
}

export function needClients() {
  provide('conda-forge', 'gh and glab', (folder) => {
    const conda = ['micromamba', 'mamba', 'conda'].find(findOnPath)
    const channel = ['--override-channels', '-c', 'conda-forge']
    if (conda) return run([conda, 'create', '--yes', '--quiet', '--prefix', folder, ...channel, ...CLIENTS])
    if (!CLIENTS.every(findOnPath)) giveUp('Install micromamba, or else gh and glab, then try again.')
    // Only the programs are borrowed. The tests give them a home of their own.
    mkdirSync(join(folder, 'bin'), { recursive: true })
    for (const client of CLIENTS) symlinkSync(findOnPath(client), join(folder, 'bin', client))
  })
}

export function needForgeTools() {
  provide('openapi', "GitHub's OpenAPI description", (folder, scratch) => {
    // The package unpacks to 400 MB, of which one file of 13 MB is needed.
    run(['npm', 'pack', '--silent', '--dry-run=false', DESCRIPTION], scratch)
    const [tarball] = readdirSync(scratch)
    mkdirSync(folder)
    run(
      ['tar', '-xzf', tarball, '-C', folder, '--strip-components=2', 'package/generated/api.github.com.json'],
      scratch,
    )
  })
  // Elsewhere there is no Debian package to test, and its tests are skipped.
  if (!findOnPath('apt-get')) return
  provide('debian', "your distribution's gh", (folder, scratch) => {
    // With package lists of its own, apt needs no root and leaves the system's alone.
    const own = [
      '-qq',
      '-o',
      `Dir::State::Lists=${scratch}`,
      '-o',
      `Dir::Cache=${scratch}`,
      '-o',
      'APT::Sandbox::User=root',
    ]
    mkdirSync(join(scratch, 'partial'))
    run(['apt-get', ...own, 'update'], scratch)
    run(['apt-get', ...own, 'download', 'gh'], scratch)
    run(['dpkg-deb', '--extract', readdirSync(scratch).find((name) => name.endsWith('.deb')), folder], scratch)
  })
}
