import { stripVTControlCharacters } from 'node:util'

/** Text from a task, an agent or a file must not drive the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '')
}

export function print(text = ''): void {
  console.log(printable(text))
}

/** Prints `data` as JSON when the user asked for that, and otherwise as `describe` puts it. */
export function show<T>(flags: { json?: boolean }, data: T, describe: (data: T) => string): void {
  if (flags.json) console.log(JSON.stringify(data, null, 2))
  else print(describe(data))
}

/** For a command whose result is a sentence. Its JSON is what the HTTP API gives for one. */
export function say(flags: { json?: boolean }, message: string): void {
  show(flags, { message }, () => message)
}

export function warn(text: string): void {
  console.error(`warning: ${text}`)
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY)
}
