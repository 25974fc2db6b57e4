import { bodyFileOption, type CommandSpec, jsonOption } from '../spec.ts'

export const talkCommands: CommandSpec[] = [
  {
    name: 'status',
    summary: 'Show what needs you, who is doing what, and the open tasks',
    options: [{ flags: '--watch', description: 'follow it; with --json, print a line for each change' }, jsonOption],
    example: 'agentcrew status --watch',
    load: () => import('../commands/status.ts'),
  },
  {
    name: 'send',
    args: '<role> [text...]',
    summary: 'Send a role a message',
    options: [bodyFileOption, jsonOption],
    example: 'agentcrew send teamlead "Make the export a CSV file, not JSON"',
    load: () => import('../commands/send.ts'),
  },
  {
    name: 'asks',
    summary: 'List everything that waits for you',
    options: [jsonOption],
    example: 'agentcrew asks',
    load: () => import('../commands/asks.ts'),
  },
  {
    name: 'answer',
    args: '<ask> <answer...>',
    summary: 'Settle an ask with yes, no or your own words',
    options: [jsonOption],
    example: 'agentcrew answer ASK-1 yes',
    load: () => import('../commands/answer.ts'),
  },
  {
    name: 'cost',
    summary: 'Show tokens and money by role, task and day',
    options: [jsonOption],
    example: 'agentcrew cost --json',
    load: () => import('../commands/cost.ts'),
  },
  {
    name: 'ui',
    summary: 'Serve the dashboard and the HTTP API on this machine, and print their address',
    options: [
      { flags: '--port <n>', description: 'the port, or 0 for any that is free (default: 7733)' },
      { flags: '--open', description: 'open it in your browser' },
      { flags: '--new-token', description: 'replace the token, so that earlier addresses stop working' },
    ],
    example: 'agentcrew ui --open',
    load: () => import('../commands/ui.ts'),
  },
  {
    name: 'events',
    summary: "Print the crew's events, a line of JSON each",
    options: [
      { flags: '-f, --follow', description: 'go on as new ones happen' },
      { flags: '--since <seq>', description: 'only those after this one' },
      { flags: '--json', description: 'change nothing: it is always JSON' },
    ],
    example: 'agentcrew events --since 120 --follow',
    load: () => import('../commands/events.ts'),
  },
]
