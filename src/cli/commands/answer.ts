import { act } from '../../crew/reconcile.ts'
import { describeProgress, taskView } from '../../crew/views/tasks.ts'
import { answerAsk } from '../../engine/answers.ts'
import { asUser, reachCrew } from '../open-crew.ts'
import { print } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [ask = '', ...words] }: Invocation): Promise<void> {
  const crew = await asUser(reachCrew(cwd), 'answer an ask')
  const { id, task } = await act(crew, (d) => answerAsk(d, ask, words.join(' ')))
  print(`${id} is answered.${task ? ` ${task} is ${describeProgress(taskView(crew, task))}.` : ''}`)
}
