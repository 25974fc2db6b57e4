import type { CommandSpec } from '../spec.ts'

export const completionCommand: CommandSpec = {
  name: 'completion',
  args: '<bash|zsh|fish> [words...]',
  summary: 'Print the script that makes your shell complete commands, flags, roles and ids',
  // The bash of macOS, 3.2, reads nothing from `source <(...)`.
  example: 'eval "$(agentcrew completion bash)"',
  load: () => import('../commands/completion.ts'),
}
