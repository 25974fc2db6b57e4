import { openCrewForReading } from '../../app/open-crew.ts'
import { describeTaskHistory, taskHistoryOf } from '../../views/task-history.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [id = ''], flags }: Invocation): Promise<void> {
  show(flags, taskHistoryOf(await openCrewForReading(cwd), id), describeTaskHistory)
}
