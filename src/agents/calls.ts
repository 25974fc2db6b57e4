// The tool calls of a run, as the agent's own program has recorded them.

export interface Call {
  id: string
  /** Claude Code's name for the tool, whichever agent called it: `Bash`, `Agent` or `mcp__server__tool`. */
  tool: string
  input: Record<string, unknown>
  /** Absent while the call has not returned. */
  result?: { output: string; failed: boolean }
}

/** The first lines of an assignment, as they appear inside a JSON string. */
const ASSIGNMENT = /\[mail \d+ from crew\]\\nRun: ([^\s\\]+)\\n/g

/**
 * Returns the lines of a conversation from each assignment of `run` up to the next assignment of another run.
 * `isPrompt` tells a prompt from a line that only quotes one, such as a command's output.
 */
export function linesOfRun(lines: string[], run: string, isPrompt: (line: string) => boolean): string[] {
  let current: string | undefined
  return lines.filter((line) => {
    const assigned = [...line.matchAll(ASSIGNMENT)].at(-1)?.[1]
    if (assigned && isPrompt(line)) current = assigned
    return current === run
  })
}

export type Content = string | { text?: string }[]

/** The text of a tool's result, without its images. */
export function textOf(content: Content = []): string {
  return typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? []).join('\n')
}
