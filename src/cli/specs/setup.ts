import { FORGES } from '../../engine/setup/setup.ts'
import type { CommandSpec } from '../spec.ts'

export const setupCommands: CommandSpec[] = [
  {
    name: 'init',
    summary: 'Set up a crew in this repository',
    options: [
      { flags: '-y, --yes', description: 'take the defaults and ask nothing' },
      {
        flags: '--preset <name>',
        description: 'the roles and flows to start from: crew (default), or another that `presets` lists',
      },
      {
        flags: '--roles <a,b>',
        description: 'optional roles to enable, such as architect, ux, techwriter',
        repeatable: true,
      },
      {
        flags: '--with <a,b>',
        description:
          'roles to enable, or tools that you have: github, agent-browser, playwright, linear, chrome-devtools, ui',
        repeatable: true,
      },
      {
        flags: '--without <a,b>',
        description: 'roles to disable, or tools that no role may use even if installed',
        repeatable: true,
      },
      { flags: '--all', description: 'enable every role and every tool that a role requires' },
      { flags: '--omit-role <a,b>', description: 'roles to leave out', repeatable: true },
      {
        flags: '--rules <pack>',
        description: 'the rule pack: minimal, typescript-react, python, go, rust, starter or none',
      },
      { flags: '--omit-rule <a,b>', description: 'rules of the pack to leave out', repeatable: true },
      {
        flags: '--forge <name>',
        description: 'deliver through this forge, and add any missing issue and request templates',
        choices: ['none', ...FORGES],
      },
      { flags: '--dry-run', description: 'print the plan for the defaults and write nothing' },
    ],
    example: 'agentcrew init --yes --roles architect,techwriter',
    json: false,
    load: () => import('../commands/init.ts'),
  },
  {
    name: 'detect',
    summary: "Show the repository's stack and commands, with the evidence for each",
    example: 'agentcrew detect --json',
    load: () => import('../commands/detect.ts'),
  },
  {
    name: 'sync',
    summary: 'Apply changes to team.config.yaml and the flows, keeping files that you edited',
    options: [
      { flags: '--check', description: 'write nothing, and exit 1 if a file is stale' },
      // With --force, every save of a flow would be undone.
      {
        flags: '--watch',
        description: 'sync after each change to the config or a flow',
        conflicts: ['check', 'force'],
      },
      { flags: '--force', description: 'replace edited files too, keeping a backup of each' },
    ],
    example: 'agentcrew sync --check',
    load: () => import('../commands/sync.ts'),
  },
  {
    name: 'doctor',
    summary: 'Check what the crew needs on this machine, with a fix for each failure',
    options: [
      { flags: '--live', description: 'also try your agent CLIs, with a scripted model or a handshake, at no cost' },
      { flags: '--checks', description: 'also run the setup command and the checks on your latest commit' },
    ],
    example: 'agentcrew doctor',
    load: () => import('../commands/doctor.ts'),
  },
  {
    name: 'roles',
    summary: 'List the roles and flows, and say why a role is disabled',
    example: 'agentcrew roles --json',
    load: () => import('../commands/roles.ts'),
  },
  {
    name: 'presets',
    summary: 'List the presets, and say when to choose each',
    example: 'agentcrew presets',
    load: () => import('../commands/presets.ts'),
  },
  {
    name: 'domains',
    summary: 'List the domains and the job that each role has in them',
    example: 'agentcrew domains --json',
    load: () => import('../commands/domains.ts'),
  },
  {
    name: 'completion',
    args: '<bash|zsh|fish> [words...]',
    summary: 'Print a shell completion script',
    // The bash of macOS, 3.2, reads nothing from `source <(...)`.
    example: 'eval "$(agentcrew completion bash)"',
    json: false,
    load: () => import('../commands/completion.ts'),
  },
]
