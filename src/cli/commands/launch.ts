import { attach } from '../../crew/attach.ts'
import { launch } from '../../crew/launch.ts'
import { describeAsks } from '../../crew/views/describe-status.ts'
import { askViews, statusOf } from '../../crew/views/status.ts'
import { isAgent } from '../../engine/select.ts'
import { JobFailed } from '../../errors.ts'
import { asUser, openCrew } from '../open-crew.ts'
import { hasTerminal, show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args, flags }: Invocation<{ detach?: boolean; json?: boolean }>): Promise<void> {
  const crew = await asUser(openCrew(cwd), 'launch the crew')
  const { roles, wasRunning, obstacles } = await launch(crew, args)
  const attaches = !flags.detach && !flags.json && hasTerminal()
  const dialog = obstacles.find(({ kind }) => kind === 'startup')
  if (obstacles.length && !(attaches && dialog)) {
    const asks = askViews(crew.state).filter(({ id }) => obstacles.some((ask) => ask.id === id))
    throw new JobFailed(`The crew is not ready.\n${describeAsks(asks)}`)
  }
  const shown = dialog?.role ?? args[0] ?? crew.setup.lead
  const canShow = isAgent(crew.setup, shown)
  if (attaches && canShow) return attach(crew, shown, true)
  const news = `${wasRunning ? 'The crew is running' : 'Launched'}. Ready: ${roles.join(', ') || 'no role is always on'}.`
  show(flags, statusOf(crew), () =>
    canShow ? `${news}\nRun \`agentcrew attach\` to talk to ${crew.setup.lead}.` : news,
  )
}
