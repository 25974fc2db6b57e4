// Makes a task's worktree hold its base and its changes, with all that a fresh checkout lacks.

import { cpSync, existsSync, mkdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import picomatch from 'picomatch'
import type { Crew } from '../../crew/crew.ts'
import { isWithin } from '../../engine/paths.ts'
import { recentTasks } from '../../engine/task-table.ts'
import { matches, scopesOf } from '../../engine/writes.ts'
import { JobFailed } from '../../errors.ts'
import { shortName, TICKET_BRANCHES, usersCommits } from '../../git/history.ts'
import { checkedOutAt, isLinked, link, settleOn, untrackedFiles, worktreesFolder } from '../../git/linked.ts'
import { commitOf, compareTrees, snapshot, versionsIn } from '../../git/trees.ts'
import { runCommand } from '../../system/command.ts'
import { freePort } from '../../system/ports.ts'
import { excerpt } from '../excerpt.ts'
import type { JobAtHand } from '../job.ts'
import { lineOf, requirePulled, startingPoint } from '../request/upstream.ts'
import { chooseTarget, tipOf } from '../target.ts'
import { putOnBranch, saveStrays, straysIn, workIn, worktreeOf } from './keep.ts'
import { onNewest } from './rebase.ts'

export async function prepare(hand: JobAtHand): Promise<void> {
  const { root } = hand.crew
  if (await needsPlace(hand)) await place(hand)
  const { task } = hand
  const { path, branch, base } = worktreeOf(task)
  await link(root, path, base)
  const found = await snapshot(path)
  await saveStrays(hand, await straysIn(root, task, found))
  await putOnBranch(root, task)
  await settleOn(path, branch, found)
  await setUp(hand)
}

/** The user may have removed the worktree in order to work on its branch elsewhere. */
async function needsPlace({ crew: { root }, task: { worktree } }: JobAtHand): Promise<boolean> {
  if (!worktree || worktree.status === 'removed') return true
  const { path, branch, base } = worktree
  if (isLinked(root, path)) return false
  const [holder = path, tip, [theirs]] = await Promise.all([
    checkedOutAt(root, branch),
    commitOf(root, branch),
    usersCommits(root, branch, base),
  ])
  return holder !== path || tip === theirs
}

/** Journals where the task works. Work that is there already, from an earlier try or an earlier journal, is taken up. */
async function place(hand: JobAtHand): Promise<void> {
  const { crew, task } = hand
  const { root, setup } = crew
  const target = task.order?.target ?? task.worktree?.target ?? (await chooseTarget(root, setup))
  const branch = TICKET_BRANCHES + task.id
  const line = lineOf(setup, task, { branch, target })
  const tip = line.target === target ? await tipOf(root, target) : await startingPoint(crew, task, target)
  if (line.target === target) await requirePulled(root, setup, target, [task])
  const path = join(requireFolder(root), task.id)
  const holder = await checkedOutAt(root, branch)
  if (holder && holder !== path) {
    throw new JobFailed(`${shortName(branch)} is checked out at ${holder}.`, 'Switch to another branch there.')
  }
  const earlier = await commitOf(root, branch)
  const tree = earlier && (holder && isLinked(root, path) ? await snapshot(path) : earlier)
  const work = tree ? await workIn(root, task, line, tree, scopesOf(task)) : { base: tip, changes: {} }
  if (!work) {
    throw new JobFailed(
      `${shortName(branch)} exists, and shares no history with ${shortName(target)}.`,
      'Rename that branch.',
    )
  }
  for (const copy of await filesToCopy(crew)) delete work.changes[copy]
  const placed = { path, branch, target, ...(await onNewest(root, task, line, work)) }
  hand.commit((d) => d.emit({ type: 'worktree.placed', task: task.id, ...placed }))
}

function requireFolder(root: string): string {
  mkdirSync(worktreesFolder(root), { recursive: true, mode: 0o700 })
  const folder = realpathSync.native(worktreesFolder(root))
  if (!isWithin(folder, root)) return folder
  throw new JobFailed(
    `Worktrees would lie in ${folder}, inside the repository.`,
    'Set XDG_DATA_HOME to a folder outside it.',
  )
}

export async function filesToCopy({ root, setup }: Crew): Promise<string[]> {
  const { copy } = setup.delivery
  const starts = copy.filter((glob) => !glob.startsWith('!')).map((glob) => picomatch.scan(glob).base)
  return (await untrackedFiles(root, starts)).filter(
    (path) => matches(copy, path) && statSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  )
}

async function setUp(hand: JobAtHand): Promise<void> {
  const { crew, task, dir } = hand
  const { root, setup } = crew
  const { branch, port: known } = worktreeOf(task)
  const wanted = await filesToCopy(crew)
  const committed = await versionsIn(root, branch, wanted)
  // The ignored ones too, since the task may change what git ignores.
  const copied = wanted.filter((path) => !committed.get(path))
  const missing = copied.filter((path) => !existsSync(join(dir, path)))
  for (const path of missing) cpSync(join(root, path), join(dir, path), { dereference: true })
  const port = known || (await unusedPort(crew))
  const command = setup.commands.setup
  const ran = command ? await runCommand(root, command, { ...hand.place, env: { PORT: String(port) } }) : undefined
  // Once the task has changed something it may be the cause, and then its check says so to the builder.
  if (ran?.failure && !Object.keys(task.changes).length) {
    throw new JobFailed(`\`${command}\` ${ran.failure} in ${dir}.\n${excerpt(ran.output)}`)
  }
  const left = ran ? Object.keys((await compareTrees(root, branch, await snapshot(dir))).changes) : []
  const extras = left.filter((path) => !copied.includes(path) && !task.changes[path])
  hand.commit((d) => d.emit({ type: 'worktree.ready', task: task.id, port, copied, extras, isSetUp: !ran?.failure }))
}

/** The system knows only of the ports that are listened on just now. */
async function unusedPort({ state }: Crew): Promise<number> {
  const given = recentTasks(state).map(({ worktree }) => worktree?.status !== 'removed' && worktree?.port)
  for (;;) {
    const port = await freePort()
    if (!given.includes(port)) return port
  }
}
