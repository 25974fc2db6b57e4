// Puts a role's open permission dialog into the queue, so that it can be answered from anywhere.
import { activityOf } from '../../agents/claude/user-settings.ts'
import { heldRun, lookUp, memberOf } from '../../engine/select.ts'
import { isAlive, thisProcess } from '../../system/process.ts'
import type { Crew } from '../crew.ts'
import { act } from '../reconcile.ts'

const LOOK_MS = 250
const SHOWN_CHARACTERS = 2000

/** Gives the user's answer, or nothing once the dialog has closed in some other way. */
export async function askPermission(
  crew: Crew,
  role: string,
  tool: string,
  input: object,
): Promise<string | undefined> {
  const { head } = crew.journal.read()
  const text = `${role} asks to use ${tool}. Allow it?\n${describeInput(role, input)}`
  const id = await act(crew, (d) =>
    d.raise({ kind: 'permission', text, role, task: heldRun(d.state, role)?.task, process: thisProcess() }),
  )
  for await (const state of crew.follow(LOOK_MS)) {
    if (!lookUp(state.asks, id)) break
    const member = memberOf(state, role)
    const activity = activityOf(member)
    // Claude Code does not end this hook when the dialog is answered in the pane.
    const hasMovedOn = activity && activity.status !== 'waiting' && activity.statusUpdatedAt > performance.timeOrigin
    if (hasMovedOn || !isAlive(member.process)) await act(crew, (d) => d.drop((ask) => ask.id === id))
  }
  const events = [...crew.journal.entries(head)].flatMap((entry) => entry.events)
  return events.flatMap((event) => (event.type === 'ask.settled' && event.ask === id && event.answer) || [])[0]
}

function describeInput(role: string, input: object): string {
  const text = 'command' in input ? String(input.command) : JSON.stringify(input)
  if (text.length <= SHOWN_CHARACTERS) return text
  return `${text.slice(0, SHOWN_CHARACTERS)}\n[There is more. \`agentcrew attach ${role}\` shows all of it.]`
}
