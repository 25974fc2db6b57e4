// PreToolUse: before a role's call can overwrite them, notes which files somebody else has edited since its last one.
import { realpathSync } from 'node:fs'
import { relative } from 'node:path'
import type { HookInput } from '../agents/hook-io.ts'
import { toolUseOf } from '../agents/tool-use.ts'
import { isWritingRun } from '../engine/runs.ts'
import { heldRun, requireTask } from '../engine/select.ts'
import { unless } from '../errors.ts'
import { endQuiet } from '../inbox/quiet.ts'
import { runHook } from './run-hook.ts'

async function targetsOf(input: HookInput): Promise<string[]> {
  const use = toolUseOf(input)
  if (use.kind === 'shell') return (await import('../crew/guard/shell.ts')).effectsOf(use.command, input.cwd).writes
  return use.kind === 'edit' ? use.paths : []
}

await runHook(async ({ root, state }, { role }, input) => {
  const run = heldRun(state, role)
  const task = run && requireTask(state, run.task)
  if (!task || !isWritingRun(task, run)) return
  const real = (path: string): string => unless(['ENOENT', 'ENOTDIR'], path, () => realpathSync.native(path))
  const targets = (await targetsOf(input)).map((path) => relative(root, real(path)))
  endQuiet(root, task, run, targets, input.agent_id)
})
