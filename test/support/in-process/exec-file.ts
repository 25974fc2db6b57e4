// A fork copies the page tables of the test's large process, which took a third of the time of these tests.
import { type ChildProcess, fork } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { runInShell } from './shells.ts'

const callbacks = new Map()
let launcher: ChildProcess | undefined
let lastId = 0

function startLauncher() {
  const file = fileURLToPath(new URL('launcher.mjs', import.meta.url))
  return fork(file, { env: {}, execArgv: [], serialization: 'advanced' }).on(
    'message',
    ({ id, failure, stdout, stderr }) => {
      const callback = callbacks.get(id)
      callbacks.delete(id)
      callback(failure && Object.assign(new Error(failure.message), failure), stdout, stderr)
    },
  )
}

/** `execFile` with a callback, by way of a shell or another small process. The program starts when its input ends. */
export function execFileElsewhere(program, args, options, callback) {
  const stdin = {
    on: () => stdin,
    end(text = '', encoding = 'utf8') {
      const input = Buffer.from(text, encoding)
      if (['git', 'find'].includes(program) && options.encoding && !options.timeout)
        return void runInShell(program, args, options, input).then((result) => callback(...result))
      launcher ??= startLauncher()
      callbacks.set(++lastId, callback)
      launcher.send({ id: lastId, program, args, options, input })
    },
  }
  return { stdin }
}
