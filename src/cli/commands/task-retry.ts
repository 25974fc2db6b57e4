import { act } from '../../crew/reconcile.ts'
import { describeProgress, taskView } from '../../crew/views/tasks.ts'
import { retryTask } from '../../engine/tasks.ts'
import { asUser, openCrew } from '../open-crew.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [typed = '', ...words], flags }: Invocation<{ json?: boolean }>): Promise<void> {
  const crew = await asUser(openCrew(cwd), 'retry a task')
  const { id } = await act(crew, (d) => retryTask(d, typed, words.join(' ')))
  show(flags, taskView(crew, id), (task) => `${id} is ${describeProgress(task)}.`)
}
