import { type CommandSpec, jsonOption } from '../spec.ts'

export const headlessCommands: CommandSpec[] = [
  {
    name: 'run',
    args: '<role>',
    summary: 'Have a role do one thing in a fresh headless process',
    options: [
      { flags: '--prompt <text>', description: 'what it is to do', required: true },
      { flags: '--wait', description: 'print its report when it ends, and exit 1 unless it has passed (the default)' },
      { flags: '-f, --follow', description: 'as --wait, and print what it does meanwhile' },
      { flags: '-d, --detach', description: 'print its id and return', conflicts: ['wait', 'follow'] },
      { flags: '--max-budget-usd <amount>', description: 'fail it once it has cost this much (Claude only)' },
      jsonOption,
    ],
    example: 'agentcrew run qa --prompt "Which routes have no test?" --follow',
    load: () => import('../commands/run.ts'),
  },
  {
    name: 'runs',
    args: '[id] [events]',
    summary: 'List the headless runs. `runs ID` shows one, `runs ID events` dumps its events, `runs kill ID` ends it',
    options: [
      { flags: '-f, --follow', description: 'print what it does until it ends, and exit 1 unless it has passed' },
      jsonOption,
    ],
    example: 'agentcrew runs RUN-1 --follow',
    load: () => import('../commands/runs.ts'),
  },
]
