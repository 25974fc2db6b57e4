import { EVAL_DEFAULTS } from '../flags.ts'
import type { CommandSpec } from '../spec.ts'

export const headlessCommands: CommandSpec[] = [
  {
    name: 'run',
    args: '<role>',
    summary: 'Run one prompt with a role, in a new headless process',
    options: [
      { flags: '--prompt <text>', description: 'what the role should do', required: true },
      { flags: '--wait', description: 'wait, print the report, and exit 1 unless the run passed (the default)' },
      { flags: '-f, --follow', description: 'like --wait, and also print messages and tool calls as they happen' },
      { flags: '-d, --detach', description: "print the run's id and return at once", conflicts: ['wait', 'follow'] },
      { flags: '--max-budget-usd <amount>', description: 'fail the run when it has cost this much (Claude Code only)' },
    ],
    example: 'agentcrew run qa --prompt "Which routes have no test?" --follow',
    load: () => import('../commands/run.ts'),
  },
  {
    name: 'runs',
    args: '[id] [events]',
    summary: 'List headless runs. `runs ID` shows one, `runs ID events` prints its events, `runs kill ID` ends it',
    options: [
      { flags: '-f, --follow', description: "print the run's output until it ends, and exit 1 unless it passed" },
    ],
    example: 'agentcrew runs RUN-1 --follow',
    load: () => import('../commands/runs.ts'),
  },
  {
    name: 'eval',
    summary: 'Compare the crew with one plain session, on recent commits of your repository',
    options: [
      { flags: '--last <n>', description: `how many commits to replay (default: ${EVAL_DEFAULTS.last})` },
      { flags: '--only <contender>', description: 'run only one of the two', choices: ['crew', 'solo'] },
      {
        flags: '--max-budget-usd <amount>',
        description: `stop once this much is spent (default: budget.day, or ${EVAL_DEFAULTS.usd})`,
      },
      { flags: '--fresh', description: 'forget the cases and results of earlier evals' },
      { flags: '-y, --yes', description: 'start without asking' },
    ],
    example: 'agentcrew eval --last 10',
    load: () => import('../commands/eval.ts'),
  },
]
