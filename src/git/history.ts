// Commits and refs.
import { existsSync } from 'node:fs'
import { git, gitRecords, tryGit } from './git.ts'
import { gitFolderOf, locateInRepository } from './root.ts'
import { commitOf } from './trees.ts'

export const TASK_TRAILER = 'Crew-Task'
export const RUN_TRAILER = 'Crew-Run'
/** Where work is kept that is on no branch. */
export const CREW_REFS = 'refs/agentcrew/'
export const TICKET_BRANCHES = 'refs/heads/ticket/'
const BACKUP_EMAIL = 'agentcrew@localhost'

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

/** The full name of the branch that is checked out, if HEAD is not detached. */
export async function currentBranch(root: string): Promise<string | undefined> {
  return (await tryGit(root, ['symbolic-ref', '--quiet', 'HEAD'])).stdout.trim() || undefined
}

export function operationInProgress(root: string): string | undefined {
  return Object.entries(OPERATIONS).find(([name]) => existsSync(`${gitFolderOf(root)}/${name}`))?.[1]
}

export async function hasIdentity(root: string): Promise<boolean> {
  const known = await Promise.all(['AUTHOR', 'COMMITTER'].map((who) => tryGit(root, ['var', `GIT_${who}_IDENT`])))
  return known.every(({ ok }) => ok)
}

/** A line in `format` for each commit that `args` select, newest first. Backup commits are left out. */
async function logWithoutBackups(root: string, format: string, args: string[]): Promise<string[]> {
  const { stdout } = await tryGit(root, ['log', '--no-show-signature', `--format=%ce%x00${format}`, ...args, '--'])
  const rows = stdout.split('\n').map((row) => row.split('\0'))
  return rows.flatMap(([email, line]) => (email !== BACKUP_EMAIL && line ? line : []))
}

export function recentSubjects(root: string, tip = 'HEAD'): Promise<string[]> {
  return logWithoutBackups(root, '%s', ['--no-merges', '-n', '40', tip])
}

/** The highest task number in any fetched commit, or in the name of a ref that holds saved changes. */
export async function lastTaskNumber(root: string): Promise<number> {
  const search = ['--fixed-strings', `--grep=${TASK_TRAILER}: TASK-`, '--no-show-signature', '--format=%B']
  const found = await Promise.all([
    tryGit(root, ['log', '--all', ...search]),
    tryGit(root, ['for-each-ref', '--format=%(refname)', CREW_REFS, TICKET_BRANCHES]),
  ])
  // A squash indents the messages that it joins.
  const pattern = new RegExp(`^(?: *${TASK_TRAILER}: |${CREW_REFS}|${TICKET_BRANCHES})TASK-(\\d{1,9})$`, 'gm')
  const numbers = found.flatMap(({ stdout }) => [...stdout.matchAll(pattern)])
  return numbers.reduce((most, [, number]) => Math.max(most, Number(number)), 0)
}

/** The commit of `run` on `branch` since `parent`. It is found by its trailer, which survives an amend or a rebase. */
export async function commitOfRun(
  root: string,
  run: string,
  branch: string,
  parent: string | null,
): Promise<string | undefined> {
  const search = ['--basic-regexp', `--grep=${RUN_TRAILER}: ${run}$`, '--max-count=1']
  const { stdout } = await tryGit(root, ['rev-list', ...search, branch, ...(parent ? [`^${parent}`] : []), '--'])
  return stdout.trim() || undefined
}

/** Makes a commit that no branch has yet, signed if the user signs theirs. */
export async function makeCommit(
  root: string,
  tree: string,
  parents: (string | null)[],
  message: string,
): Promise<string> {
  const signs = (await tryGit(root, ['config', '--type=bool', 'commit.gpgsign'])).stdout.trim() === 'true'
  return git(root, ['commit-tree', ...(signs ? ['-S'] : []), ...parentFlags(parents), tree], { input: message })
}

function parentFlags(parents: (string | null)[]): string[] {
  return parents.flatMap((parent) => (parent ? ['-p', parent] : []))
}

/** The commits on `branch` since `base`, except backup commits, newest first. */
export function usersCommits(root: string, branch: string, base: string): Promise<string[]> {
  return logWithoutBackups(root, '%H', [branch, `^${base}`])
}

/** Makes a commit that only preserves files. It does not need the user's git identity. */
export function makeBackupCommit(
  root: string,
  tree: string,
  parents: (string | null)[],
  message: string,
  dates = {},
): Promise<string> {
  const identity = {
    GIT_AUTHOR_NAME: 'agentcrew',
    GIT_AUTHOR_EMAIL: BACKUP_EMAIL,
    GIT_COMMITTER_NAME: 'agentcrew',
    GIT_COMMITTER_EMAIL: BACKUP_EMAIL,
  }
  return git(root, ['commit-tree', ...parentFlags(parents), tree], { input: message, env: { ...identity, ...dates } })
}

/** The commit that a lane holds while its branch has none. Its id is always the same. */
export async function emptyCommit(root: string): Promise<string> {
  const tree = await git(root, ['hash-object', '-w', '-t', 'tree', '--stdin'])
  const date = '2000-01-01T00:00:00Z'
  return makeBackupCommit(root, tree, [], 'No commit yet', { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date })
}

export async function headOrEmptyCommit(root: string): Promise<string> {
  return (await commitOf(root)) ?? emptyCommit(root)
}

export async function mergeBase(root: string, one: string, other: string): Promise<string | undefined> {
  return (await tryGit(root, ['merge-base', one, other])).stdout.trim() || undefined
}

/** Whether `tip` has `commit` in its history. False if this repository lacks that commit. */
export async function containsCommit(root: string, tip: string, commit: string): Promise<boolean> {
  return (await tryGit(root, ['merge-base', '--is-ancestor', '--end-of-options', commit, tip])).ok
}

export async function messageOf(root: string, commit: string): Promise<string> {
  return (await git(root, ['log', '--no-show-signature', '-n', '1', '--format=%B', commit, '--'])).trim()
}

export function shortName(branch: string): string {
  return branch.replace(/^refs\/heads\//, '')
}

/** The command with which the user would publish `branch`. */
export async function pushCommand(root: string, branch: string): Promise<string[]> {
  const [tracked, remotes] = await Promise.all([
    git(root, ['for-each-ref', '--format=%(upstream:remotename)', branch]),
    git(root, ['remote']),
  ])
  const names = remotes.split('\n').filter(Boolean)
  const remote = [tracked, 'origin'].find((name) => names.includes(name)) ?? names[0] ?? 'origin'
  return ['git', 'push', remote, shortName(branch)]
}

export async function pathsChangedBy(root: string, commit: string): Promise<string[]> {
  const { top, fromTop } = locateInRepository(root)
  const changed = await gitRecords(top, ['diff-tree', '--root', '-r', '-z', '--name-only', '--no-commit-id', commit])
  return changed.map(fromTop)
}
