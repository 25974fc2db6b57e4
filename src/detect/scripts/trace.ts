import type { Folder } from '../files/folder.ts'
import { packageScriptCalls } from './package-scripts.ts'
import { type Call, callsIn } from './shell.ts'

export interface Script {
  body: string
  /** Scripts of the same file that run before it. */
  needs?: string[]
}

/** The named scripts of one file: a package.json, a Makefile and so on. */
export interface Scripts {
  folder: Folder
  file: string
  byName: Map<string, Script>
  /** What a user types in front of a script's name. */
  runner: string
}

/** Limits, because scripts may call each other recursively or fan out over a huge workspace. */
export const MAX_STEPS = 5000
export const MAX_DEPTH = 12

/** Returns the programs that a script eventually starts, following its calls to other scripts. */
export function traceScript({ folder, byName, runner }: Scripts, name: string): Call[] {
  const seen = new Set<string>()
  let steps = 0
  const ofScript = (script: string): Call[] => {
    const { body = '', needs = [] } = (!seen.has(script) && byName.get(script)) || {}
    seen.add(script)
    return [...needs.flatMap(ofScript), ...callsIn(folder, body).flatMap((call) => follow(call, 0))]
  }
  const follow = (call: Call, depth: number): Call[] => {
    if (++steps > MAX_STEPS || depth > MAX_DEPTH) return [call]
    const inner = packageScriptCalls(call)
    if (inner) return inner.flatMap((next) => follow({ ...next, env: { ...call.env, ...next.env } }, depth + 1))
    const isOwn = call.folder === folder && runner.split(' ').some((word) => word === call.program)
    const sibling = isOwn && call.args.find((arg) => byName.has(arg) && !seen.has(arg))
    return sibling ? ofScript(sibling) : [call]
  }
  return ofScript(name)
}
