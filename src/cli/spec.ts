export interface Invocation<Flags = object> {
  /** The folder to work in, with `-C` applied. */
  cwd: string
  args: string[]
  flags: Flags & { json?: boolean }
}

/** What a file in `commands/` exports as `run`. A number is the exit code. */
type Handler = (invocation: Invocation<never>) => Promise<number> | Promise<void>

export interface OptionSpec {
  flags: string
  description: string
  choices?: readonly string[]
  required?: boolean
  /** The option may be given several times, and its value is a list. */
  repeatable?: boolean
  /** The options that conflict with this one, by their keys in `Invocation.flags`. */
  conflicts?: string[]
}

/** A command as data. `--help` and the CLI reference are both made from it. */
export interface CommandSpec {
  /** The name, after its parent's if it has one: `task add`. */
  name: string
  alias?: string
  args?: string
  summary: string
  options?: OptionSpec[]
  example: string
  /** Unless this is false, the usual `--json` is added to the options. */
  json?: false
  /** Absent for a parent of other commands. */
  load?: () => Promise<{ run: Handler }>
}

export const bodyFileOption: OptionSpec = {
  flags: '--body-file <file>',
  description: 'take the text from a file, or from stdin with -',
}
