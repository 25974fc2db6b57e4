import { type CommandSpec, jsonOption } from '../spec.ts'

export const documentCommands: CommandSpec[] = [
  {
    name: 'graph',
    args: '[path-or-id...]',
    summary: 'Check the tickets, and show their waves, the critical path and the lanes worth using',
    options: [{ flags: '--html <file>', description: 'also draw the graph, as one self-contained page' }, jsonOption],
    example: 'agentcrew graph docs/prd/01-auth --html auth.html',
    load: () => import('../commands/graph.ts'),
  },
]
