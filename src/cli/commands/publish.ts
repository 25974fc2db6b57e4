import { asUser, openCrew } from '../../app/open-crew.ts'
import { CONFIG_FILE } from '../../config/paths.ts'
import { FORGES, type ForgeName } from '../../engine/setup/setup.ts'
import { mirrorNow } from '../../issues/asana/sync.ts'
import { type PublishOptions, publishTickets } from '../../issues/publish/tickets.ts'
import { describePublished, describePublishedIssue } from '../../issues/publish/view.ts'
import { BadInput } from '../../system/errors.ts'
import { readSelection } from '../../tickets/documents/selection.ts'
import { print, printError, show, warn } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags {
  forge?: ForgeName
  dryRun?: boolean
  json?: boolean
}

export async function run({ cwd, args, flags }: Invocation<Flags>): Promise<void> {
  const crew = await asUser(openCrew(cwd), 'publish tickets')
  const { root, setup } = crew
  const forge = flags.forge ?? setup.delivery.forge
  if (!forge) {
    throw new BadInput(
      'There is no forge to publish to.',
      `Set delivery.forge to ${FORGES.join(' or ')} in ${CONFIG_FILE}, or give --forge.`,
    )
  }
  const view = await publishTickets(crew, forge, readSelection(root, cwd, setup, args), publishOptions(flags))
  show(flags, view, () => describePublished(view) + (flags.dryRun ? '\nThis was a dry run. Nothing was changed.' : ''))
  if (view.unpushed.length) {
    warn(
      `${setup.delivery.remote} lacks the commits of ${view.unpushed.join(', ')}. Send them with \`git push\`, or as a request with \`agentcrew pr\`.`,
    )
  }
  if (!flags.dryRun) await mirrorNow(crew, warn)
}

/** Prints each change as it is made, so that an interrupted publish shows how far it got. */
export function publishOptions({ dryRun, json }: Pick<Flags, 'dryRun' | 'json'>): PublishOptions {
  return {
    isTrial: dryRun,
    log: printError,
    onPublished(action) {
      const line = describePublishedIssue(action)
      if (line && !json) print(line)
    },
  }
}
