import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { openCrewWithFallback } from '../../app/open-crew.ts'
import { reportableRun } from '../../engine/runs/report.ts'
import type { AcceptedFinding } from '../../engine/state/proof.ts'
import { requireTask, stepOf } from '../../engine/state/select.ts'
import type { Proposal } from '../../engine/tasks/spawn.ts'
import { submitReport } from '../../pipeline/report.ts'
import { callerIn } from '../../runtime/caller.ts'
import { refuseReportFilesInLane } from '../../setup/export/report-files.ts'
import { describeProgress, taskView } from '../../views/tasks.ts'
import { readBodyFile } from '../body-file.ts'
import { show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  verdict: string
  bodyFile?: string
  file?: string[]
  tasksFile?: string
  met?: string[]
  accept?: string[]
  reservation?: string[]
}

export async function run({ cwd, args: [id = ''], flags }: Invocation<Flags>): Promise<void> {
  const crew = await openCrewWithFallback(cwd)
  const reporter = callerIn(crew.root)
  const run = reportableRun(crew.state, crew.setup, id, reporter)
  const { task } = run
  const { spawns } = stepOf(requireTask(crew.state, task), run.step)
  const submission = {
    run: id,
    verdict: flags.verdict.trim().toLowerCase(),
    body: await readBodyFile(cwd, flags.bodyFile),
    tasks: flags.tasksFile === undefined ? undefined : await readTasksFile(cwd, flags.tasksFile),
    acceptance: flags.met?.map((evidence) => ({ met: true, evidence })),
    accept: flags.accept?.map(readAcceptance),
    reservations: flags.reservation,
  }
  const absolute = (file: string): string => resolve(realpathSync.native(cwd), file)
  const notes = [flags.bodyFile, flags.tasksFile].flatMap((file) => (file ? absolute(file) : []))
  await refuseReportFilesInLane(crew, run, notes, flags.file?.map(absolute) ?? [])
  await submitReport(crew, submission, reporter)
  const isEmpty = spawns && submission.verdict === 'pass' && !submission.tasks
  if (isEmpty) warn('no task was added, since there was no --tasks-file.')
  show(flags, taskView(crew, task), (view) => `Recorded. ${task} is ${describeProgress(view)}.`)
}

async function readTasksFile(cwd: string, name: string): Promise<Proposal[]> {
  const { readProposals } = await import('../../config/proposals.ts')
  return readProposals(name, await readBodyFile(cwd, name, '--tasks-file'))
}

function readAcceptance(text: string): AcceptedFinding {
  const [, id = '', reason = ''] = /^\s*([\w-]*)\s*[:=]?(.*)/s.exec(text) ?? []
  return { id, reason }
}
