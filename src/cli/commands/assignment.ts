import { asUser, openCrewForReading } from '../../app/open-crew.ts'
import { findManualRun, getManualAssignment } from '../../setup/export/manual-runs.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  wait?: boolean
  prompt: boolean
}

export async function run({ cwd, args: [id], flags }: Invocation<Flags>): Promise<void> {
  const crew = await asUser(openCrewForReading(cwd), 'take a run that is done by hand')
  const found = await findManualRun(crew, id?.trim() || undefined, flags.wait ?? false)
  const manual = await getManualAssignment(crew, found)
  const view = { ...manual, prompt: flags.prompt ? manual.prompt : undefined }
  show(flags, view, ({ prompt, assignment }) => (prompt ? `${prompt}\n\n---\n\n${assignment}` : assignment))
}
