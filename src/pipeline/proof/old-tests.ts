// The variant of a change that has its code, and the tests and check settings of its base.
import { posix } from 'node:path'
import type { Check } from '../../engine/tasks/checks.ts'
import { fileAt } from '../../git/blobs.ts'
import { type ChangedFile, ofKind } from './diff/changed-files.ts'
import { type ChangedCheck, changedChecks, commandsCalledBy } from './diff/checks-changed.ts'
import { withOldDocTests } from './diff/test-edits.ts'
import { revertedVariant, type Variant } from './trial.ts'

export interface OldTests {
  /** The tests and the check settings that the change edits. */
  tests: ChangedFile[]
  checks: ChangedCheck[]
  variant: Variant
  /** If false, the variant is just the base. */
  changesMore: boolean
}

export async function findOldTests(root: string, base: string, files: ChangedFile[], run: Check[]): Promise<OldTests> {
  // pytest's fixtures may hold what the tests expect.
  const tests = [
    ...ofKind(files, 'test'),
    ...ofKind(files, 'config').filter(({ path }) => path.endsWith('conftest.py')),
  ]
  const checks = await findChangedChecks(root, base, files, run)
  const rest = ofKind(files, 'code', 'data', 'config').filter(
    (file) => !tests.includes(file) && !checks.some((check) => check.file === file && check.restored === file.before),
  )
  // A build file or a module may name a new test, and would not build without it.
  const isNamed = ({ path, change }: ChangedFile): boolean => {
    const name = posix.parse(path).name
    return (
      change.before === null &&
      rest.some(
        ({ before, after, kind }) =>
          (kind === 'config' || path.endsWith('.rs')) && after.includes(name) && !before.includes(name),
      )
    )
  }
  const variant: Variant = new Map([
    ...revertedVariant(tests.filter((file) => file.isPartOfFile || !isNamed(file))),
    ...ofKind(files, 'code').flatMap((file) => {
      const text = withOldDocTests(file)
      return text ? [[file, text] as const] : []
    }),
    ...checks.map(({ file, restored }) => [file, restored] as const),
  ])
  return { tests, checks, variant, changesMore: rest.length > 0 }
}

async function findChangedChecks(
  root: string,
  base: string,
  files: ChangedFile[],
  checks: Check[],
): Promise<ChangedCheck[]> {
  const commandsOf = (some: Check[]): string[] => some.map(({ command }) => command)
  const [manifest, makefile] = await Promise.all(['package.json', 'Makefile'].map((path) => fileAt(root, base, path)))
  // A build's own scripts are part of the product.
  const called = commandsCalledBy(commandsOf(checks.filter(({ kind }) => kind !== 'prepares')), manifest, makefile)
  return changedChecks(files, commandsOf(checks), called)
}
