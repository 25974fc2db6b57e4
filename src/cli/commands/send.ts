import { callerIn } from '../../crew/caller.ts'
import { act } from '../../crew/reconcile.ts'
import { sendMail } from '../../engine/mail.ts'
import { isOnDuty } from '../../engine/select.ts'
import { USER } from '../../engine/state.ts'
import { readBodyFile } from '../body-file.ts'
import { reachCrew } from '../open-crew.ts'
import { print } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [to = '', ...words], flags }: Invocation<{ bodyFile?: string }>): Promise<void> {
  const crew = await reachCrew(cwd)
  const text = [words.join(' '), await readBodyFile(cwd, flags.bodyFile)].filter(Boolean).join('\n\n')
  const from = callerIn(crew.root) ?? USER
  await act(crew, (d) => sendMail(d, from, to, text))
  print(isOnDuty(crew.state, to) ? `Sent to ${to}.` : `Kept for ${to}, who gets it after \`agentcrew launch\`.`)
}
