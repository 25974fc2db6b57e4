import { type CommandSpec, jsonOption } from '../spec.ts'

export const runCommands: CommandSpec[] = [
  {
    name: 'launch',
    alias: 'resume',
    args: '[role...]',
    summary: 'Start the crew, go on with its open tasks, and attach to the lead',
    options: [
      { flags: '-d, --detach', description: 'return once the roles are ready, and attach to none' },
      jsonOption,
    ],
    example: 'agentcrew launch --detach',
    load: () => import('../commands/launch.ts'),
  },
  {
    name: 'attach',
    args: '[role]',
    summary: "Show a role's pane, by default the lead's. Ctrl-B then D leaves it running",
    example: 'agentcrew attach dev',
    load: () => import('../commands/attach.ts'),
  },
  {
    name: 'stop',
    args: '[role]',
    summary: 'Stop the crew or one role, once its turn is over',
    options: [
      { flags: '--force', description: 'do not wait for turns to finish' },
      {
        flags: '--purge',
        description: 'also remove the journal, mail and artifacts; with open tasks it needs --force',
      },
      jsonOption,
    ],
    example: 'agentcrew stop',
    load: () => import('../commands/stop.ts'),
  },
  {
    name: 'restart',
    args: '<role>',
    summary: "Replace a role's process. It keeps its run and its conversation",
    options: [{ flags: '--fresh', description: 'start a new conversation' }, jsonOption],
    example: 'agentcrew restart dev --fresh',
    load: () => import('../commands/restart.ts'),
  },
  {
    name: 'onboard',
    summary: 'Have the lead study the project and write its notes',
    options: [{ flags: '--refresh', description: 'do so even if the notes exist' }, jsonOption],
    example: 'agentcrew onboard --refresh',
    load: () => import('../commands/onboard.ts'),
  },
  {
    name: 'trigger',
    args: '<on|off|now> [flow]',
    summary: 'Let the flows that have a trigger start by themselves, stop that, or take one turn now',
    options: [jsonOption],
    example: 'agentcrew trigger on',
    load: () => import('../commands/trigger.ts'),
  },
  {
    name: 'demo',
    summary: 'Watch a real crew land a commit in a throwaway project, with a scripted model and no account',
    options: [{ flags: '--ui', description: 'watch and steer a larger piece of work on the dashboard, until Ctrl-C' }],
    example: 'agentcrew demo',
    load: () => import('../commands/demo.ts'),
  },
]
