// Times `agentcrew detect` on a repository of 100,000 files. Run `npm run build` first.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const PACKAGES = 200
const FILES = 100_000
const RUNS = 7
const BUDGET_MS = 1000

const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url))
const dir = mkdtempSync(join(tmpdir(), 'agentcrew-bench-'))
const run = (program, ...args) =>
  execFileSync(program, args, { cwd: dir, env: { PATH: process.env.PATH, HOME: dir }, encoding: 'utf8' })

/** A Turborepo workspace beside a Django back end, so that scripts are traced and two stacks are combined. */
function createRepository() {
  const write = (path, text = '') => writeFileSync(join(dir, path), text)
  const scripts = { dev: 'turbo run dev', build: 'turbo run build', lint: 'turbo run lint', test: 'turbo run test' }
  write('package.json', JSON.stringify({ workspaces: ['packages/*'], scripts }))
  mkdirSync(join(dir, 'backend'))
  for (const file of ['manage.py', 'tests.py']) write(`backend/${file}`)
  for (let member = 0; member < PACKAGES; member++) {
    const own = { dev: member === 0 ? 'vite' : 'tsc --watch', build: 'tsc', lint: 'eslint .', test: 'vitest run' }
    for (let file = 0; file < FILES / PACKAGES; file++) {
      const folder = `packages/part-${member}/src/feature-${Math.floor(file / 20)}`
      if (file % 20 === 0) mkdirSync(join(dir, folder), { recursive: true })
      write(`${folder}/module-${file}.ts`)
    }
    write(`packages/part-${member}/package.json`, JSON.stringify({ name: `part-${member}`, scripts: own }))
  }
  run('git', 'init', '-q')
  run('git', 'add', '-A')
}

function timeDetect() {
  const start = performance.now()
  const { commands, devserver } = JSON.parse(run(process.execPath, cli, 'detect', '--json'))
  const elapsed = performance.now() - start
  assert.equal(commands.test, 'npm test && (cd backend && python3 manage.py test)')
  assert.equal(devserver.port, 5173)
  return Math.round(elapsed)
}

try {
  createRepository()
  const times = Array.from({ length: RUNS }, timeDetect).sort((a, b) => a - b)
  const median = times[Math.floor(RUNS / 2)]
  console.log(`detect on ${FILES} files: median ${median} ms of ${RUNS} runs (${times[0]} to ${times.at(-1)} ms)`)
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`)
  process.exitCode = median < BUDGET_MS ? 0 : 1
} finally {
  rmSync(dir, { recursive: true })
}
