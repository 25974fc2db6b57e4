import { stripVTControlCharacters } from 'node:util'

/** Prints text that may come from a task, an agent or a file, without letting it drive the terminal. */
export function print(text = ''): void {
  console.log(stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, ''))
}

/** Prints `data` as JSON when the user asked for that, and otherwise as `describe` puts it. */
export function show<T>(flags: { json?: boolean }, data: T, describe: (data: T) => string): void {
  if (flags.json) console.log(JSON.stringify(data, null, 2))
  else print(describe(data))
}

export function warn(text: string): void {
  console.error(`warning: ${text}`)
}

/** Lines up the cells of `rows` in columns. */
export function table(rows: string[][], indent = ''): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? []
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return rows.map((row) => indent + line(row).trimEnd()).join('\n')
}

export function hasTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY)
}
