// What the tests of the forges need: the real gh and glab, an old gh, and GitHub's description of its API.
import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { findOnPath, run } from './prerequisites.mjs'
import { CACHE, provide, providePrograms } from './tool-cache.mjs'

const DESCRIPTION = '@octokit/openapi@24.0.0'

/** Folders that hold the programs, and a file. */
export const FORGE_TOOLS = {
  clients: join(CACHE, 'forges/conda-forge/bin'),
  debian: join(CACHE, 'forges/debian/usr/bin'),
  description: join(CACHE, 'forges/openapi/api.github.com.json'),
}

export function needForgeTools() {
  providePrograms('forges/conda-forge', ['gh', 'glab'])
  provide('forges/openapi', "GitHub's OpenAPI description", (folder, scratch) => {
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
  provide('forges/debian', "your distribution's gh", (folder, scratch) => {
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
