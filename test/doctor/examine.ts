import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { configured, offline, writeInHome } from '../scaffold/project.ts'

/** A synced project with `config`, on a machine that has all it needs. */
export async function healthy(config = 'commands: { test: node --test }', files = {}) {
  const box = configured(`project: { name: shop }\n${config}\n`, files)
  Object.assign(box.env, offline)
  writeInHome(box, '.claude.json', JSON.stringify({ projects: { [box.dir]: { hasTrustDialogAccepted: true } } }))
  await box.ok('sync')
  return box
}

/** The exit code of `doctor`, and under its name each check that is not ok, as `status: detail -> fix`. */
export async function complaints(box, ...args) {
  const { code, stdout, stderr } = await box.run('doctor', '--json', ...args)
  expect(stderr).toBe('')
  const checks = JSON.parse(stdout).checks.filter(({ status }) => status !== 'ok')
  return { code, ...Object.fromEntries(checks.map((it) => [it.name, `${it.status}: ${it.detail} -> ${it.fix}`])) }
}

export const like = (pattern) => expect.stringMatching(pattern)

/** Has Node run `source` before the command, to stand in for a machine that a test cannot get. */
export function preload(box, source) {
  const path = join(box.base, 'preload.cjs')
  writeFileSync(path, `${source}\nrequire('node:module').syncBuiltinESMExports()\n`)
  box.env.NODE_OPTIONS = `--require=${path}`
}
