import type { CommandSpec } from '../spec.ts'

export const exportCommands: CommandSpec[] = [
  {
    name: 'export',
    args: '<host>',
    summary: 'Export the roles and commands to claude, codex, copilot, cursor, windsurf, cline or markdown',
    options: [
      { flags: '--plugin', description: 'for claude: write a plugin, and nothing in .claude/' },
      { flags: '--dry-run', description: 'show what would be written' },
    ],
    example: 'agentcrew export cursor --dry-run',
    load: () => import('../commands/export.ts'),
  },
  {
    name: 'assignment',
    args: '[run-or-task]',
    summary: "Print the instructions for a manual role's open run; exit 1 if there is none",
    options: [
      { flags: '--wait', description: 'wait until a manual run is open or the crew needs you' },
      { flags: '--no-prompt', description: "omit the role's prompt" },
    ],
    example: 'agentcrew assignment TASK-1 --wait',
    load: () => import('../commands/assignment.ts'),
  },
]
