import { describeAsks } from '../../crew/views/describe-status.ts'
import { askViews } from '../../crew/views/status.ts'
import { viewCrew } from '../open-crew.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, flags }: Invocation<{ json?: boolean }>): Promise<void> {
  show(flags, askViews((await viewCrew(cwd)).state), (asks) => describeAsks(asks) || 'Nothing needs you.')
}
