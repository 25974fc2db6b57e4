import { packagePath } from '../../package.ts'
import { readText } from '../../system/text.ts'

/** The roles' prompts speak of Claude Code's permissions and tools. */
export function promptFor(prompt: string): string {
  return `${prompt}\n${readText(packagePath('templates', 'runtime', 'codex.md'))}`
}
