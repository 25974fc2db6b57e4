// What only the user can let into a commit. An approval is for the file as it was shown, and for no later version.
import { fingerprintOf, pathsWhere, versionsOf } from '../engine/changes.ts'
import type { Result } from '../engine/runs.ts'
import type { Change, Task } from '../engine/state.ts'
import { objectOf, patchBetween, stagedVersions, versionsIn } from '../git/trees.ts'
import { listPaths, undoneWork } from './changes.ts'

const MASS_DELETION = { lines: 200, timesAdded: 5 }

export async function missingApprovals(root: string, task: Task, head: string | null): Promise<Result | undefined> {
  const { changes, grants } = task
  const paths = Object.keys(changes)
  const [committed, staged] = await Promise.all([versionsIn(root, head, paths), stagedVersions(root, paths)])
  const wants: string[] = []
  const reasons: string[] = []
  const want = (kind: string, reason: string, test: (change: Change, path: string) => unknown): void => {
    const grantFor = (path: string): string => `${kind}:${path}:${changes[path]?.after}`
    const found = pathsWhere(changes, test).filter((path) => !grants.includes(grantFor(path)))
    wants.push(...found.map(grantFor))
    if (found.length) reasons.push(`${reason}\n${listPaths(found.map(describe))}`)
  }
  const describe = (path: string): string => {
    const before = changes[path]?.before
    if (!before || before === committed.get(path)) return path
    return `${path} (\`git show ${objectOf(before).slice(0, 12)}\` prints it as the task found it)`
  }
  const undone = await undoneWork(root, changes, committed)
  want('undone', 'The task has replaced or deleted uncommitted work in these files. A no brings it back:', (_, path) =>
    undone.includes(path),
  )
  want('outside', 'The change has files that its author was not allowed to change:', ({ outside }) => outside)
  want(
    'shared',
    'These files also have changes from outside the task, perhaps yours. They would be committed as they are now:',
    ({ shared, before, after }, path) =>
      committed.get(path) !== after &&
      (shared || [committed, staged].some((versions) => ![before, after].includes(versions.get(path) ?? null))),
  )
  const { added, deleted } = await patchBetween(root, committed, versionsOf(changes, 'after'))
  const deletion = `deletion:${fingerprintOf(changes)}`
  if (deleted >= MASS_DELETION.lines && deleted >= MASS_DELETION.timesAdded * added && !grants.includes(deletion)) {
    wants.push(deletion)
    reasons.push(`The commit would delete ${deleted} lines and add ${added}.`)
  }
  return wants.length ? { verdict: 'blocked', body: reasons.join('\n\n'), wants } : undefined
}
