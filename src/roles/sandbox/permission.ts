// Turns a role's open dialog into an ask, so that the user is notified and can answer a permission from anywhere.

import { SANDBOX_VARIABLE, withoutUnsandboxedMarker } from '../../agents/claude/shell.ts'
import type { Allowance, AskDefinition } from '../../engine/state/ask.ts'
import type { Member } from '../../engine/state/member.ts'
import { PERMISSION_MINUTES } from '../../engine/state/refusals.ts'
import { heldRun, lookUp, memberOf } from '../../engine/state/select.ts'
import { toolsOnCard } from '../../engine/tasks/domain.ts'
import { sandboxModeOf } from '../../lanes/sandbox-mode.ts'
import type { Crew } from '../../runtime/crew.ts'
import { commitAndReconcile } from '../../runtime/reconcile.ts'
import type { SandboxRefusal } from '../../sandbox/refusals.ts'
import { readJson, writeFile } from '../../system/files.ts'
import type { RoleAndRun } from '../../system/identity.ts'
import { isAlive, thisProcess } from '../../system/process.ts'

type Input = { command?: unknown; url?: unknown; dangerouslyDisableSandbox?: unknown }
type IsClosed = (member: Member) => boolean

const POLL_MS = 250
const SHOWN_CHARACTERS = 2000
/** The answer for an ask that has expired. A real answer is never empty. */
const UNANSWERED = ''

/** Returns the user's answer, with `always` as `yes`, or undefined if the dialog was closed in some other way. */
export async function askPermission(
  crew: Crew,
  who: RoleAndRun,
  tool: string,
  input: Input,
  isClosed: IsClosed,
): Promise<string | undefined> {
  const { role } = who
  const run = heldRun(crew.state, role, who.run)
  const isUnsandboxed = input.dangerouslyDisableSandbox === true && sandboxModeOf(crew) === 'on'
  const allowance = isUnsandboxed ? allowanceForUnsandboxed(input) : allowanceFor(tool, input)
  if (toolsOnCard(crew.state.tasks[run?.task ?? ''], role).includes(tool)) return 'yes'
  // The agent read its rules at startup, so it does not know of a later `always`.
  if (allowance?.key === 'allow' && crew.setup.roles[role]?.allow.includes(allowance.value)) return 'yes'
  const ask = isUnsandboxed ? unsandboxedAsk(role, input) : permissionAsk(role, `use ${tool}`, tool, input)
  return raiseAndAwaitAnswer(crew, who, { ...ask, allowance }, isClosed)
}

/** For an agent with a fixed sandbox, where an allowance narrower than the whole command would have no effect. */
export function askToRunUnsandboxed(
  crew: Crew,
  who: RoleAndRun,
  command: string,
  isClosed: IsClosed,
): Promise<string | undefined> {
  const allowance: Allowance = { key: 'outside', value: command.trim() }
  return raiseAndAwaitAnswer(crew, who, { ...unsandboxedAsk(who.role, { command }), allowance }, isClosed)
}

function permissionAsk(role: string, action: string, label: string, input: Input): AskDefinition {
  const shown = describeInput(role, input)
  return { kind: 'permission', text: `${role} asks to ${action}. Allow it?\n${shown}`, subject: `${label}: ${shown}` }
}

function unsandboxedAsk(role: string, input: Input): AskDefinition {
  return permissionAsk(role, 'run this outside the sandbox', 'outside the sandbox', input)
}

/** The ask is withdrawn when the role's run ends. */
export function askForHost(
  crew: Crew,
  who: RoleAndRun,
  { what, allowance }: SandboxRefusal,
): Promise<string | undefined> {
  const held = (): string | undefined => heldRun(crew.state, who.role, who.run)?.id
  const run = held()
  const text = `A command of ${who.role}'s asks for ${what}. Allow it?`
  return raiseAndAwaitAnswer(crew, who, { kind: 'permission', text, subject: what, allowance }, () => held() !== run)
}

/** A request to leave the sandbox usually follows a refusal, and allowing only what was refused grants less. */
export function saveLastRefusal(refused: SandboxRefusal | undefined): void {
  writeFile(lastRefusalFile(), JSON.stringify(refused?.allowance ?? null))
}

function lastRefusalFile(): string {
  return `${process.env[SANDBOX_VARIABLE]}-refused.json`
}

function allowanceForUnsandboxed({ command }: Input): Allowance | undefined {
  const value = withoutUnsandboxedMarker(String(command)).trim()
  // In the config, a star at the end would stand for any arguments.
  return readJson<Allowance | null>(lastRefusalFile()) ?? (value.endsWith(' *') ? undefined : { key: 'outside', value })
}

/** Only tools that reach outside can be allowed permanently. The lead's crew tools are confirmed each time. */
function allowanceFor(tool: string, { url }: Input): Allowance | undefined {
  if (tool === 'WebFetch' && URL.canParse(String(url)))
    return { key: 'allow', value: `WebFetch(domain:${new URL(String(url)).hostname})` }
  return tool === 'WebSearch' || /^mcp__(?!crew__)/.test(tool) ? { key: 'allow', value: tool } : undefined
}

export async function reportDialog(crew: Crew, role: string, question: string, isClosed: IsClosed): Promise<void> {
  const text = `${role} waits at a dialog. Run \`agentcrew attach ${role}\`.\n${question.slice(0, SHOWN_CHARACTERS)}`
  await raiseAndAwaitAnswer(crew, { role }, { kind: 'startup', text }, isClosed)
}

/** Returns the message that the role gets for any answer but yes. */
export function refusalMessageOf(answer: string): string {
  if (answer === UNANSWERED) {
    return `Nobody has answered in ${PERMISSION_MINUTES} minutes, so this is refused. Do not ask for it again. Go on without it, or report \`blocked\` and say what you need.`
  }
  return answer === 'no' ? 'The user has refused this.' : `The user has refused this, and said: ${answer}`
}

async function raiseAndAwaitAnswer(
  crew: Crew,
  who: RoleAndRun,
  ask: AskDefinition,
  isClosed: IsClosed,
): Promise<string | undefined> {
  const { role } = who
  const run = ask.kind === 'permission' ? heldRun(crew.state, role, who.run) : undefined
  const { head } = crew.journal.read()
  const id = await commitAndReconcile(crew, (d) =>
    d.raise({ ...ask, role, task: run?.task, run: run?.id, process: thisProcess() }),
  )
  for await (const state of crew.follow(POLL_MS)) {
    if (!lookUp(state.asks, id)) break
    const member = memberOf(state, role)
    const isGone = who.run ? !heldRun(state, role, who.run) : !isAlive(member.process)
    if (isClosed(member) || isGone) await commitAndReconcile(crew, (d) => d.drop((open) => open.id === id))
  }
  const events = [...crew.journal.entries(head)].flatMap((entry) => entry.events)
  const end = events.filter((event) => event.type === 'ask.settled').find((event) => event.ask === id)
  if (end?.lapsed) return UNANSWERED
  return end?.answer === 'always' ? 'yes' : end?.answer
}

function describeInput(role: string, input: Input): string {
  const text = 'command' in input ? withoutUnsandboxedMarker(String(input.command)) : JSON.stringify(input)
  if (text.length <= SHOWN_CHARACTERS) return text
  return `${text.slice(0, SHOWN_CHARACTERS)}\n[There is more. \`agentcrew attach ${role}\` shows all of it.]`
}
