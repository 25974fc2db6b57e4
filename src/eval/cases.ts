// Finds the recent commits that can serve as cases, and proves each by running its tests.

import { MAX_TEXT_BYTES } from '../engine/state/mail-limits.ts'
import { checksWith } from '../engine/tasks/checks.ts'
import { gitRecords } from '../git/git.ts'
import { TASK_TRAILER } from '../git/history.ts'
import { compareTrees } from '../git/trees.ts'
import { withCheckLane } from '../lanes/locks.ts'
import { runChecks } from '../pipeline/check/run-checks.ts'
import { ofKind, readChangedFiles } from '../pipeline/proof/diff/changed-files.ts'
import type { Crew } from '../runtime/crew.ts'
import { oneLine } from '../system/truncate.ts'
import type { TestResult } from '../test-runners/index.ts'
import { crewSetup } from './contenders.ts'
import { type EvalContext, withCopy } from './copy.ts'
import { describeFailures, runTestsOf } from './hidden-tests.ts'

export interface Commit {
  commit: string
  parents: string[]
  subject: string
  body: string
}

/** Why a commit is no case, or else how its own tests went, if the runner says. */
export interface ExaminedCommit {
  reason?: string
  tests?: TestResult[]
  /** The cause may lie outside the commit, such as a registry that is down. */
  mayChange?: boolean
}

export type Case = Commit & Pick<ExaminedCommit, 'tests'>

export interface Selection {
  cases: Case[]
  passedOver: { commit: string; subject: string; reason: string }[]
}

/** The search ends after this many commits for each case that is wanted. */
const COMMITS_PER_CASE = 40
/** Without the change, the tests may loop for ever. */
const BEFORE_LIMIT = { timesAfter: 5, atLeastSeconds: 60 }
/** The proof in one of the crew's own commits describes the tests. */
const PROOF = new RegExp(`(^|\\n)Proof:\\n- .*\\n${TASK_TRAILER}: .*`, 's')

export async function selectCases(context: EvalContext, wanted: number): Promise<Selection> {
  const { user, store } = context
  const commits = await recentCommits(user.root, wanted * COMMITS_PER_CASE)
  const selection: Selection = { cases: [], passedOver: [] }
  /** Goes on through the history. Without a copy, it stops at a commit whose tests have to run, and returns false. */
  const search = async (copy?: Crew): Promise<boolean> => {
    for (const found of commits.slice(selection.cases.length + selection.passedOver.length)) {
      if (selection.cases.length === wanted) break
      context.signal.throwIfAborted()
      const { commit, subject } = found
      const unfit = await whyUnfit(user.root, found)
      const examined = unfit
        ? { reason: unfit }
        : (store.examined(commit) ?? (copy && (await prove(context, copy, found))))
      if (!examined) return false
      if (examined.reason) selection.passedOver.push({ commit, subject, reason: examined.reason })
      else selection.cases.push({ ...found, tests: examined.tests })
    }
    return true
  }
  if (!(await search())) await withCopy(context, (commits[0] as Commit).commit, crewSetup(user.setup), search)
  return selection
}

async function recentCommits(root: string, count: number): Promise<Commit[]> {
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H %P%n%s%n%b']
  const records = await gitRecords(root, ['log', ...format, `--max-count=${count}`, 'HEAD', '--'])
  return records.map((record) => {
    const [ids = '', subject = '', ...body] = record.split('\n')
    const [commit = '', ...parents] = ids.trim().split(' ')
    return { commit, parents, subject: oneLine(subject), body: body.join('\n').replace(PROOF, '').trim() }
  })
}

/** What rules a commit out without running anything. */
async function whyUnfit(root: string, { commit, parents, subject, body }: Commit): Promise<string | undefined> {
  const [parent, merged] = parents
  if (!parent) return 'it has no parent'
  if (merged) return 'it is a merge'
  if (!subject) return 'it has no message'
  if (Buffer.byteLength(`${subject}\n\n${body}`) > MAX_TEXT_BYTES) return 'its message is too long for a task'
  const { changes } = await compareTrees(root, parent, commit)
  const files = await readChangedFiles(root, changes)
  const own = files.filter(({ path }) => !path.startsWith('../'))
  const [code, tests] = [ofKind(own, 'code').length, ofKind(own, 'test').length]
  if (!code || !tests) return `it changes ${code ? 'no tests' : tests ? 'no code' : 'neither code nor tests'}`
  if (own.length < files.length) return "it also changes files outside the crew's folder"
  const isSubmodule = Object.values(changes).some(({ before, after }) => /(^|,)160000 /.test([before, after].join()))
  return isSubmodule ? 'it changes a submodule' : undefined
}

async function prove(context: EvalContext, copy: Crew, found: Commit): Promise<ExaminedCommit> {
  const { store, signal, log } = context
  log(`Trying the tests of ${nameOf(found)}`)
  const examined = await runBeforeAndAfter(copy, found, signal)
  signal.throwIfAborted()
  if (!examined.mayChange) store.saveExamined(found.commit, examined)
  return examined
}

/** The commit has to pass every check, and not only its tests, or the crew could not land even the real change. */
async function runBeforeAndAfter(
  copy: Crew,
  { commit, parents }: Commit,
  signal: AbortSignal,
): Promise<ExaminedCommit> {
  const { setup } = copy
  const after = await withCheckLane(copy, signal, (lane) =>
    runChecks(copy, lane, commit, checksWith(setup, []), { signal }),
  )
  const failure = describeFailures(copy, after)
  if (failure) return { reason: `it fails today's checks: ${failure}`, mayChange: after.failures[0]?.name === 'setup' }
  const limit = Math.ceil(Math.max(BEFORE_LIMIT.atLeastSeconds, BEFORE_LIMIT.timesAfter * after.seconds))
  const timeoutSeconds = Math.min(limit, setup.checks.timeoutSeconds)
  const before = await runTestsOf(copy, commit, parents[0] as string, { signal, timeoutSeconds })
  const failureBefore = describeFailures(copy, before)
  if (before.failures[0]?.name === 'setup')
    return { reason: `its parent cannot be set up: ${failureBefore}`, mayChange: true }
  return failureBefore ? { tests: after.tests } : { reason: 'its tests pass without its code' }
}

export function nameOf({ commit, subject }: Pick<Commit, 'commit' | 'subject'>): string {
  return `${commit.slice(0, 7)} ${subject}`
}
