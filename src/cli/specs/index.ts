import type { CommandSpec } from '../spec.ts'
import { setupCommands } from './setup.ts'

export const commandGroups: Record<string, CommandSpec[]> = {
  'Set up': setupCommands,
}
