// Runs a program that may hang, such as one that waits for a server.
import { type ExecFileException, execFile } from 'node:child_process'

interface Bounds {
  seconds: number
  cwd?: string
  env?: NodeJS.ProcessEnv
  input?: string
  /** What ends it when its time is up. Without it, SIGKILL. */
  killSignal?: NodeJS.Signals
}

interface Outcome {
  /** It has `killed` if the time was up, and otherwise the exit code or the system's error as its `code`. */
  error: ExecFileException | null
  stdout: string
  stderr: string
}

/** It never throws, since what a program has printed before it failed may be the answer. */
export function runBounded(program: string, args: string[], bounds: Bounds): Promise<Outcome> {
  const { seconds, cwd, env, input, killSignal = 'SIGKILL' } = bounds
  const options = { cwd, env, killSignal, timeout: seconds * 1000, maxBuffer: 2 ** 28 }
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr }))
    child.stdin?.on('error', () => {}).end(input)
  })
}
