// The protocol's stream over an agent's stdin and stdout.
import type { Readable, Writable } from 'node:stream'
import { stripVTControlCharacters } from 'node:util'
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk/unstable'
import { parseJson } from '../../system/files.ts'
import { eachLine } from '../../system/lines.ts'

/** The SDK's own stream would answer a line that is no message with an error, and tell nobody what it was. */
export function streamOf(stdin: Writable, stdout: Readable, onGarbage: (line: string) => void): Stream {
  // The agent may exit at any time.
  stdin.on('error', () => {})
  let isOpen = true
  return {
    writable: new WritableStream({ write: (message) => void stdin.write(`${JSON.stringify(message)}\n`) }),
    readable: new ReadableStream({
      start(controller) {
        eachLine(stdout, (line) => {
          if (!isOpen) return
          const message = parseJson<AnyMessage | null>(line)
          if (message?.jsonrpc === '2.0') return controller.enqueue(message)
          const text = stripVTControlCharacters(line).trim()
          if (text) onGarbage(text)
        }).then(() => isOpen && controller.close())
      },
      cancel() {
        isOpen = false
      },
    }),
  }
}
