// The project's own scripts that check types or formatting.
import { quote } from 'shlex'
import { type Candidate, normalizeName } from '../choose-scripts.ts'
import { packageScripts } from '../ecosystems/node.ts'
import { nodeManager } from '../ecosystems/node-manager.ts'
import { runInAllMembers } from '../ecosystems/node-workspace.ts'
import type { Folder } from '../files/folder.ts'
import { inEnvironment } from '../runners/index.ts'
import { lineOf } from '../scripts/shell.ts'
import { packageScript, scriptNames, workspaceMembers } from '../scripts/workspace.ts'
import type { Stack } from '../stack.ts'
import { expandScript, recipesOf } from './expand.ts'
import { hasCheckFlag, isUnfitForCheck, toolOf } from './tools.ts'

export type StaticJob = 'typecheck' | 'format_check'

const TYPECHECK = /^(type:?check(ing)?|check:?types?)$/
/** The usual names, with `:` for `-` and `_`. Each may follow `check:`, `lint:`, `test:` or `ci:`. */
const NAMES: Record<StaticJob, RegExp> = {
  typecheck:
    /^((check|lint|test|ci):)?(type:?check(ing|s)?|check:?types?|types?|typing|typescript|tsc?|mypy|pyright|svelte|check)(:(check|ci))?$/,
  format_check:
    /^((check|lint|test|ci):?)?(format(ting)?|(go)?fmt|prettier|black|style|spotless|check)(:?(check|ci|verify))?$/,
}
const SHELL_WORD = /^(echo|printf|exit|test|\[\[?|fi|set|diff|false)$/

/** The scripts with a usual name for `job`, whatever they do. */
export function scriptsNamedFor(folder: Folder, stack: Stack | undefined, job: StaticJob): Candidate[] {
  const isNamed = (name: string): boolean => NAMES[job].test(normalizeName(name))
  const manager = nodeManager(folder)
  const own = [packageScripts(folder, manager), ...recipesOf(folder)].flatMap((scripts) => {
    const runner = /^(make|just|task)$/.test(scripts.runner) ? inEnvironment(scripts, stack) : scripts.runner
    return [...scripts.byName.keys()].filter(isNamed).map((name) => {
      const value = `${runner} ${quote(name)}`
      return { name, value, evidence: `"${name}" in ${folder.label(scripts.file)}`, calls: expandScript(folder, value) }
    })
  })
  const members = workspaceMembers(folder)
  const names = new Set(members.flatMap(scriptNames))
  const ofMembers = [...names].filter(isNamed).flatMap((name) => {
    const { length } = members.filter((member) => packageScript(member, name))
    const value = runInAllMembers(folder, manager, name, length === members.length)
    const evidence = `"${name}" in ${length} of ${members.length} workspace packages`
    return value ? { name, value, evidence, calls: expandScript(folder, `npm run ${name} --workspaces`) } : []
  })
  return own.some((script) => isCheckScript(script, job)) ? own : [...own, ...ofMembers]
}

/** Whether the script does `job` and no other check, ends by itself, and fails when it should. */
export function isCheckScript({ name, calls }: Candidate, job: StaticJob): boolean {
  const jobs = calls.map((call) => toolOf(call)?.job)
  if (calls.some(isUnfitForCheck)) return false
  if (job === 'typecheck') {
    if (TYPECHECK.test(normalizeName(name))) return calls.some(({ program }) => !SHELL_WORD.test(program))
    return jobs.includes(job) && jobs.every((other) => !other || other === job)
  }
  // An unknown program might rewrite files.
  const isKnown = calls.every(
    (call, index) => (jobs[index] === job && hasCheckFlag(call)) || SHELL_WORD.test(call.program),
  )
  const failsOnOutput = calls.some((call) => /^(test -z|exit [1-9]|false|diff )/.test(lineOf(call)))
  return isKnown && jobs.includes(job) && (failsOnOutput || calls.every(({ program }) => program !== 'gofmt'))
}
