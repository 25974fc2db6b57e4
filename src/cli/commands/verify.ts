import { asUser, openCrew } from '../../app/open-crew.ts'
import { findTask, idKey } from '../../engine/state/select.ts'
import { shortName } from '../../git/history.ts'
import { fetchBranch } from '../../git/remote.ts'
import { type ProofView, proofIn } from '../../pipeline/proof/summary.ts'
import { chooseTarget, tipOf } from '../../pipeline/target.ts'
import { leftoversOf } from '../../pulls/leftovers.ts'
import { openForgeContext } from '../../pulls/snapshot.ts'
import type { Crew } from '../../runtime/crew.ts'
import { JobFailed } from '../../system/errors.ts'
import { indented, table } from '../../system/format.ts'
import { abortOnSignals } from '../../system/interrupt.ts'
import { readDocuments } from '../../tickets/batch.ts'
import { readSelection } from '../../tickets/documents/selection.ts'
import type { Ticket } from '../../tickets/documents/tickets.ts'
import { readTicketOverview } from '../../tickets/overview.ts'
import { checkCommit, findCommits, type PlainTask, plainTasksAmong } from '../../tickets/verify.ts'
import { describeSmokeTest, smokeTestOf } from '../../views/delivery.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, args, flags }: Invocation<{ local?: boolean }>): Promise<number> {
  const crew = await asUser(openCrew(cwd), 'verify a delivery')
  const { root, setup } = crew
  const target = await chooseTarget(root, setup)
  const forgeContext =
    setup.delivery.forge && !flags.local ? await openForgeContext(crew, setup.delivery.forge) : undefined
  const tip = forgeContext ? await fetchBranch(root, forgeContext.remote, target) : await tipOf(root, target)
  const { tickets, ticked, tasks } = await chooseWork(crew, cwd, args, target, tip)
  const proofs = await findCommits(root, tip, tickets, tasks)
  for (const proof of proofs)
    if (proof.state === 'not delivered' && ticked.has(proof.id)) proof.state = 'ticked by hand'
  const delivered = tickets.filter((_, index) => proofs[index]?.state === 'delivered')
  const leftovers = forgeContext && (await leftoversOf(forgeContext, delivered))
  const rows = proofs.map((proof) => ({
    ...proof,
    proof: shortProofOf(crew, proof.id),
    left: leftovers?.get(proof.id) ?? [],
  }))
  const left = rows.flatMap(({ id, left }) => left.map((text) => `${id}: ${text}`))
  // The checks run in a process group of their own, which Ctrl-C does not reach.
  const signal = abortOnSignals('once', ['SIGINT'])
  const { verdict, body } = await checkCommit(crew, tip, delivered, signal).catch((error: unknown) => {
    throw signal.aborted ? new JobFailed('Interrupted, so nothing is verified.') : error
  })
  const isComplete = proofs.every(({ state }) => state === 'delivered' || state === 'ticked by hand')
  const ok = verdict === 'pass' && isComplete && !left.length
  const branch = forgeContext ? `${forgeContext.remote}/${shortName(target)}` : shortName(target)
  const view = {
    ok,
    branch,
    commit: tip,
    tickets: rows,
    checks: { verdict, body },
    smoke_test: smokeTestOf(delivered),
  }
  const parts = [
    table(proofs.map(({ id, state, commit, title }) => [id, state, commit?.slice(0, 7) ?? '', title])),
    ...(args.length ? rows : []).map(({ id, proof }) => proof && [`Proof of ${id}:`, ...proof.summary].join('\n- ')),
    left.join('\n'),
    `The checks on ${branch} (${tip.slice(0, 7)}): ${verdict}\n${indented(body, '  ')}`,
    ok && tickets.length > 0 && describeSmokeTest(view.smoke_test),
    ok ? 'The delivery is verified.' : 'The delivery is not verified.',
    forgeContext && !isComplete && 'For what is delivered here and not pushed, add --local.',
  ]
  show(flags, view, () => parts.filter(Boolean).join('\n\n'))
  return ok ? 0 : 1
}

function shortProofOf({ state, journal }: Crew, id: string): ProofView | null {
  const task = findTask(state, id)
  return task ? proofIn(journal.eventsOf(task)) : null
}

interface Work {
  tickets: Ticket[]
  ticked: Set<string>
  tasks: PlainTask[]
}

/** With no argument: the tickets or, in a project without any, the tasks that have landed on `target` and stayed. */
async function chooseWork(crew: Crew, cwd: string, args: string[], target: string, tip: string): Promise<Work> {
  const { root, setup, state } = crew
  const landed = Object.values(state.tasks).filter(
    (task) => task.commits.length && !task.undoneBy && task.worktree?.target === target,
  )
  const hasTickets = args.length > 0 || !landed.length || (await readTicketOverview(crew)).tree.tickets.length > 0
  const tasks = hasTickets ? await plainTasksAmong(crew, tip, args) : landed
  const rest = args.filter((word) => !tasks.some(({ id }) => idKey(id) === idKey(word)))
  if (tasks.length && !rest.length) return { tickets: [], ticked: new Set(), tasks }
  const { tickets, tree } = await readDocuments(crew, readSelection(root, cwd, setup, rest), target)
  return { tickets, ticked: tree.ticked, tasks }
}
