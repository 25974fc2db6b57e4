import type { Readable } from 'node:stream'

/** Calls `onLine` for each line. Not readline, which also breaks at the separators that JSON text may hold. */
export function eachLine(input: Readable, onLine: (line: string) => void): Promise<void> {
  let partial = ''
  input.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop() ?? ''
    for (const line of lines) onLine(line)
  })
  return new Promise((resolve) => {
    input.once('close', () => {
      if (partial) onLine(partial)
      resolve()
    })
  })
}
