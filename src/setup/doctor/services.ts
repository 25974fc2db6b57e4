// Checks the forge's client and login, the tracker, and Asana. Only services named in the config are contacted.

import * as z from 'zod'
import { CONFIG_FILE } from '../../config/paths.ts'
import type { ForgeName, Setup } from '../../engine/setup/setup.ts'
import { ASANA, getTask } from '../../forges/asana/tasks.ts'
import { FORGE_KINDS, type Forge, openForge } from '../../forges/forge.ts'
import { requireSameRepository } from '../../forges/fork.ts'
import { isServiceFailure, unlessRefused } from '../../git/service-failure.ts'
import { describeAsanaFailure, readAsanaSyncStatus } from '../../inbox/asana-status.ts'
import { trackerOpenerOf } from '../../issues/intake/trackers.ts'
import { type Finding, failure, ok, warning } from '../../roles/requirements/finding.ts'
import { checkProgram } from '../../roles/requirements/machine.ts'
import { UserError } from '../../system/errors.ts'
import { attempt } from './attempt.ts'

const DEVELOPER = 30
const level = z.object({ access_level: z.number() }).nullish()
/** The fields of both forges. Each forge omits those that the token may not see. */
const repositorySchema = z.object({
  default_branch: z.string().nullish(),
  archived: z.boolean().optional(),
  has_issues: z.boolean().optional(),
  issues_access_level: z.string().optional(),
  merge_requests_access_level: z.string().optional(),
  permissions: z.object({ push: z.boolean().optional(), project_access: level, group_access: level }).optional(),
})

export async function checkServices(root: string, setup: Setup): Promise<Finding[]> {
  const { forge } = setup.delivery
  return (await Promise.all([forge ? checkForge(root, setup, forge) : [], checkAsana(root, setup)])).flat()
}

async function checkForge(root: string, { delivery }: Setup, name: ForgeName): Promise<Finding[]> {
  const client = await checkProgram(FORGE_KINDS[name].cli)
  if (client.status === 'fail') return [client]
  try {
    return [client, await checkAccess(root, delivery.remote, await openForge(root, name, delivery))]
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    const report = isServiceFailure(error, 'outage', 'rate-limit') ? warning : failure
    return [client, report('forge', error.message, error.next ?? `Check your login, and delivery in ${CONFIG_FILE}.`)]
  }
}

async function checkAccess(root: string, remote: string, forge: Forge): Promise<Finding> {
  const { client, issues } = forge
  const { host, path } = forge.repository
  // The token of a CI job belongs to no user, and is refused here although it works.
  const login = (await issues.me().catch(unlessRefused)) ?? 'your token'
  const place = `${host}/${path}`
  const found = await client.find(client.base, repositorySchema)
  if (!found) {
    const fix = `Check the remote, or log in as someone who can see it: \`${client.kind.cli.program} auth login --hostname ${host}\`.`
    return failure('forge', `${place} does not exist, or ${login} cannot see it`, fix)
  }
  const { archived, has_issues, issues_access_level, permissions: { push, project_access, group_access } = {} } = found
  if (archived) return failure('forge', `${place} is archived`, 'Unarchive it, or set delivery.forge to none.')
  if (has_issues === false || issues_access_level === 'disabled')
    return failure('forge', `${place} has its issues switched off`, 'Switch them on in its settings.')
  if (found.merge_requests_access_level === 'disabled')
    return failure('forge', `${place} has its merge requests switched off`, 'Switch them on in its settings.')
  await requireSameRepository(root, remote, client)
  const levels = [project_access, group_access].flatMap((access) => access?.access_level ?? [])
  if (push === false || (levels.length && Math.max(...levels) < DEVELOPER))
    return warning(
      'forge',
      `${login} may not push to ${place}`,
      'Ask for write access, or deliver with `start --forge none`.',
    )
  return (await checkLanding(forge, found.default_branch)) ?? ok('forge', `${place}, as ${login}`)
}

/** Throws if the login cannot read what a landing needs, as a token with a permission for each of them may not. */
async function checkLanding(
  { client, requests, repository: { path } }: Forge,
  branch: string | null | undefined,
): Promise<Finding | undefined> {
  if (!branch) return undefined
  await requests.isTarget(branch)
  const unread = await requests.probeChecks(branch)
  if (unread) {
    const fix = `If one fails, its request waits for you. To let the crew see them, run \`${client.kind.cli.program} auth login\`.`
    return warning('forge', `your token cannot read ${unread}`, fix)
  }
  const current = await client.currentPath()
  if (current.toLowerCase() === path.toLowerCase()) return undefined
  return warning(
    'forge',
    `${path} is now ${current}`,
    'Update the remote with `git remote set-url`, before the old name is reused.',
  )
}

/** Only ever warns, since the crew works without Asana. */
async function checkAsana(root: string, { asana }: Setup): Promise<Finding[]> {
  if (!asana) return []
  const check = async (): Promise<Finding[]> => {
    const { name } = await getTask(asana.task)
    const lastFailure = readAsanaSyncStatus(root)?.failure
    if (!lastFailure) return [ok('asana', `mirrors under "${name}"`)]
    return [warning('asana', describeAsanaFailure(lastFailure), 'Run `agentcrew connect asana`.')]
  }
  return attempt('asana', check, { report: warning, fix: `Check ${ASANA.tokenVariable}, and asana in ${CONFIG_FILE}.` })
}

/** Only ever warns, since a tracker error never fails a task. */
export async function checkTracker(root: string, setup: Setup): Promise<Finding[]> {
  const { tracker } = setup
  if (!tracker) return []
  const check = async (): Promise<Finding[]> => {
    const client = await trackerOpenerOf({ root, setup })(tracker)
    if (tracker.user) await client.identify(tracker.user)
    const { length } = await client.listOpen()
    return [
      ok('tracker', `${[tracker.backend, tracker.name].filter(Boolean).join(' ')} answers. Open issues: ${length}`),
    ]
  }
  return attempt('tracker', check, { report: warning, fix: "Check the config's tracker block, and your login." })
}
