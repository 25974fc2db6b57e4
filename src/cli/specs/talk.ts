import { bodyFileOption, type CommandSpec } from '../spec.ts'

export const talkCommands: CommandSpec[] = [
  {
    name: 'status',
    summary: 'Show what needs you, who is doing what, and what has happened since you last looked',
    options: [{ flags: '--watch', description: 'keep updating; with --json, print one line for each change' }],
    example: 'agentcrew status --watch',
    load: () => import('../commands/status.ts'),
  },
  {
    name: 'send',
    args: '<role> [text...]',
    summary: 'Send a role a message',
    options: [bodyFileOption, { flags: '--wait', description: "wait for the role's reply, and print it" }],
    example: 'agentcrew send teamlead "Make the export a CSV file, not JSON"',
    load: () => import('../commands/send.ts'),
  },
  {
    name: 'asks',
    summary: 'List the questions and approvals that are waiting for you',
    example: 'agentcrew asks',
    load: () => import('../commands/asks.ts'),
  },
  {
    name: 'answer',
    args: '<ask> <answer...>',
    summary: 'Answer a question or an approval with yes, no or your own text',
    example: 'agentcrew answer ASK-1 yes',
    load: () => import('../commands/answer.ts'),
  },
  {
    name: 'cost',
    summary: 'Show tokens and cost by role, task and day',
    example: 'agentcrew cost --json',
    load: () => import('../commands/cost.ts'),
  },
  {
    name: 'ui',
    summary: 'Serve the dashboard and the HTTP API on this machine',
    options: [
      { flags: '--port <n>', description: 'the port, or 0 for any that is free (default: 7733)' },
      { flags: '--open', description: 'open the dashboard in your browser' },
      { flags: '--new-token', description: 'replace the token, so that earlier addresses stop working' },
    ],
    example: 'agentcrew ui --open',
    json: false,
    load: () => import('../commands/ui.ts'),
  },
  {
    name: 'events',
    summary: "Print the crew's events, one JSON object per line",
    options: [
      { flags: '-f, --follow', description: 'keep printing new events' },
      { flags: '--since <seq>', description: 'print only the events after this sequence number' },
      { flags: '--json', description: 'has no effect: the output is always JSON' },
    ],
    example: 'agentcrew events --since 120 --follow',
    json: false,
    load: () => import('../commands/events.ts'),
  },
]
