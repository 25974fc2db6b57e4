import type { Folder } from '../files/folder.ts'
import type { Script, Scripts } from '../scripts/trace.ts'

const RECIPE = /^@?([A-Za-z][\w-]*)((?:[^:'"]|'[^']*'|"[^"]*")*):(?!=)([^#]*)/

export function justRecipes(folder: Folder): Scripts | undefined {
  const file = folder.find(/^\.?justfile$/i)
  if (!file) return undefined
  const byName = new Map<string, Script>()
  let open: Script | undefined
  for (const line of folder.text(file).split('\n')) {
    if (/^(\s|$)/.test(line)) {
      if (open) open.body += `${line.replace(/^[\s@-]+/, '')}\n`
      continue
    }
    const [, name, parameters = '', needs = ''] = RECIPE.exec(line) ?? []
    open = { body: '', needs: needs.match(/[\w-]+/g) ?? [] }
    if (name && !needsArguments(parameters)) byName.set(name, open)
  }
  return { folder, file, byName, runner: 'just' }
}

/** A parameter is optional if it has a default or starts with `*`, and required ones come first. */
function needsArguments(parameters: string): boolean {
  return /^\s+[+$]*[\w-]+(?![\w-]|\s*=)/.test(parameters)
}
