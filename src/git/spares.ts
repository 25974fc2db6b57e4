// Shells that wait to become git. To start a process stalls Node for about as long as a quick git command runs, so a
// role's MCP server does it while the model thinks, and not while a report waits.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import type { Socket } from 'node:net'

/** What a builder's report takes. */
const ENOUGH = 4

const spares = new Set<ChildProcessWithoutNullStreams>()

/** Each ends by itself when this process does, and does not keep it from ending. */
export function startSpares(env: NodeJS.ProcessEnv): void {
  for (let count = spares.size; count < ENOUGH; count++) {
    const shell = spawn('/bin/sh', [], { cwd: '/', env })
    for (const end of ['error', 'exit']) shell.on(end, () => spares.delete(shell))
    if (!shell.pid) return
    for (const handle of handlesOf(shell)) handle.unref()
    spares.add(shell)
  }
}

/** A shell that runs the script which it is given as its input. */
export function takeSpare(): ChildProcessWithoutNullStreams | undefined {
  const [shell] = spares
  if (!shell) return undefined
  spares.delete(shell)
  for (const handle of handlesOf(shell)) handle.ref()
  return shell
}

function handlesOf(shell: ChildProcessWithoutNullStreams): Pick<Socket | typeof shell, 'ref' | 'unref'>[] {
  return [shell, ...([shell.stdin, shell.stdout, shell.stderr] as Socket[])]
}

/** It is one group, so that a shell which gets only a part of it runs nothing. */
export function scriptFor(cwd: string, args: string[], index?: string): string {
  const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`
  const exported = index ? `export GIT_INDEX_FILE=${quote(index)}; ` : ''
  return `{ cd -P ${quote(cwd)} || exit 1; ${exported}exec git ${args.map(quote).join(' ')} </dev/null; }\n`
}
