import { confirm } from '@inquirer/prompts'
import { asUser, openCrew } from '../../app/open-crew.ts'
import { dollars, wholeNumber } from '../../config/fields.ts'
import { describePlan, describeResults, describeSelection } from '../../eval/describe.ts'
import { type EvalOptions, planEval, runEval, withEval } from '../../eval/eval.ts'
import { resultsOf } from '../../eval/results.ts'
import { BadInput, JobFailed } from '../../system/errors.ts'
import { abortOnSignals } from '../../system/interrupt.ts'
import { EVAL_DEFAULTS, readFlag } from '../flags.ts'
import { hasTerminal, print, printError, show } from '../output.ts'
import type { Invocation } from '../spec.ts'

interface Flags extends Pick<EvalOptions, 'only' | 'fresh'> {
  last?: string
  maxBudgetUsd?: string
  yes?: boolean
}

const RESUME = 'Run `agentcrew eval` again, without --fresh, to go on from here.'

export async function run({ cwd, flags }: Invocation<Flags>): Promise<void> {
  const options = {
    ...flags,
    last: readFlag('--last', wholeNumber(1, 1000).default(EVAL_DEFAULTS.last), flags.last),
    maxUsd: readFlag('--max-budget-usd', dollars.optional(), flags.maxBudgetUsd),
    defaultBudget: EVAL_DEFAULTS,
  }
  const user = await asUser(openCrew(cwd), 'run an eval')
  const log = flags.json ? printError : print
  const signal = abortOnSignals('on')
  try {
    await withEval({ user, signal, log }, async (context) => {
      const plan = await planEval(context, options)
      log(describeSelection(plan))
      if (plan.cases.length) log(describePlan(plan, user.setup))
      if (plan.due.length && !flags.yes && !(await askToStart(signal))) return
      const errors = await runEval(context, plan)
      const results = resultsOf(plan, (commit, contender) => context.store.attempt(commit, contender))
      if (plan.cases.length || flags.json) show(flags, results, () => `\n${describeResults(results)}`)
      if (!plan.cases.length)
        throw new JobFailed(
          'No recent commit changes both code and tests, with tests that fail before it and pass after it.',
          'A larger --last looks further back. `agentcrew doctor --checks` tries the checks in a lane.',
        )
      if (errors.length) throw new JobFailed(errors.join('\n'), RESUME)
    })
  } catch (error) {
    // Ctrl-C also ends whichever program is running, which then fails in its own way.
    if (signal.aborted || (error as Error).name === 'ExitPromptError') throw new JobFailed('Interrupted.', RESUME)
    throw error
  }
}

function askToStart(signal: AbortSignal): Promise<boolean> {
  if (!hasTerminal()) throw new BadInput('There is no terminal to ask in, so no run was made.', 'Add --yes to start.')
  return confirm({ message: 'Start?', default: false }, { signal, output: process.stderr })
}
