import type { CommandSpec } from '../spec.ts'

export const setupCommands: CommandSpec[] = []
