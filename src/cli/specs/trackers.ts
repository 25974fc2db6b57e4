import { FORGES } from '../../engine/setup/setup.ts'
import { SWEEP_DEFAULTS } from '../flags.ts'
import type { CommandSpec } from '../spec.ts'

export const trackerCommands: CommandSpec[] = [
  {
    name: 'sweep',
    summary: 'Triage and fix open issues in one unattended pass; exit 1 if any is stuck or unfinished',
    options: [
      { flags: '--limit <n>', description: `how many issues to triage (default: ${SWEEP_DEFAULTS.limit})` },
      {
        flags: '--max-budget-usd <amount>',
        description: `start no run once this much is spent (default: ${SWEEP_DEFAULTS.maxBudgetUsd})`,
      },
      {
        flags: '--max-tokens <n>',
        description: 'start no run once this many tokens are used, for agents that report no cost',
      },
      { flags: '--timeout <time>', description: `end the pass after this long (default: ${SWEEP_DEFAULTS.timeout})` },
      { flags: '--flow <name>', description: 'the flow for the fixes (default: tracker.flow)' },
      { flags: '--supervised', description: 'ask before each landing or merge (the default)' },
      { flags: '--autonomous', description: 'land or merge without asking', conflicts: ['supervised'] },
      { flags: '--report <file>', description: 'write the report to this file as well' },
      { flags: '--dry-run', description: 'show which issues would be taken' },
    ],
    example: 'agentcrew sweep --limit 5 --max-budget-usd 15',
    load: () => import('../commands/sweep.ts'),
  },
  {
    name: 'tracker',
    summary: 'Update the issue tracker with the current state of the tasks',
    options: [{ flags: '--take', description: 'also start tasks for the matching issues' }],
    example: 'agentcrew tracker --take',
    load: () => import('../commands/tracker.ts'),
  },
  {
    name: 'publish',
    args: '[path-or-id...]',
    summary: 'Create or update an issue for each ticket, and close the issues of delivered tickets',
    options: [
      {
        flags: '--forge <name>',
        description: 'where to publish (default: delivery.forge)',
        choices: [...FORGES],
      },
      { flags: '--dry-run', description: 'show what would change' },
    ],
    example: 'agentcrew publish docs/prd/01-cart --dry-run',
    load: () => import('../commands/publish.ts'),
  },
  {
    name: 'connect',
    summary: 'Answer asks from your phone, or mirror the tickets in another service',
    example: 'agentcrew connect asana https://app.asana.com/0/200/300',
  },
  {
    name: 'connect asana',
    args: '[url]',
    summary: 'Mirror the tickets as subtasks of an Asana task; without a URL, update the mirror',
    options: [{ flags: '--off', description: 'stop mirroring, and leave the subtasks as they are' }],
    example: 'agentcrew connect asana https://app.asana.com/1/100/project/200/task/300',
    load: () => import('../commands/connect-asana.ts'),
  },
  {
    name: 'connect ntfy',
    args: '[url]',
    summary: 'Push asks to your phone through an ntfy server or topic; without a URL, show the topic and test it',
    options: [
      { flags: '--token-file <file>', description: 'take an access token from a file, or from stdin with -' },
      { flags: '--off', description: 'stop pushing, and forget the topic' },
    ],
    example: 'agentcrew connect ntfy https://ntfy.sh',
    load: () => import('../commands/connect-ntfy.ts'),
  },
]
