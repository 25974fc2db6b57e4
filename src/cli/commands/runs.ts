import { asUser, openCrewForReading, openCrewWithFallback } from '../../app/open-crew.ts'
import { asksOf } from '../../engine/state/select.ts'
import { killRun } from '../../pipeline/single-runs.ts'
import { BadInput } from '../../system/errors.ts'
import { describeRun, describeRuns } from '../../views/runs/describe.ts'
import { runEventReader } from '../../views/runs/follow.ts'
import { findHeadlessRun, headlessRuns } from '../../views/runs/headless.ts'
import { awaitRun, describeEnd, printEventJson, printRunEvent } from '../await-run.ts'
import { print, show } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  follow?: boolean
  json?: boolean
}

const USAGE = 'Use `agentcrew runs`, `runs ID [--follow]`, `runs ID events [--follow]` or `runs kill ID`.'

export async function run({ cwd, args: [first, second], flags }: Invocation<Flags>): Promise<number> {
  if (first === 'kill') {
    if (!second || flags.follow) throw new BadInput('`runs kill` takes the id of a run, and no --follow.', USAGE)
    return kill(cwd, second, flags)
  }
  if (second !== undefined && second !== 'events') throw new BadInput(`There is no \`runs ID ${second}\`.`, USAGE)
  if (first === undefined && flags.follow) throw new BadInput('--follow needs the id of a run.', USAGE)
  const crew = await openCrewForReading(cwd)
  if (first === undefined) {
    show(flags, headlessRuns(crew), describeRuns)
    return 0
  }
  const found = findHeadlessRun(crew, first)
  if (!flags.follow) {
    if (second) runEventReader(crew, found)().forEach(printEventJson)
    else show(flags, found, describeRun)
    return 0
  }
  const asEvents = second || flags.json
  const ended = await awaitRun(crew, found.id, asEvents ? printEventJson : printRunEvent)
  if (!asEvents) print(['', ended.body, await describeEnd(crew, ended)].filter((part) => part !== null).join('\n'))
  return ended.state === 'done' ? 0 : 1
}

async function kill(cwd: string, typed: string, flags: Flags): Promise<number> {
  const crew = await asUser(openCrewWithFallback(cwd), 'end a run')
  const found = findHeadlessRun(crew, typed)
  await killRun(crew, found)
  const killed = findHeadlessRun(crew, found.id)
  const summary = await describeEnd(crew, killed)
  const [ask] = asksOf(crew.state, found.task)
  show(flags, killed, () => (ask ? `${summary} ${found.task} waits for your answer to ${ask.id}.` : summary))
  return 0
}
