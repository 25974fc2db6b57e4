// Installs what a fresh clone lacks, and says so first. It runs before any dependency exists, so it imports none.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

const SYSTEM_INSTALLERS = {
  'apt-get': (packages) => [
    ['apt-get', 'update'],
    ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '--no-install-recommends', ...packages],
  ],
  dnf: (packages) => [['dnf', 'install', '-y', ...packages]],
  pacman: (packages) => [['pacman', '-S', '--noconfirm', '--needed', ...packages]],
  apk: (packages) => [['apk', 'add', ...packages]],
  brew: (packages) => [['brew', 'install', ...packages]],
}
const PACKAGE_OF = {
  ps: 'procps',
  bwrap: 'bubblewrap',
  ...(process.platform === 'darwin' && { chromium: 'google-chrome' }),
}
const ALSO_KNOWN_AS = {
  chromium: [
    'chromium-browser',
    'google-chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ],
}
const AGENTS = ['claude', 'codex', 'opencode', 'gemini']

export function giveUp(message) {
  console.error(message)
  process.exit(1)
}

export function run([program, ...args], cwd = root) {
  console.error(`$ ${[program, ...args].join(' ')}`)
  // On stderr, since npm reads the stdout of `prepare` when it packs.
  const { status } = spawnSync(program, args, { cwd, stdio: ['inherit', 2, 2] })
  if (status !== 0) giveUp('That command failed. Make it work, then try again.')
}

export function findOnPath(program) {
  return [program, ...(ALSO_KNOWN_AS[program] ?? [])]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => resolve(folder, name)))
    .find((path) => existsSync(path))
}

function matchesLockfile(folder) {
  const read = (path) => JSON.parse(readFileSync(join(folder, path), 'utf8'))
  const has = (path, version) => existsSync(join(folder, path)) && read(path).version === version
  return Object.entries(read('package-lock.json').packages).every(
    ([path, { version, optional }]) => !path || optional || has(join(path, 'package.json'), version),
  )
}

// Inside `npm install --global`, npm hands its own flags down to every npm that a script starts.
const HERE = ['--global=false', '--prefix=.', '--dry-run=false']
const NPM_CI = [
  'npm',
  'ci',
  ...HERE,
  '--include=dev',
  '--include=optional',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
]

export function needDependencies() {
  if (matchesLockfile(root)) return
  console.error('Installing the dependencies into node_modules.')
  run(NPM_CI)
}

export function needAgents() {
  const folder = join(root, 'test', 'agents')
  const modules = join(folder, 'node_modules')
  const env = { HOME: modules, PATH: dirname(process.execPath) }
  const fails = (agent) => spawnSync(join(modules, '.bin', agent), ['--version'], { env }).status !== 0
  // Starting the four agents takes seconds, so that is tried only once, after the install.
  const tried = join(modules, '.tried')
  if (matchesLockfile(folder) && existsSync(tried)) return
  console.error('Installing the agents (about 1.2 GB) into test/agents/node_modules. Yours are not touched.')
  run(NPM_CI, folder)
  // These put the binaries in place. npm runs them or not, depending on its version and its settings.
  run([process.execPath, 'node_modules/@anthropic-ai/claude-code/install.cjs'], folder)
  run([process.execPath, 'node_modules/opencode-ai/postinstall.mjs'], folder)
  const broken = AGENTS.find(fails)
  if (broken) giveUp(`The agents were installed, but \`test/agents/node_modules/.bin/${broken} --version\` fails.`)
  writeFileSync(tried, '')
}

export function needPrograms(programs) {
  const missing = programs.filter((program) => !findOnPath(program))
  if (missing.length === 0) return
  const installer = Object.keys(SYSTEM_INSTALLERS).find(findOnPath)
  const sudo = installer === 'brew' || process.getuid() === 0 ? [] : ['sudo']
  if (!installer || !sudo.every(findOnPath)) giveUp(`Install ${missing.join(', ')}, then try again.`)
  console.error(`Installing ${missing.join(', ')} with ${[...sudo, installer].join(' ')}.`)
  const packages = missing.map((program) => PACKAGE_OF[program] ?? program)
  for (const command of SYSTEM_INSTALLERS[installer](packages)) run([...sudo, ...command])
}
