import type { CommandSpec } from '../spec.ts'
import { detectCommand } from './detect.ts'

export const setupCommands: CommandSpec[] = [detectCommand]
