import { markNewsRead } from '../../activity/news.ts'
import { openCrewForReading } from '../../app/open-crew.ts'
import { callerIn } from '../../runtime/caller.ts'
import type { Crew } from '../../runtime/crew.ts'
import { abortOnSignals } from '../../system/interrupt.ts'
import { describeStatus, isIdle } from '../../views/describe-status.ts'
import { statusOf } from '../../views/status.ts'
import { hasTerminal, print, show } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  watch?: boolean
  json?: boolean
}

const CLEAR_SCREEN = '\x1b[H\x1b[2J'

export async function run({ cwd, flags }: Invocation<Flags>): Promise<void> {
  const crew = await openCrewForReading(cwd)
  if (flags.watch) return follow(crew, flags)
  const status = statusOf(crew)
  show(flags, status, describeStatus)
  const { news } = status
  // Only a person at a terminal has looked. A script, a status bar or a role has not, nor has a watch that is left on.
  if (!news || news.read || flags.json || !hasTerminal() || !isIdle(status) || callerIn(crew.root)) return
  const { commitAndReconcile } = await import('../../runtime/reconcile.ts')
  await commitAndReconcile(crew.withActiveSetup(), (d) => markNewsRead(d, news.seq))
}

/** Redraws a terminal, so that elapsed times stay current. Other outputs get each new status once. */
async function follow(crew: Crew, flags: Flags): Promise<void> {
  const redraws = process.stdout.isTTY && !flags.json
  let last = ''
  for await (const _ of crew.follow(1000, abortOnSignals('once', ['SIGINT']))) {
    const status = statusOf(crew)
    const text = redraws ? describeStatus(status) : JSON.stringify(status)
    if (text === last) continue
    last = text
    if (redraws) process.stdout.write(CLEAR_SCREEN)
    if (flags.json) console.log(text)
    else print(`${describeStatus(status)}\n`)
  }
}
