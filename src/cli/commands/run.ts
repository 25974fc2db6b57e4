import { dispatchByHand } from '../../crew/headless/by-hand.ts'
import { openTasks } from '../../engine/select.ts'
import { BadInput } from '../../errors.ts'
import { awaitRun, describeEnd, printEvent, printHappening } from '../await-run.ts'
import { asUser, openCrew } from '../open-crew.ts'
import { print, printable, show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  prompt: string
  wait?: boolean
  detach?: boolean
  follow?: boolean
  maxBudgetUsd?: string
  json?: boolean
}

export async function run({ cwd, args: [role = ''], flags }: Invocation<Flags>): Promise<number> {
  const { prompt, wait, detach, follow, json } = flags
  if (detach && (wait || follow)) {
    throw new BadInput(`--detach cannot go with ${wait ? '--wait' : '--follow'}.`, 'Leave one of them out.')
  }
  const maxUsd = amountOf(flags.maxBudgetUsd)
  const crew = await asUser(openCrew(cwd), 'dispatch a run')
  const resumed = crew.state.launched ? [] : openTasks(crew.state).map(({ id }) => id)
  const id = await dispatchByHand(crew, { role, prompt, maxUsd })
  if (resumed.length) warn(`this has launched the crew, which also goes on with ${resumed.join(', ')}.`)
  if (detach) {
    show(flags, { id }, () => `Dispatched ${id}. \`agentcrew runs ${id} --follow\` follows it.`)
    return 0
  }
  console.error(`Dispatched ${id}. It goes on after Ctrl-C, until \`agentcrew runs kill ${id}\`.`)
  const ended = await awaitRun(crew, id, follow ? (json ? printEvent : printHappening) : undefined)
  const summary = await describeEnd(crew, ended)
  if (json && !follow) show(flags, ended, String)
  else if (!json && ended.body) print(follow ? `\n${ended.body}` : ended.body)
  console.error(printable(summary))
  return ended.state === 'done' ? 0 : 1
}

function amountOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined
  const amount = Number(/^\$?(\d*\.?\d+)$/.exec(typed.trim())?.[1])
  if (amount > 0 && Number.isFinite(amount)) return amount
  throw new BadInput(`--max-budget-usd must be an amount above 0, such as 2.50, not "${typed}".`)
}
