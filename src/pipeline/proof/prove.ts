// Establishes what code can about a change whose checks have passed.

import { currentProof } from '../../engine/runs/findings.ts'
import { fingerprintOf } from '../../engine/state/changes.ts'
import { CHECK_LANE } from '../../engine/state/lanes.ts'
import type { Proof, ProofFinding } from '../../engine/state/proof.ts'
import { worktreeOf } from '../../engine/state/worktree.ts'
import { checksOf } from '../../engine/tasks/checks.ts'
import { tryGit } from '../../git/git.ts'
import { emptyCommit } from '../../git/history.ts'
import { laneNamed } from '../../lanes/paths.ts'
import { secretsOf } from '../../lanes/run.ts'
import { cachedChecks, checkBase } from '../check/base.ts'
import { hasPassedTests } from '../check/run-tests.ts'
import { findingsOfSecrets, withoutTokens } from './diff/added-secrets.ts'
import { type ChangedFile, ofKind } from './diff/changed-files.ts'
import { findingsOfDependencies } from './diff/dependencies.ts'
import { capFindings } from './diff/finding.ts'
import { findingsOfStrayFiles, referencesTo } from './diff/stray-files.ts'
import { countTests } from './diff/test-lists.ts'
import { findingsOfFlaky, findingsOfRedBase } from './failures.ts'
import { findGates, type PartialProof } from './gates.ts'
import { findWeakTests } from './test-strength.ts'
import type { CheckedChange } from './trial.ts'

const NO_TESTS = 'No test ran on the whole project, since commands.test is not set.'
const RED_TESTS = 'The test command fails, so whatever it does only after passing tests did not run.'
const NO_LISTS =
  'The runner gave no results test by test, so removed and skipped tests were looked for in the diff only.'

async function findInDiff({ context, commit, files }: CheckedChange): Promise<ProofFinding[]> {
  const { crew, task } = context
  const isMentioned = async ({ path }: ChangedFile): Promise<boolean> => {
    if (`${task.title}\n${task.body}`.includes(path)) return true
    const { stdout } = await tryGit(crew.root, ['grep', '-l', '-z', '-I', '-E', '-e', referencesTo(path), commit, '--'])
    return stdout.split('\0').some((found) => found && found !== `${commit}:${path}`)
  }
  const known = secretsOf(crew, laneNamed(crew, CHECK_LANE), process.env)
  return [
    ...findingsOfSecrets(files, known),
    ...findingsOfDependencies(ofKind(files, 'config')),
    ...(await findingsOfStrayFiles(files, isMentioned)),
  ]
}

async function establish(change: CheckedChange): Promise<PartialProof> {
  const { files, ran, onOutput } = change
  const { crew, task, signal } = change.context
  const inDiff = await findInDiff(change)
  // An undo is meant to take its task's tests away, and has none of its own to try.
  if (task.undoes || files.every(({ kind }) => kind === 'docs')) return { findings: inDiff, notChecked: [] }
  const hasTests = Boolean(crew.setup.commands.test)
  const commit = worktreeOf(task).base
  // A first commit has no base to compare with.
  const hasBase = hasTests && commit !== (await emptyCommit(crew.root))
  const base = hasBase ? await checkBase(crew, commit, { signal, onOutput }) : undefined
  const gates = await findGates(change, base)
  const stray = inDiff.flatMap(({ kind, paths }) => (kind === 'stray-file' ? paths : []))
  const strength = base && (await findWeakTests(change, base, stray))
  const lacksLists = base && !hasPassedTests(base.tests) && !hasPassedTests(ran.tests)
  return {
    findings: [...gates.findings, ...inDiff, ...(strength?.findings ?? [])],
    shown: [...(gates.shown ?? []), ...(strength?.shown ?? [])],
    notChecked: [
      ...(hasTests ? [] : [NO_TESTS]),
      ...(lacksLists ? [NO_LISTS] : []),
      ...gates.notChecked,
      ...(strength?.notChecked ?? []),
    ],
  }
}

export async function prove(change: CheckedChange): Promise<Proof> {
  const { ran } = change
  const { crew, task } = change.context
  const checks = checksOf(crew.state, crew.setup, task).map(({ name }) => name)
  // A clean rebase leaves the change as it was judged, so its trials are not repeated.
  const earlier = currentProof(task)
  const isReusable = earlier && earlier.checks.includes('test') === checks.includes('test')
  const { findings, shown = [], notChecked } = isReusable ? earlier : await establish(change)
  const all = [
    ...findings.filter(({ kind }) => kind !== 'red-base'),
    ...findingsOfRedBase(ran),
    ...findingsOfFlaky(ran),
  ]
  const base = await cachedChecks(crew, worktreeOf(task).base)
  return {
    fingerprint: fingerprintOf(task.changes),
    checks,
    tests: { before: countTests(base?.tests), after: countTests(ran.tests) },
    shown,
    findings: capFindings(all).map((finding) => ({ ...finding, text: withoutTokens(finding.text) })),
    notChecked: [
      ...notChecked.filter((text) => text !== RED_TESTS),
      ...(ran.failures.some(({ name }) => name === 'test') ? [RED_TESTS] : []),
    ],
  }
}
