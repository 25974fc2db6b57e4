// npm runs this before it packs, and in its temporary clone when it installs from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join, sep } from 'node:path'
import { needDependencies, root } from './prerequisites.mjs'

needDependencies()
await import('./build.mjs')
detachGlobalFolder()

/**
 * With `--global` and a git URL, npm makes the global folder a link to its temporary clone, unpacks the package
 * through that link and then deletes the clone. An empty folder in the link's place receives the package and stays.
 */
function detachGlobalFolder() {
  const { npm_config_global_prefix: prefix, npm_config_cache: cache } = process.env
  if (!prefix || !cache || !existsSync(cache)) return
  const clone = realpathSync(root)
  // `npm link` and `npm install -g .` make the same link to a real checkout, and that one must stay.
  if (!clone.startsWith(realpathSync(cache) + sep)) return
  const folder = join(prefix, 'lib', 'node_modules', 'agentcrew')
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== clone) return
  unlinkSync(folder)
  mkdirSync(folder)
}
