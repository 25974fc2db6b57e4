// What only the user can let into a commit. An approval is for the file as it was shown, and for no later version.
import { counted } from '../crew/views/layout.ts'
import { authoredIn, fingerprintOf, pathsWhere, versionsOf } from '../engine/changes.ts'
import type { Result } from '../engine/runs.ts'
import type { Change, Task } from '../engine/state.ts'
import { shortName } from '../git/history.ts'
import { type Lines, linesBetween, objectOf, stagedVersions, treesOf, type Versions } from '../git/trees.ts'
import { listPaths, undoneWork } from './changes.ts'

const MASS_DELETION = { lines: 200, timesAdded: 5 }

interface Want {
  grants: string[]
  reason: string
}

/** As when a stale copy of the files is committed over newer work. */
export function isMassDeletion({ added, deleted }: Lines): boolean {
  return deleted >= MASS_DELETION.lines && deleted >= MASS_DELETION.timesAdded * added
}

function toResult(wants: Want[]): Result | undefined {
  const body = wants.map(({ reason }) => reason).join('\n\n')
  return wants.length ? { verdict: 'blocked', body, wants: wants.flatMap(({ grants }) => grants) } : undefined
}

function forFiles(
  { changes, grants }: Task,
  kind: string,
  reason: string,
  test: (change: Change, path: string) => unknown,
  describe = (path: string): string => path,
): Want[] {
  const grantFor = (path: string): string => `${kind}:${path}:${authoredIn(changes[path] as Change)}`
  const found = pathsWhere(changes, test).filter((path) => !grants.includes(grantFor(path)))
  return found.length ? [{ grants: found.map(grantFor), reason: `${reason}\n${listPaths(found.map(describe))}` }] : []
}

function outsideScope(task: Task): Want[] {
  const what = task.worktree
    ? `${shortName(task.worktree.branch)} is quarantined: nothing checks or lands it until you decide. It`
    : 'The change'
  return forFiles(
    task,
    'outside',
    `${what} has files that its author was not allowed to change:`,
    ({ outside }) => outside,
  )
}

/** A branch that has left its scope may have changed the checks themselves, so they do not run on it. */
export function quarantine(task: Task): Result | undefined {
  return toResult(task.worktree ? outsideScope(task) : [])
}

async function usersWork(root: string, task: Task, committed: Versions): Promise<Want[]> {
  const { changes } = task
  const [staged, undone] = await Promise.all([
    stagedVersions(root, Object.keys(changes)),
    undoneWork(root, changes, committed),
  ])
  const describe = (path: string): string => {
    const before = changes[path]?.before
    if (!before || before === committed.get(path)) return path
    return `${path} (\`git show ${objectOf(before).slice(0, 12)}\` prints it as the task found it)`
  }
  const isShared = ({ shared, before, after }: Change, path: string): unknown =>
    committed.get(path) !== after &&
    (shared || [committed, staged].some((versions) => ![before, after].includes(versions.get(path) ?? null)))
  const replaced = 'The task has replaced or deleted uncommitted work in these files. A no brings it back:'
  const mixed =
    'These files also have changes from outside the task, perhaps yours. They would be committed as they are now:'
  return [
    ...forFiles(task, 'undone', replaced, (_, path) => undone.includes(path), describe),
    ...forFiles(task, 'shared', mixed, isShared, describe),
  ]
}

/** `committed` is what its base has at the task's paths. With `isSupervised`, the landing itself needs a yes. */
export async function missingApprovals(
  root: string,
  task: Task,
  committed: Versions,
  isSupervised: boolean,
): Promise<Result | undefined> {
  const { changes, grants, worktree } = task
  const { added, deleted } = await linesBetween(root, ...(await treesOf(root, committed, versionsOf(changes, 'after'))))
  const forChange = (kind: string, isDue: boolean, reason: string): Want[] => {
    const grant = `${kind}:${fingerprintOf(changes)}`
    return isDue && !grants.includes(grant) ? [{ grants: [grant], reason }] : []
  }
  const where = worktree
    ? `\`git diff ${shortName(worktree.target)}...${shortName(worktree.branch)}\` shows it, and it runs in ${worktree.path}.`
    : 'It is in your checkout.'
  const count = Object.keys(changes).length
  const summary = `"${task.title}" is ready to land: ${counted(count, 'file')}, +${added} -${deleted}.\n${where}`
  return toResult([
    ...outsideScope(task),
    ...(worktree ? [] : await usersWork(root, task, committed)),
    ...forChange(
      'deletion',
      isMassDeletion({ added, deleted }),
      `The commit would delete ${deleted} lines and add ${added}.`,
    ),
    ...forChange('landing', isSupervised && count > 0, summary),
  ])
}
