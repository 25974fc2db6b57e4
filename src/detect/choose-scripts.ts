import { quote } from 'shlex'
import { portOfCalls } from './ports/calls.ts'
import {
  areEndToEnd,
  buildsImage,
  installs,
  neverEnds,
  onlyPrints,
  publishes,
  rewritesFiles,
  runOnceFlag,
  runsTests,
  watchesOutsideCi,
} from './scripts/behaviour.ts'
import { type Call, callsIn } from './scripts/shell.ts'
import { type Scripts, traceScript } from './scripts/trace.ts'
import type { Command, Commands } from './stack.ts'

/** The usual script names for each job, in order of preference. `-` and `_` count as `:`. */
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

export interface Candidate extends Command {
  name: string
  calls: Call[]
}

type Job = keyof typeof SCRIPT_NAMES
type Disqualifier = [has: (call: Call) => boolean, reason: string]

const PUBLISHES: Disqualifier = [publishes, 'publishes']
const NEVER_ENDS: Disqualifier = [neverEnds, 'does not end by itself']
/** The behaviours that disqualify a script from each job. */
const DISQUALIFIERS: Record<Job, Disqualifier[]> = {
  dev: [PUBLISHES],
  build: [PUBLISHES, NEVER_ENDS, [buildsImage, 'builds an image']],
  lint: [PUBLISHES, NEVER_ENDS, [rewritesFiles, 'rewrites files']],
  test: [PUBLISHES, NEVER_ENDS],
  e2e: [PUBLISHES, NEVER_ENDS],
}

/** Chooses a script for each job, based on its name and on what it runs. */
export function chooseScripts(scripts: Scripts, names = SCRIPT_NAMES): Commands {
  const choose = (job: Job, pick: (candidates: Candidate[]) => Command | undefined): Command | undefined => {
    const named = candidatesNamed(scripts, names[job])
    const chosen = pick(named.filter(({ calls }) => !calls.some(publishes)))
    if (!chosen && named[0]) warnOfSkippedScript(scripts, job, named[0])
    return chosen
  }
  const firstFit = (job: Job): Command | undefined =>
    choose(job, (all) => all.find(({ calls }) => !DISQUALIFIERS[job].some(([has]) => calls.some(has))))
  const isEndToEnd = ({ calls }: Candidate): boolean => areEndToEnd(calls)
  const withoutBrowser = (all: Candidate[]): Candidate[] => all.filter((one) => !isEndToEnd(one))
  const browserTests = candidatesNamed(scripts, names.test).filter(isEndToEnd)
  const inBrowser = runOnce(scripts, browserTests)
  const asTest = inBrowser && { ...inBrowser, isEndToEnd: true }
  return {
    dev: choose('dev', devServer),
    build: firstFit('build'),
    lint: firstFit('lint'),
    test: choose('test', (all) => runOnce(scripts, withoutBrowser(all)) ?? asTest),
    e2e: choose('e2e', (all) => runOnce(scripts, all) ?? inBrowser),
  }
}

/** Explains why a script was skipped, since the user would expect it to be detected. */
function warnOfSkippedScript({ folder, file }: Scripts, job: Job, { calls }: Candidate): void {
  const [has, reason] = DISQUALIFIERS[job].find(([has]) => calls.some(has)) ?? []
  const call = has && calls.find(has)
  if (!call) return
  // If the script only delegates to another package, name that package in the warning.
  const owner = file === 'package.json' && call.folder.has(file) ? call.folder : folder
  folder.warn(`The ${job} script of ${owner.label(file)} is left out, because ${call.program} ${reason} there.`)
}

export function normalizeName(script: string): string {
  return script.toLowerCase().replace(/[-_]/g, ':')
}

function candidatesNamed(scripts: Scripts, wanted: string[]): Candidate[] {
  const names = [...scripts.byName.keys()]
  return wanted
    .flatMap((usual) => names.filter((name) => normalizeName(name) === usual))
    .map((name) => ({
      name,
      value: `${scripts.runner} ${quote(name)}`,
      evidence: `"${name}" in ${scripts.folder.label(scripts.file)}`,
      calls: traceScript(scripts, name),
    }))
    .filter(({ calls }) => !calls.every(onlyPrints))
}

function devServer(candidates: Candidate[]): Command | undefined {
  // In a Makefile, `dev` often means "install the development dependencies", and in a library "watch the tests".
  const running = candidates.filter(({ calls }) => {
    const last = calls.findLast((call) => !onlyPrints(call))
    return last && !installs(last) && !runsTests(last)
  })
  const [best] = running
  return best && { ...best, port: portOfCalls(best.calls) }
}

/** Returns the best script that exits by itself, or else one that does so with an added flag. */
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
