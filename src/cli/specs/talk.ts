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
    options: [bodyFileOption],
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
]
