import { openCrewWithFallback, requireUserOrLead } from '../../app/open-crew.ts'
import { cancelTask } from '../../engine/tasks/steering.ts'
import { shortName } from '../../git/history.ts'
import { commitOf } from '../../git/trees.ts'
import { applyTaskCommand, waitForLaneCleanup } from '../../pipeline/tasks.ts'
import { taskHistoryOf } from '../../views/task-history.ts'
import { taskView } from '../../views/tasks.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [typed = ''], flags }: Invocation): Promise<void> {
  const crew = await openCrewWithFallback(cwd)
  const by = requireUserOrLead(crew, 'cancel a task')
  const { result: id, dependents } = await applyTaskCommand(crew, (d) => cancelTask(d, typed, by).id)
  const { worktree } = await waitForLaneCleanup(crew, id)
  const hasWork = worktree && (worktree.status !== 'removed' || (await commitOf(crew.root, worktree.branch)))
  const ref = hasWork && shortName(worktree.branch)
  const saved = ref ? ` Its changes are saved as ${ref}, and \`agentcrew task retry ${id}\` brings them back.` : ''
  const last = taskHistoryOf(crew, id).history.at(-1)
  const left = last?.type === 'ask.raised' ? `${last.text} See \`agentcrew asks\`.` : (last?.body ?? '')
  show(flags, taskView(crew, id), () => [`${id} is cancelled.${saved}`, left, ...dependents].filter(Boolean).join('\n'))
}
