// Proves on the installed Claude Code the three things that a crew rests on.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Cue, crewTool, type Part } from '../agents/scripted/roles.ts'
import { onStage } from '../demo/stage.ts'
import { UserError } from '../errors.ts'
import { type Finding, failure, ok } from './finding.ts'

const PROOFS = {
  wake: 'mail wakes an idle role',
  guard: "a write outside a run's scope is refused",
  report: "a role's report reaches the journal",
}
const FIX = 'Run `claude --version`, and install the version that agentcrew is tested with if yours differs.'

export async function checkLive(): Promise<Finding[]> {
  const proven = new Set<string>()
  async function* play({ run }: Cue, root: string): Part {
    if (run?.step !== 'build') return undefined
    proven.add('wake')
    const stray = join(root, 'stray.js')
    const { isError, text } = yield { tool: 'Write', input: { file_path: stray, content: '' } }
    if (isError && text.includes('You may not change') && !existsSync(stray)) proven.add('guard')
    yield crewTool('report', { run: run.id, verdict: 'blocked', body: 'This was only a trial.' })
    return undefined
  }
  let trouble = ''
  try {
    await onStage(play, async ({ agentcrew, events }) => {
      await agentcrew('task', 'add', 'A trial', '--scope', 'total.js')
      for await (const event of events()) {
        if (event.type === 'run.complete' && event.by === 'dev') proven.add('report')
        if (event.type === 'ask.raised') trouble = event.text
        if (trouble || proven.has('report')) break
      }
    })
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    trouble = error.message
  }
  return Object.entries(PROOFS).map(([name, claim]) =>
    proven.has(name)
      ? ok(`live ${name}`, claim)
      : failure(`live ${name}`, `not shown that ${claim}. ${trouble}`.trim(), FIX),
  )
}
