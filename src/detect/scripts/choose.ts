import { quote } from 'shlex'
import { portOfCalls } from '../ports/calls.ts'
import type { Command, Commands } from '../stack.ts'
import {
  buildsImage,
  installs,
  neverEnds,
  onlyTalks,
  publishes,
  rewritesFiles,
  runOnceFlag,
  runsTests,
  watchesOutsideCi,
} from './behaviour.ts'
import { type Call, callsIn } from './shell.ts'
import { type Scripts, trace } from './trace.ts'

/** What projects call each script, the best first. `-` and `_` count as `:`. */
export const SCRIPT_NAMES = {
  dev: ['dev', 'start:dev', 'develop', 'dev:web', 'serve', 'start', 'runserver', 'dev:server', 'server', 'run'],
  build: ['build', 'build:all', 'build:prod'],
  lint: ['lint', 'lint:check', 'lint:ci', 'check:lint', 'test:lint', 'lint:all', 'eslint'],
  test: ['test', 'tests', 'test:ci', 'test:run', 'test:unit', 'unit:test', 'unit:tests', 'unit'],
  e2e: [
    'test:e2e',
    'e2e',
    'e2e:test',
    'test:e2e:ci',
    'test:e2e:run',
    'e2e:ci',
    'e2e:run',
    'test:playwright',
    'cypress:run',
    'cy:run',
  ],
}

interface Candidate extends Command {
  name: string
  calls: Call[]
}

/** The scripts that do each job, judged by their names and by what they run. */
export function chooseScripts(scripts: Scripts, names = SCRIPT_NAMES): Commands {
  const candidates = (job: keyof typeof names): Candidate[] => candidatesNamed(scripts, names[job])
  const ends = ({ calls }: Candidate): boolean => !calls.some(neverEnds)
  return {
    dev: devServer(candidates('dev')),
    build: candidates('build').find((script) => ends(script) && !script.calls.some(buildsImage)),
    lint: candidates('lint').find((script) => ends(script) && !script.calls.some(rewritesFiles)),
    test: runOnce(scripts, candidates('test')),
    e2e: runOnce(scripts, candidates('e2e')),
  }
}

function candidatesNamed(scripts: Scripts, wanted: string[]): Candidate[] {
  const names = [...scripts.byName.keys()]
  return wanted
    .flatMap((usual) => names.filter((name) => name.toLowerCase().replace(/[-_]/g, ':') === usual))
    .map((name) => ({
      name,
      value: `${scripts.runner} ${quote(name)}`,
      evidence: `"${name}" in ${scripts.folder.label(scripts.file)}`,
      calls: trace(scripts, name),
    }))
    .filter(({ calls }) => !calls.every(onlyTalks) && !calls.some(publishes))
}

function devServer(candidates: Candidate[]): Command | undefined {
  // In a Makefile, `dev` often means "install the development dependencies", and in a library "watch the tests".
  const running = candidates.filter(({ calls }) => {
    const last = calls.findLast((call) => !onlyTalks(call))
    return last && !installs(last) && !runsTests(last)
  })
  const [best] = running
  return best && { ...best, port: portOfCalls(best.calls) }
}

/** The best script that ends by itself, or else one that can be told to. */
function runOnce(scripts: Scripts, candidates: Candidate[]): Command | undefined {
  const ending = candidates.find(({ calls }) => !calls.some(neverEnds))
  if (ending?.calls.some(watchesOutsideCi)) {
    return { ...ending, value: `CI=true ${ending.value}`, evidence: `${ending.evidence}, with watching turned off` }
  }
  if (ending || scripts.file !== 'package.json') return ending

  for (const { name, value, evidence, calls } of candidates) {
    // A flag on the command line reaches only the script's last program.
    const last = callsIn(scripts.folder, scripts.byName.get(name)?.body ?? '').at(-1)
    const flag = last && calls.filter(neverEnds).length === 1 && runOnceFlag(last)
    if (!flag) continue
    const flagged = `${value}${scripts.runner === 'npm run' ? ' --' : ''} ${flag}`
    return { value: flagged, evidence: `${evidence}, with watching turned off`, calls }
  }
  return undefined
}
