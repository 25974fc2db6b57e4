import { FORGES } from '../../engine/setup/setup.ts'
import { bodyFileOption, type CommandSpec } from '../spec.ts'

export const documentCommands: CommandSpec[] = [
  {
    name: 'plan',
    args: '[file]',
    summary: 'Split a PRD (default: docs/PRD.md or PRD.md) or a goal into tickets',
    options: [
      { flags: '--goal <text>', description: 'plan from this text instead of a file' },
      { flags: '--focus <text>', description: 'plan only this part of the PRD' },
      { flags: '-d, --detach', description: 'return at once' },
    ],
    example: 'agentcrew plan docs/PRD.md --focus "Only the cart"',
    load: () => import('../commands/plan.ts'),
  },
  {
    name: 'graph',
    args: '[path-or-id...]',
    summary: 'Validate the tickets and show their dependency order',
    options: [{ flags: '--html <file>', description: 'also draw the graph, as one self-contained page' }],
    example: 'agentcrew graph docs/prd/01-auth --html auth.html',
    load: () => import('../commands/graph.ts'),
  },
  {
    name: 'start',
    args: '[path-or-id...]',
    summary: 'Build and land the undelivered tickets. This approves their check commands',
    options: [
      { flags: '--lanes <n>', description: 'how many tickets to work on at once (default: delivery.lanes)' },
      { flags: '--supervised', description: 'ask before each landing (the default)' },
      { flags: '--autonomous', description: 'land without asking', conflicts: ['supervised'] },
      { flags: '--until <step>', description: 'pause each ticket after this step, until the next start' },
      {
        flags: '--forge <name>',
        description: 'the forge to deliver through; none commits locally (default: delivery.forge)',
        choices: ['none', ...FORGES],
      },
      {
        flags: '--wait',
        description: 'wait without prompting until no ticket can continue; exit 1 if any is unfinished',
      },
      { flags: '-d, --detach', description: 'return at once (the default without a terminal)', conflicts: ['wait'] },
      { flags: '--dry-run', description: 'show which tickets would start' },
    ],
    example: 'agentcrew start docs/prd/01-cart --autonomous --lanes 4',
    load: () => import('../commands/start.ts'),
  },
  {
    name: 'verify',
    args: '[path-or-id...]',
    summary: 'Find the commit of each ticket or task, and run the checks on a clean checkout of the branch',
    options: [{ flags: '--local', description: 'verify your local branch instead of the one on the forge' }],
    example: 'agentcrew verify CART-1',
    load: () => import('../commands/verify.ts'),
  },
  {
    name: 'pr',
    summary: 'Open a pull or merge request for your own commits, with auto-merge if possible',
    options: [
      { flags: '--title <text>', description: "the request's title (default: the first commit's subject)" },
      bodyFileOption,
      { flags: '--base <branch>', description: "the target (default: delivery.branch, or the forge's default branch)" },
      {
        flags: '--branch <branch>',
        description: 'the branch to push (default: the current one if it is new or has an open request)',
      },
      { flags: '--no-merge', description: 'open the request without merging it' },
      { flags: '--allow-deletions', description: 'allow a change that deletes far more lines than it adds' },
      { flags: '--dry-run', description: 'show what would be sent' },
    ],
    example: 'agentcrew pr --title "Amend the cart tickets"',
    load: () => import('../commands/pr.ts'),
  },
]
