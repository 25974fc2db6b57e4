import type { Folder } from '../files/folder.ts'
import { chooseScripts } from '../scripts/choose.ts'
import type { Commands, Found } from '../stack.ts'
import { justRecipes } from './just.ts'
import { makeTargets } from './make.ts'
import { taskTasks } from './task.ts'

/** The commands of the folder's task runners. A dev recipe that names no port gets the stack's `usualPort`. */
export function runnerCommands(folder: Folder, usualPort: Found<number> | undefined): Commands {
  const runners = [makeTargets, taskTasks, justRecipes].flatMap((read) => read(folder) ?? [])
  const found = runners.flatMap((scripts) => Object.entries(chooseScripts(scripts)))
  const commands: Commands = Object.fromEntries(found.filter(([, command]) => command))
  return { ...commands, dev: commands.dev && { ...commands.dev, port: commands.dev.port ?? usualPort } }
}
