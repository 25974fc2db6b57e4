import type { CommandSpec } from '../spec.ts'

export const runCommands: CommandSpec[] = [
  {
    name: 'launch',
    alias: 'resume',
    args: '[role...]',
    summary: 'Start the crew, resume open tasks, and attach to the lead',
    options: [{ flags: '-d, --detach', description: 'return when the roles are ready, without attaching' }],
    example: 'agentcrew launch --detach',
    load: () => import('../commands/launch.ts'),
  },
  {
    name: 'attach',
    args: '[role]',
    summary: "Open a role's tmux session (default: the lead). Ctrl-B then D detaches",
    example: 'agentcrew attach dev',
    json: false,
    load: () => import('../commands/attach.ts'),
  },
  {
    name: 'stop',
    args: '[role]',
    summary: 'Stop the crew, or one role, when the current turns have finished',
    options: [
      { flags: '--force', description: 'do not wait for turns to finish' },
      {
        flags: '--purge',
        description: 'also remove the journal, mail, reports, lanes and caches; needs --force if tasks are open',
      },
    ],
    example: 'agentcrew stop',
    load: () => import('../commands/stop.ts'),
  },
  {
    name: 'restart',
    args: '<role>',
    summary: 'Restart a role, keeping its current run and its conversation',
    options: [{ flags: '--fresh', description: 'start a new conversation' }],
    example: 'agentcrew restart dev --fresh',
    load: () => import('../commands/restart.ts'),
  },
  {
    name: 'onboard',
    summary: 'Have the lead study the project and write its notes',
    options: [{ flags: '--refresh', description: 'rewrite the notes if they already exist' }],
    example: 'agentcrew onboard --refresh',
    load: () => import('../commands/onboard.ts'),
  },
  {
    name: 'trigger',
    args: '<on|off|now> [flow]',
    summary: 'Turn scheduled flows on or off, or run one now',
    example: 'agentcrew trigger on',
    load: () => import('../commands/trigger.ts'),
  },
  {
    name: 'demo',
    summary: 'Run a crew in a throwaway project, with a scripted model and no account',
    options: [{ flags: '--ui', description: 'run a larger demo on the dashboard, until Ctrl-C' }],
    example: 'agentcrew demo',
    json: false,
    load: () => import('../commands/demo.ts'),
  },
]
