import { steer, untilMoved } from '../../crew/tasks.ts'
import { storyOf } from '../../crew/views/story.ts'
import { taskView } from '../../crew/views/tasks.ts'
import { cancelTask } from '../../engine/tasks.ts'
import { reachCrew, steererOf } from '../open-crew.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [typed = ''], flags }: Invocation<{ json?: boolean }>): Promise<void> {
  const crew = await reachCrew(cwd)
  const by = steererOf(crew, 'cancel a task')
  const { result: id, dependents } = await steer(crew, (d) => cancelTask(d, typed, by).id)
  const { shelf } = await untilMoved(crew, id)
  const saved = shelf ? ` Its changes are saved as ${shelf}, and \`agentcrew task retry ${id}\` brings them back.` : ''
  const last = storyOf(crew, id).history.at(-1)
  const left = last?.type === 'ask.raised' ? `${last.text} See \`agentcrew asks\`.` : (last?.body ?? '')
  show(flags, taskView(crew, id), () => [`${id} is cancelled.${saved}`, left, ...dependents].filter(Boolean).join('\n'))
}
