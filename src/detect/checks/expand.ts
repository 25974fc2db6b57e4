// Expands a command through package scripts, task runners, shell scripts and pre-commit hooks into program calls.

import { declaredScripts } from '../ecosystems/python.ts'
import { PythonProject } from '../ecosystems/python-project.ts'
import type { Folder } from '../files/folder.ts'
import { runnerScripts } from '../runners/index.ts'
import { packageScriptCalls, scriptRunOf } from '../scripts/package-scripts.ts'
import { type Call, callsIn, lineOf, optionValues, toCall } from '../scripts/shell.ts'
import { MAX_DEPTH, MAX_STEPS, type Scripts } from '../scripts/trace.ts'
import { packageScript } from '../scripts/workspace.ts'

export interface ExpandedCall extends Call {
  /** Set if the call approximates a pre-commit hook or a CI action, which brings its own tool and arguments. */
  isStandIn?: boolean
}

const HOOKS = new Map([
  ['ruff', 'ruff check .'],
  ['ruff-check', 'ruff check .'],
  ['ruff-format', 'ruff format --check .'],
  ['black', 'black --check .'],
  ['isort', 'isort --check .'],
  ['flake8', 'flake8'],
  ['mypy', 'mypy .'],
  ['pyright', 'pyright'],
  ['prettier', 'prettier --check .'],
  ['eslint', 'eslint .'],
  ['golangci-lint', 'golangci-lint run'],
])
/** Keywords and wrappers that just run the command after them. */
const WRAPPER = /^(if|then|else|do|!|\{|time|xvfb-run|uvx|(pipx|hatch|coverage) run|nyc|c8)(?= )/
const UV_OPTION = /(\buv(?: run|x)(?: --[\w=-]+)*?) (?:--(?:(?:only-|no-)?group|extra|with|python|package|from)|-p) \S+/

/** Parses a script, without the commands whose failure it ignores. */
function parseScript(folder: Folder, script: string): Call[] {
  let text = withConstants(script)
    .replaceAll('\\\n', ' ')
    .replace(/<<-?\s*['"]?(\w+)['"]?[\s\S]*?\n\s*\1\b/g, '')
    .replace(/^\s*#.*|^.*\|\| *(true|:|exit 0) *$/gm, '')
    .replace(/ \d?>>?&? ?[^\s;)]+/g, '')
    .replace(/^(.*?)(?:[$<]\((?:shell )?|`)(gofmt [^()`]*)[)`]/gm, '$2\n$1$$FILES')
  while (UV_OPTION.test(text)) text = text.replace(UV_OPTION, '$1')
  return callsIn(folder, text).flatMap(unwrap)
}

/** Substitutes the variables that the script assigns exactly once, to a literal value. */
function withConstants(script: string): string {
  return script.replace(/\$\{(\w+)\}|\$(\w+)/g, (use, braced?: string, bare?: string) => {
    const settings = [...script.matchAll(new RegExp(`^\\s*(?:export )?${braced ?? bare}=(.*)`, 'gm'))]
    const [, , value] = /^(["']?)([\w ./-]+)\1$/.exec(settings[0]?.[1] ?? '') ?? []
    return settings.length === 1 && value ? value : use
  })
}

function unwrap(call: Call): Call[] {
  const wrapper = WRAPPER.exec(lineOf(call))?.[0]
  const inner = wrapper && toCall(call.folder, call.args.slice(wrapper.split(' ').length - 1), call.env)
  return inner ? unwrap(inner) : [{ ...call, program: call.program.replace(/(?<=.)@.*/, '') }]
}

/** Returns the program calls that `script` makes, directly or through other scripts. */
export function expandScript(folder: Folder, script: string): ExpandedCall[] {
  let steps = 0
  const visit = (calls: ExpandedCall[], depth: number): ExpandedCall[] =>
    calls.flatMap((call) => {
      const inner = ++steps < MAX_STEPS && depth < MAX_DEPTH ? innerCallsOf(call) : undefined
      if (!inner) return [call]
      const ends = visit(inner.flatMap(unwrap), depth + 1)
      return call.isStandIn ? ends.map((end) => ({ ...end, isStandIn: true })) : ends
    })
  return visit(parseScript(folder, script), 0)
}

function innerCallsOf(call: Call): ExpandedCall[] | undefined {
  if (/^(pre-commit|prek)$/.test(call.program) && call.args[0] === 'run') return hookCalls(call)
  // This installs, even where a script is named `ci`.
  if (/^(npm|bun) ci( |$)/.test(lineOf(call))) return undefined
  const inner = packageScriptCalls(call)
  if (!inner) return recipeCalls(call) ?? shellFileCalls(call)
  const { name, targets = [] } = scriptRunOf(call) ?? {}
  if (targets.some((target) => /\|\| *(true|exit 0)$/.test(packageScript(target, name ?? '')))) return []
  const hook = (prefix: string): Call[] =>
    targets.flatMap((target) => parseScript(target, packageScript(target, prefix + name)))
  return [...hook('pre'), ...inner, ...hook('post')]
}

const scriptsCache = new WeakMap<Folder, Scripts[]>()

/** The scripts of a folder's task runners, Python's included. */
export function recipesOf(folder: Folder): Scripts[] {
  const all = scriptsCache.get(folder) ?? [
    ...runnerScripts(folder),
    ...[declaredScripts(new PythonProject(folder, 'pyproject.toml')) ?? []].flat(),
  ]
  scriptsCache.set(folder, all)
  return all
}

function recipeCalls({ program, args, folder: here }: Call): Call[] | undefined {
  const [directory = '.'] = program === 'make' ? optionValues(args, '-C', '--directory') : []
  const folder = here.at(directory)
  for (const { runner, byName } of recipesOf(folder)) {
    // Parsing has dropped a launcher such as `pdm run`, which leaves the script's name as the program.
    const isLaunched = runner.endsWith(' run')
    if (!isLaunched && !runner.split(' ').includes(program)) continue
    const names = (isLaunched ? [program] : args).filter((name) => byName.has(name))
    const isDefault = !isLaunched && args.every((arg) => arg === directory || /^-|=/.test(arg))
    const wanted = new Set(isDefault ? [...byName.keys()].filter((name) => !name.startsWith('.')).slice(0, 1) : names)
    for (const name of wanted) for (const need of byName.get(name)?.needs ?? []) if (byName.has(need)) wanted.add(need)
    const calls = [...wanted].flatMap((name) => parseScript(folder, byName.get(name)?.body ?? ''))
    // A script may have the name of the tool that it runs.
    if (wanted.size > 0 && !(isLaunched && calls.some((one) => one.program === program))) return calls
  }
  return undefined
}

/** A call keeps only the base name of its program, so a script is looked for in the usual folders. */
function shellFileCalls({ program, args, folder }: Call): Call[] | undefined {
  const isShell = /^(ba)?sh$/.test(program)
  if (isShell && args[0] === '-c') return parseScript(folder, args[1] ?? '')
  if (/^(gradlew|mvnw)$/.test(program) || (program === 'test' && args[0]?.startsWith('-'))) return undefined
  const paths = isShell ? args : ['.', 'scripts', 'script', 'bin', 'ci', 'tools'].map((place) => `${place}/${program}`)
  const text = paths.map((path) => folder.text(path)).find((one) => (isShell ? one : /^#!.*\b(ba)?sh\b/.test(one)))
  // Such scripts often put a variable before each tool, for an optional virtual environment.
  const calls = text ? parseScript(folder, text.replace(/^(\s*)\$\{\w+\}(?=\w)/gm, '$1')) : undefined
  return calls?.some((one) => one.program === program) ? undefined : calls
}

function hookCalls({ args, folder }: Call): ExpandedCall[] {
  const all = folder.read('.pre-commit-config.yaml', 'yaml').all('repos', 'hooks')
  const named = all.filter((hook) => args.includes(hook.get('id').text))
  return (named.length > 0 ? named : all)
    .filter((hook) => hook.get('stages').texts.join() !== 'manual')
    .flatMap((hook) => parseScript(folder, HOOKS.get(hook.get('id').text) ?? hook.get('entry').text))
    .map((call) => ({ ...call, isStandIn: true }))
}
