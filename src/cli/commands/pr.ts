import { asUser, openCrew } from '../../app/open-crew.ts'
import { FORGES } from '../../engine/setup/setup.ts'
import { git } from '../../git/git.ts'
import { isMassDeletion } from '../../pipeline/check/approvals.ts'
import { planSend, type SendOptions, type SendPlan, type SendResult, send } from '../../pulls/send.ts'
import { openForgeContext } from '../../pulls/snapshot.ts'
import { BadInput, JobFailed } from '../../system/errors.ts'
import { pluralize } from '../../system/format.ts'
import { readBodyFile } from '../body-file.ts'
import { show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags extends Omit<SendOptions, 'body'> {
  bodyFile?: string
  merge: boolean
  allowDeletions?: boolean
  dryRun?: boolean
}

export async function run({ cwd, flags }: Invocation<Flags>): Promise<void> {
  const crew = await asUser(openCrew(cwd), 'send a request')
  const { root, setup } = crew
  if (!setup.delivery.forge)
    throw new BadInput('No forge is configured.', `Set delivery.forge to ${FORGES.join(' or ')} in team.config.yaml.`)
  const options = { ...flags, body: flags.bodyFile === undefined ? undefined : await readBodyFile(cwd, flags.bodyFile) }
  const forgeContext = await openForgeContext(crew, setup.delivery.forge)
  const sending = await planSend(forgeContext, setup, options)
  if (await git(root, ['status', '--porcelain', '--untracked-files=no'])) warn('what is not committed is not sent.')
  if (isMassDeletion(sending) && !flags.allowDeletions) {
    throw new JobFailed(
      `This would delete ${sending.deleted} lines and add ${sending.added}, as a stale copy of ${sending.base} would.`,
      `Read \`git diff --stat ${forgeContext.remote}/${sending.base}...\`. If it is meant, add --allow-deletions.`,
    )
  }
  if (flags.dryRun) return show(flags, sending, () => `${describeSending(sending)}\nNothing was sent.`)
  const sent = await send(forgeContext, sending, options, flags.merge ? { setup, log: console.error } : undefined)
  show(flags, { ...sending, ...sent }, () => `${describeSending(sending)}\n${describeSent(sent)}`)
}

function describeSending({ title, branch, base, commits, added, deleted }: SendPlan): string {
  return `${title}\n${branch} into ${base}: ${pluralize(commits.length, 'commit')}, +${added} -${deleted}`
}

function describeSent({ url, state, reason }: SendResult): string {
  const open = `It is yours to merge${reason ? `: ${reason.replace(/\.$/, '')}` : ''}.`
  const outcomes = { merged: 'It is merged.', 'auto-merge': 'The forge merges it once its conditions are met.', open }
  return `${url}\n${outcomes[state]}`
}
