import { appendFileSync, writeFileSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { asUser, openCrew } from '../../app/open-crew.ts'
import { dollars, duration, durationToSeconds, wholeNumber } from '../../config/fields.ts'
import { MODES, type Mode } from '../../engine/setup/setup.ts'
import { inboxPath } from '../../inbox/paths.ts'
import { describeNotTaken, notTaken } from '../../issues/intake/not-taken.ts'
import { titleOf } from '../../issues/intake/quote.ts'
import { referenceTo } from '../../issues/intake/reference.ts'
import { planSweep, type SweepOptions, type SweepPlan } from '../../issues/sweep/plan.ts'
import { buildSweepReport, describeSweepReport } from '../../issues/sweep/report.ts'
import { preview, sweep } from '../../issues/sweep/sweep.ts'
import type { Crew } from '../../runtime/crew.ts'
import { BadInput, tryOr } from '../../system/errors.ts'
import { writeFile } from '../../system/files.ts'
import { abortOnSignals } from '../../system/interrupt.ts'
import { readFlag, SWEEP_DEFAULTS } from '../flags.ts'
import { printable, show, warn } from '../output.ts'
import { createFollower } from '../progress.ts'
import type { Invocation } from '../spec.ts'

interface Flags extends Partial<Record<Mode, boolean>> {
  limit?: string
  maxBudgetUsd?: string
  maxTokens?: string
  timeout?: string
  flow?: string
  report?: string
  dryRun?: boolean
  json?: boolean
}

const MAX_SECONDS = 86_400

export async function run({ cwd, flags }: Invocation<Flags>): Promise<number> {
  const options = readSweepOptions(flags)
  const crew = await asUser(openCrew(cwd), 'sweep the issues')
  const plan = await planSweep(crew, options)
  if (flags.dryRun) return showPreview(crew, plan, flags)
  const copy = flags.report && resolve(cwd, flags.report)
  // Check now that the report can be written, not after hours of work.
  if (copy && tryOr(['ENOENT', 'EISDIR', 'ENOTDIR'], true, () => appendFileSync(copy, '')))
    throw new BadInput(`The report cannot be written to ${copy}.`, 'Name a file in a folder that exists.')

  const signal = abortOnSignals('once')
  // Keep stdout for the report alone, so that cron can mail it.
  const follow = createFollower(crew, { json: true })
  const pass = await sweep(crew, plan, { signal, warn, follow })
  const sweepReport = buildSweepReport(crew, pass)
  const text = printable(describeSweepReport(sweepReport))
  const file = inboxPath(crew.root, 'sweeps', `${sweepReport.started.replaceAll(':', '')}.md`)
  writeFile(file, `${text}\n`)
  if (copy) writeFileSync(copy, `${text}\n`)
  show(flags, { ...sweepReport, report: file }, () => text)
  if (!flags.json) console.error(`\nThis report is kept in ${relative(cwd, file)}.`)
  return sweepReport.ok ? 0 : 1
}

async function showPreview(crew: Crew, plan: SweepPlan, flags: Flags): Promise<number> {
  const { issues, passed } = await preview(crew, plan)
  const view = {
    issues: issues.map((issue) => ({ issue: issue.card.source, title: titleOf(issue) })),
    not_taken: notTaken(passed),
  }
  const rows = view.issues.map(({ issue, title }) => `  ${referenceTo(issue)}  ${title}`)
  const head = rows.length ? 'A sweep would triage:' : 'A sweep would find no issue to take.'
  show(flags, view, () => [head, ...rows, ...describeNotTaken(view.not_taken), 'Nothing was changed.'].join('\n'))
  return 0
}

function readSweepOptions(given: Flags): SweepOptions {
  const flags = { ...SWEEP_DEFAULTS, ...given }
  const seconds = durationToSeconds(readFlag('--timeout', duration, flags.timeout))
  if (seconds > MAX_SECONDS) throw new BadInput('--timeout can be a day at most.')
  const budget = {
    usd: readFlag('--max-budget-usd', dollars, flags.maxBudgetUsd),
    tokens: readFlag('--max-tokens', wholeNumber(1, 1_000_000_000_000).optional(), flags.maxTokens) ?? null,
  }
  const mode = MODES.find((name) => flags[name])
  return { limit: readFlag('--limit', wholeNumber(0, 100), flags.limit), budget, seconds, mode, flow: flags.flow }
}
