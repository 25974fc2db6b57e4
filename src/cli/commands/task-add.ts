import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { asUser, openCrew, requireUserOrLead } from '../../app/open-crew.ts'
import { readCards } from '../../config/read-domains.ts'
import { rolesNeeded } from '../../engine/roles/roles-needed.ts'
import { definitionOf, type NewTask } from '../../engine/tasks/tasks.ts'
import { taskWarnings } from '../../pipeline/task-warnings.ts'
import { submitTask } from '../../pipeline/tasks.ts'
import { launchFor } from '../../roles/launch.ts'
import { describeProgress, taskView } from '../../views/tasks.ts'
import { readBodyFile } from '../body-file.ts'
import { print, show, warn } from '../output.ts'
import { createFollower } from '../progress.ts'
import type { Invocation } from '../spec.ts'

interface Flags extends Pick<NewTask, 'scope' | 'flow' | 'domain' | 'role'> {
  bodyFile?: string
  tag?: string[]
  needs?: string[]
  cards?: string
  priority?: string
  withChanges?: boolean
  withFile?: string[]
  wait?: boolean
}

export async function run({ cwd, args, flags }: Invocation<Flags>): Promise<number> {
  const crew = await (flags.wait ? asUser(openCrew(cwd), 'wait for a task') : openCrew(cwd))
  const task = {
    title: args.join(' '),
    body: await readBodyFile(cwd, flags.bodyFile),
    tags: splitLists(flags.tag),
    needs: splitLists(flags.needs),
    scope: flags.scope,
    flow: flags.flow,
    domain: flags.domain,
    role: flags.role,
    priority: flags.priority === undefined ? undefined : Number(flags.priority || Number.NaN),
    cards: flags.cards === undefined ? undefined : readCards(cwd, flags.cards),
  }
  // The task is validated first, so that an invalid one launches nothing.
  if (flags.wait) await launchFor(crew, rolesNeeded(crew.setup, [definitionOf(crew.setup, '', task)]))
  const follow = createFollower(crew, flags)
  const files =
    flags.withFile?.map((file) => resolve(realpathSync.native(cwd), file)) ?? (flags.withChanges ? [] : undefined)
  const id = await submitTask(crew, task, requireUserOrLead(crew, 'add a task'), files)
  for (const warning of taskWarnings(crew, id)) warn(warning)
  if (!flags.wait) {
    show(flags, taskView(crew, id), (view) => `Added ${id}: ${describeProgress(view)}.`)
    return 0
  }
  if (!flags.json) print(`Added ${id}. Ctrl-C leaves it running.`)
  await follow([id])
  const view = taskView(crew, id)
  const next = view.state === 'done' ? '' : `.\nRun \`agentcrew status\`, or \`agentcrew task show ${id}\`.`
  show(flags, view, () => `\n${id} is ${describeProgress(view)}${next}`)
  return view.state === 'done' ? 0 : 1
}

function splitLists(values: string[] = []): string[] {
  return values.flatMap((value) => value.split(/[\s,]+/)).filter(Boolean)
}
