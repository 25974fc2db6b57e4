import { describeStory, storyOf } from '../../crew/views/story.ts'
import { viewCrew } from '../open-crew.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args: [id = ''], flags }: Invocation<{ json?: boolean }>): Promise<void> {
  show(flags, storyOf(await viewCrew(cwd), id), describeStory)
}
