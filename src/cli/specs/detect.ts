import { type CommandSpec, jsonOption } from '../spec.ts'

export const detectCommand: CommandSpec = {
  name: 'detect',
  summary: "Show the repository's stack and commands, with the evidence for each",
  options: [jsonOption],
  example: 'agentcrew detect --json',
  load: () => import('../commands/detect.ts'),
}
