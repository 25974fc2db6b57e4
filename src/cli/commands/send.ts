import { senderIn } from '../../crew/caller.ts'
import { act } from '../../crew/reconcile.ts'
import { describeDelivery } from '../../crew/views/mail.ts'
import { sendMail } from '../../engine/mail.ts'
import { readBodyFile } from '../body-file.ts'
import { reachCrew } from '../open-crew.ts'
import { say } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  bodyFile?: string
  json?: boolean
}

export async function run({ cwd, args: [to = '', ...words], flags }: Invocation<Flags>): Promise<void> {
  const crew = await reachCrew(cwd)
  const text = [words.join(' '), await readBodyFile(cwd, flags.bodyFile)].filter(Boolean).join('\n\n')
  const from = senderIn(crew.root)
  await act(crew, (d) => sendMail(d, from, to, text))
  say(flags, describeDelivery(crew, to))
}
