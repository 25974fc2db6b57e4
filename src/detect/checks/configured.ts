// The type checkers and formatters that a folder has a config for. Whether they are installed is judged later.
import { quote } from 'shlex'
import type { Folder } from '../files/folder.ts'
import { hasNodeDependency, workspaceMembers } from '../scripts/workspace.ts'
import { type Found, withEvidence } from '../stack.ts'

export function configuredTools(folder: Folder): Found<string>[] {
  const pyproject = folder.read('pyproject.toml', 'toml').get('tool')
  const table = (...path: string[]): string | false => pyproject.get(...path).exists && 'pyproject.toml'
  const ruffFormat = ['ruff.toml', '.ruff.toml'].find((file) => folder.read(file, 'toml').get('format').exists)
  const mypyFile = ['mypy.ini', '.mypy.ini', 'setup.cfg'].find((file) => /^\[mypy\]/m.test(folder.text(file)))
  const mypyHasFiles = mypyFile
    ? /^(files|packages|modules) *=/m.test(folder.text(mypyFile))
    : ['files', 'packages', 'modules'].some((key) => table('mypy', key))
  const biome = folder.first('biome.json', 'biome.jsonc')
  const biomeFormats = biome && folder.read(biome, 'jsonc').get('formatter', 'enabled').text !== 'false'
  return [
    typescript(folder),
    withEvidence(folder, mypyFile ?? table('mypy'), mypyHasFiles ? 'mypy' : `mypy ${quote(pythonSource(folder))}`),
    withEvidence(folder, folder.first('pyrightconfig.json') ?? table('pyright'), 'pyright'),
    withEvidence(folder, prettierConfig(folder), 'prettier --check .'),
    withEvidence(folder, biomeFormats && biome, 'biome format .'),
    withEvidence(folder, ruffFormat ?? table('ruff', 'format'), 'ruff format --check .'),
    withEvidence(folder, table('black'), 'black --check .'),
    withEvidence(
      folder,
      folder.has('Cargo.toml') && folder.first('rustfmt.toml', '.rustfmt.toml'),
      'cargo fmt --all --check',
    ),
    withEvidence(folder, folder.has('mix.exs') && folder.first('.formatter.exs'), 'mix format --check-formatted'),
  ].filter((found) => found !== undefined)
}

function typescript(folder: Folder): Found<string> | undefined {
  // A workspace's tsconfig is often only a base for its members. One with references checks nothing by itself.
  if (!folder.has('tsconfig.json') || workspaceMembers(folder).length > 0 || folder.has('nx.json')) return undefined
  const config = folder.read('tsconfig.json', 'jsonc')
  // A base config in a generated folder, such as .svelte-kit/ or .nuxt/, is missing in a fresh checkout.
  const extendsGenerated = config.get('extends').texts.some((path) => /^(\.\/)?\.\w/.test(path))
  if (config.get('references').exists || extendsGenerated) return undefined
  if (folder.find(/\.svelte$/)) return withEvidence(folder, 'tsconfig.json', 'svelte-check')
  if (folder.find(/\.vue$/)) return withEvidence(folder, 'tsconfig.json', 'vue-tsc --noEmit')
  const isPlain = !hasNodeDependency(folder, 'astro') && folder.find(/(?<!\.d)\.[cm]?tsx?$/)
  return withEvidence(folder, isPlain && 'tsconfig.json', 'tsc --noEmit')
}

function prettierConfig(folder: Folder): string | false | undefined {
  // These tools run Prettier on only some files, so the others may never have been formatted.
  if (['lint-staged', 'pretty-quick', 'eslint-plugin-prettier'].some((name) => hasNodeDependency(folder, name)))
    return false
  const isInManifest = folder.read('package.json', 'json').get('prettier').exists
  return folder.find(/^(\.prettierrc|prettier\.config\.)/) ?? (isInManifest && 'package.json')
}

/** Tests and scripts beside the package are often untyped. */
function pythonSource(folder: Folder): string {
  const packages = folder.filter(/^(?!tests?\/|docs\/|examples\/)\w+\/__init__\.py$/)
  if (folder.find(/^src\/.*\.py$/)) return 'src'
  return (packages.length === 1 && packages[0]?.split('/')[0]) || '.'
}
