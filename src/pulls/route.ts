// Chooses the source and base branches for `pr`, which must never push to a branch that others build on.
import type { ForgeRequest } from '../engine/requests/next-action.ts'
import type { Setup } from '../engine/setup/setup.ts'
import { git, tryGit } from '../git/git.ts'
import { currentBranch, mergeBase, shortName, TICKET_BRANCHES } from '../git/history.ts'
import { fetchBranch, remoteTips, trackingRef } from '../git/remote.ts'
import { commitOf } from '../git/trees.ts'
import { BadInput } from '../system/errors.ts'
import type { ForgeContext } from './snapshot.ts'

export interface Route {
  branch: string
  base: string
  commit: string
  /** The merge base of HEAD and the base. */
  fork: string
  /** The commits that the base lacks, oldest first. */
  newCommits: { hash: string; subject: string }[]
}

export type RouteOptions = { base?: string; branch?: string }

const CHANGE_BRANCH_PREFIX = 'change/'
/** Hundreds of branches may have come off a shared one, and each costs a call. */
const MAX_BRANCH_LOOKUPS = 5

export async function chooseRoute(forgeContext: ForgeContext, setup: Setup, options: RouteOptions): Promise<Route> {
  const { root, remote, requests } = forgeContext
  for (const name of [options.base, options.branch, setup.delivery.branch])
    if (name != null) await requireName(root, name)
  const defaultBranch = await requests.defaultBranch()
  const targets = [defaultBranch, setup.delivery.branch, options.base]
  const current = shortName((await currentBranch(root)) ?? defaultBranch)
  const isOwn = !targets.includes(current) && !(await requests.isTarget(current))
  const named = options.branch ?? (isOwn ? current : undefined)
  const isWanted = ({ state, target }: ForgeRequest): boolean => state === 'open' && target === (options.base ?? target)
  const open = named === undefined ? undefined : (await requests.listFromBranch(named)).find(isWanted)
  const base = options.base ?? open?.target ?? setup.delivery.branch ?? defaultBranch
  if (named !== undefined && [base, ...targets].includes(named))
    throw new BadInput(`${named} is a target, so nothing is pushed onto it.`, 'Give another --branch.')
  if (`refs/heads/${named}`.startsWith(TICKET_BRANCHES))
    throw new BadInput(
      `${named} would pass for a ticket's delivery.`,
      'Run `agentcrew start`, or give another --branch.',
    )

  const tip = await fetchBranch(root, remote, `refs/heads/${base}`)
  const commit = await commitOf(root)
  const fork = commit && (await mergeBase(root, tip, commit))
  if (!commit || !fork) throw new BadInput(`HEAD shares no history with ${remote}/${base}.`)
  const log = ['log', '--no-show-signature', '--no-merges', '--reverse', '--format=%H %s', `${tip}..${commit}`, '--']
  const rows = (await git(root, log)).split('\n').filter(Boolean)
  const newCommits = rows.map((row) => ({
    hash: row.slice(0, row.indexOf(' ')),
    subject: row.slice(row.indexOf(' ') + 1),
  }))
  if (!newCommits[0])
    throw new BadInput(`HEAD has no commit that ${remote}/${base} lacks.`, 'Commit your change first.')

  const [pushed] = await remoteTips(root, remote, [`refs/heads/${current}`])
  if (pushed) await fetchBranch(root, remote, `refs/heads/${current}`, pushed)
  // Named after its first commit, so that a second run finds the same request.
  const change = CHANGE_BRANCH_PREFIX + newCommits[0].hash.slice(0, 10)
  const branch = options.branch ?? (isOwn && (open || !pushed) ? current : change)
  const containingBranches = await branchesWithAny(forgeContext, tip, commit)
  // Never advise rebasing a branch that others build on.
  const shared = isOwn ? targets : [...targets, current]
  const earlier = [branch, change, named ?? [], containingBranches.slice(0, MAX_BRANCH_LOOKUPS)]
    .flat()
    .filter((name) => !shared.includes(name))
  const merged = await findSquashedRequest(forgeContext, earlier, base, { tip, commit })
  if (merged?.shown.head === commit) return { branch: merged.branch, base, commit, fork, newCommits }
  if (merged) {
    throw new BadInput(
      `HEAD still has the commits that ${merged.shown.url} has merged.`,
      `Run \`git rebase --onto ${remote}/${base} ${merged.shown.head.slice(0, 10)}\` first.`,
    )
  }
  if (!options.base && !open && !containingBranches.includes(options.branch ?? ''))
    await requireUnambiguousBase(forgeContext, containingBranches, base, current, isOwn)
  return { branch, base, commit, fork, newCommits }
}

async function requireName(root: string, name: string): Promise<void> {
  if (name.startsWith('-') || !(await tryGit(root, ['check-ref-format', `refs/heads/${name}`])).ok)
    throw new BadInput(`"${name}" cannot be the name of a branch.`)
}

/** Lists the fetched remote branches that contain any commit of `tip..commit`. */
async function branchesWithAny({ root, remote }: ForgeContext, tip: string, commit: string): Promise<string[]> {
  const rows = (await git(root, ['rev-list', '--parents', `${tip}..${commit}`, '--'])).split('\n')
  const family = rows.map((row) => row.split(' '))
  const all = new Set(family.map(([hash]) => hash))
  const oldest = family.flatMap(([hash, ...parents]) =>
    parents.some((one) => all.has(one)) ? [] : `--contains=${hash}`,
  )
  const prefix = trackingRef(remote, '')
  const refs = await git(root, ['for-each-ref', '--format=%(refname)', ...oldest, prefix])
  return refs.split('\n').flatMap((ref) => ref.slice(prefix.length) || [])
}

/** Finds the newest squashed or rebased request whose original commits are still in the history of `commit`. */
async function findSquashedRequest(
  { root, requests }: ForgeContext,
  branches: string[],
  base: string,
  { tip, commit }: { tip: string; commit: string },
): Promise<{ branch: string; shown: ForgeRequest } | undefined> {
  const unmerged = (await git(root, ['rev-list', '--topo-order', `${tip}..${commit}`, '--'])).split('\n')
  const byHead = new Map<string, { branch: string; shown: ForgeRequest }>()
  for (const branch of new Set(branches)) {
    for (const shown of await requests.listFromBranch(branch))
      if (shown.state === 'merged' && shown.target === base) byHead.set(shown.head, { branch, shown })
  }
  return byHead.get(unmerged.find((hash) => byHead.has(hash)) ?? '')
}

/** Throws if another branch has some of the commits: they may be someone else's, and it may be the intended base. */
async function requireUnambiguousBase(
  { root, remote }: ForgeContext,
  containingBranches: string[],
  base: string,
  current: string,
  isOwn: boolean,
): Promise<void> {
  const others = containingBranches.filter((name) => !name.startsWith(CHANGE_BRANCH_PREFIX))
  if (!others.length) return
  const refs = others.map((name) => `refs/heads/${name}`)
  const tips = await remoteTips(root, remote, refs)
  const live = others.filter((_, index) => tips[index])
  const other = live.includes(current) ? current : live[0]
  if (!other) return
  const whole = other === current && isOwn ? `--branch ${current}` : `--base ${base}`
  throw new BadInput(
    `HEAD has commits of ${remote}/${other} that ${base} lacks, so it is not clear where this should go.`,
    `\`--base ${other}\` sends only the commits that are new to ${other}. \`${whole}\` sends them all into ${base}.`,
  )
}
