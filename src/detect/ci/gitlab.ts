import { Data } from '../files/data.ts'
import type { Folder } from '../files/folder.ts'
import { type CiStep, holdsOnlyFor, isReleaseName, variantsOf } from './step.ts'

type Definitions = Map<string, { file: string; data: Data }>

const VARIABLE = /\$\{?(\w+)\}?/g
const OTHER_PIPELINE = /\$CI_COMMIT_TAG(?! *== *null)|== *["'](schedule|web|trigger|api)["']/
/** GitLab's own limit on nested `extends` and `!reference`. It also ends a cycle. */
const MAX_DEPTH = 11

export function gitlabSteps(top: Folder): CiStep[] {
  const definitions: Definitions = new Map(
    filesOf(top).flatMap((file) =>
      top.read(file, 'yaml').entries.map(([name, data]) => [name, { file, data }] as const),
    ),
  )
  return [...definitions].flatMap(([name, { file, data }]) => {
    const setting = (key: string): Data => inherited(definitions, data, key, 0) ?? new Data()
    if (name.startsWith('.') || isReleaseName(name) || !checksChanges(setting)) return []
    const script = ['before_script', 'script'].flatMap((key) => linesOf(definitions, setting(key), 0)).join('\n')
    const valuesOf = (variable: string): string[] =>
      [
        setting('parallel').all('matrix', variable),
        setting('variables').all(variable),
        definitions.get('variables')?.data.all(variable) ?? [],
      ]
        .map((values) => values.flatMap(({ texts }) => texts))
        .find((values) => values.length > 0) ?? []
    return variantsOf(script, VARIABLE, valuesOf).map((variant) => ({ file, name, script: variant, directory: '.' }))
  })
}

/** The main file, after the local files that it includes. */
function filesOf(top: Folder): string[] {
  const files = new Set(['.gitlab-ci.yml'])
  for (const file of files) {
    for (const include of top.read(file, 'yaml').all('include')) {
      const path = (include.text || include.get('local').text).replace(/^\//, '')
      if (top.files.includes(path)) files.add(path)
    }
  }
  return [...files].reverse()
}

function inherited(definitions: Definitions, job: Data, key: string, depth: number): Data | undefined {
  if (job.get(key).exists) return job.get(key)
  const parents = depth < MAX_DEPTH ? job.get('extends').texts : []
  return parents
    .flatMap((name) => definitions.get(name) ?? [])
    .map(({ data }) => inherited(definitions, data, key, depth + 1))
    .findLast(Boolean)
}

/** Anchors nest lists in a script. `!reference [.job, script]` is parsed as a plain list of those names. */
function linesOf(definitions: Definitions, script: Data, depth: number): string[] {
  if (script.text) return [script.text]
  if (depth >= MAX_DEPTH) return []
  const [name = '', ...path] = script.texts
  const referenced = path.length > 0 ? definitions.get(name)?.data.get(...path) : undefined
  return (referenced?.exists ? [referenced] : script.items).flatMap((item) => linesOf(definitions, item, depth + 1))
}

function checksChanges(setting: (key: string) => Data): boolean {
  const canFailPipeline = (get: (key: string) => Data): boolean =>
    !/^(manual|never|on_failure)$/.test(get('when').text) && get('allow_failure').text !== 'true'
  const isForChanges = (rule: Data): boolean =>
    canFailPipeline((key) => rule.get(key)) && !holdsOnlyFor(rule.get('if').text, OTHER_PIPELINE)
  const rules = setting('rules').items
  const only = [...setting('only').texts, ...setting('only').get('refs').texts]
  return (
    canFailPipeline(setting) &&
    !setting('environment').exists &&
    !setting('release').exists &&
    !isReleaseName(setting('stage').text) &&
    (only.length === 0 || only.some((ref) => !/^(tags|schedules|web|triggers|api)$/.test(ref))) &&
    (rules.length === 0 || rules.some(isForChanges))
  )
}
