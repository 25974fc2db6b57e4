import type { CommandSpec } from '../spec.ts'
import { documentCommands } from './documents.ts'
import { exportCommands } from './export.ts'
import { headlessCommands } from './headless.ts'
import { runCommands } from './run.ts'
import { setupCommands } from './setup.ts'
import { talkCommands } from './talk.ts'
import { trackerCommands } from './trackers.ts'
import { workCommands } from './work.ts'

const DAILY_COMMANDS = ['init', 'launch', 'attach', 'status', 'answer', 'task', 'ui', 'sync', 'stop']

const byTopic: Record<string, CommandSpec[]> = {
  'Set up': setupCommands,
  'Run the crew': runCommands,
  'Talk and watch': talkCommands,
  'Work by hand': workCommands,
  'Work from documents': documentCommands,
  'Forges and trackers': trackerCommands,
  'Headless runs': headlessCommands,
  'Other tools': exportCommands,
}

function withJsonOption(spec: CommandSpec): CommandSpec {
  const { load, json = true, options = [] } = spec
  return load && json ? { ...spec, options: [...options, { flags: '--json', description: 'print JSON' }] } : spec
}

const topLevelName = ({ name }: CommandSpec): string => name.replace(/ .*/, '')
const allCommands = Object.values(byTopic).flat()
const daily = DAILY_COMMANDS.flatMap((name) => allCommands.filter((spec) => topLevelName(spec) === name))
const withoutDaily = (specs: CommandSpec[]): CommandSpec[] => specs.filter((spec) => !daily.includes(spec))

/** The headings of `--help`: the commands of daily use, then the others by topic. */
export const commandGroups: Record<string, CommandSpec[]> = {
  'Daily use': daily.map(withJsonOption),
  ...Object.fromEntries(
    Object.entries(byTopic).map(([topic, specs]) => [topic, withoutDaily(specs).map(withJsonOption)]),
  ),
}
