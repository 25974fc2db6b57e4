import { submitTask, tagWarnings } from '../../crew/tasks.ts'
import { describeProgress, taskView } from '../../crew/views/tasks.ts'
import { readBodyFile } from '../body-file.ts'
import { openCrew, steererOf } from '../open-crew.ts'
import { show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  bodyFile?: string
  tag?: string[]
  needs?: string[]
  scope?: string[]
  flow?: string
  role?: string
  priority?: string
  json?: boolean
}

export async function run({ cwd, args, flags }: Invocation<Flags>): Promise<void> {
  const crew = await openCrew(cwd)
  const { scope, flow, role } = flags
  const task = {
    title: args.join(' '),
    body: await readBodyFile(cwd, flags.bodyFile),
    tags: splitLists(flags.tag),
    needs: splitLists(flags.needs),
    priority: flags.priority === undefined ? undefined : Number(flags.priority || Number.NaN),
  }
  const id = await submitTask(crew, { ...task, scope, flow, role }, steererOf(crew, 'add a task'))
  for (const warning of tagWarnings(crew, id)) warn(warning)
  show(flags, { id }, () => `Added ${id}: ${describeProgress(taskView(crew, id))}.`)
}

function splitLists(values: string[] = []): string[] {
  return values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean)
}
