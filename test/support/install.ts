// Runs once before the tests: packs the package and installs the tarball outside the checkout, as a user would.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export default function install(project) {
  const prefix = realpathSync(mkdtempSync(join(tmpdir(), 'agentcrew-install-')))
  const env = { PATH: process.env.PATH, HOME: prefix }
  const run = (program, ...args) => execFileSync(program, args, { env, encoding: 'utf8', stdio: 'pipe' })
  run(process.execPath, 'scripts/build.mjs')
  const tarball = run('npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', prefix)
    .trim()
    .split('\n')
    .at(-1)
  run('npm', 'install', '--global', '--offline', '--no-audit', '--prefix', prefix, join(prefix, tarball))
  project.provide('installedBin', join(prefix, 'bin'))
  return () => rmSync(prefix, { recursive: true })
}
