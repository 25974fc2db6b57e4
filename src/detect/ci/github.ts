import { posix } from 'node:path'
import type { Data } from '../files/data.ts'
import type { Folder } from '../files/folder.ts'
import { type CiStep, holdsOnlyFor, isReleaseName, variantsOf } from './step.ts'

/** Actions that are checks themselves, each with its equivalent command. */
const ACTIONS: Record<string, (input: (name: string) => string) => string> = {
  'golangci/golangci-lint-action': () => 'golangci-lint run',
  'dominikh/staticcheck-action': () => 'staticcheck ./...',
  'astral-sh/ruff-action': (input) => `ruff ${input('args') || 'check'} ${input('src')}`,
  'chartboost/ruff-action': (input) => `ruff ${input('args') || 'check'} ${input('src')}`,
  'psf/black': (input) => `black ${input('options') || '--check'} ${input('src') || '.'}`,
  'jakebailey/pyright-action': () => 'pyright',
  'pre-commit/action': (input) => `pre-commit run ${input('extra_args')}`,
  'actions-rs/cargo': (input) => `cargo ${input('command')} ${input('args')}`,
  'actions-rs/clippy-check': (input) => `cargo clippy ${input('args')}`,
  'actions-rust-lang/rustfmt': () => 'cargo fmt --all --check',
}
const VARIABLE = /\$\{\{\s*((?:matrix|env)\.[\w.-]+)\s*\}\}/g
const OTHER_EVENT =
  /^(\$\{\{)?\s*false\b|(?<!!\s?)startsWith\(github\.ref, 'refs\/tags|== '(schedule|release|workflow_dispatch|tag)'|failure\(\)/

export function githubSteps(top: Folder): CiStep[] {
  return top
    .filter(/^\.github\/workflows\/[^/]+\.ya?ml$/)
    .filter((file) => runsOnChanges(top.read(file, 'yaml').get('on')) && !isReleaseName(posix.basename(file)))
    .flatMap((file) => stepsOfWorkflow(top, file, [file]))
}

function runsOnChanges(on: Data): boolean {
  const push = on.get('push').keys
  const isForTags = push.includes('tags') && !push.some((key) => key.startsWith('branches'))
  const isForClosing = on.get('pull_request', 'types').texts.join() === 'closed'
  return [...on.texts, ...on.keys].some(
    (event) =>
      (event === 'push' && !isForTags) || (event === 'pull_request' && !isForClosing) || event === 'merge_group',
  )
}

function canFailTheRun(jobOrStep: Data): boolean {
  const isSkipped = holdsOnlyFor(jobOrStep.get('if').text, OTHER_EVENT)
  return !isSkipped && jobOrStep.get('continue-on-error').text !== 'true'
}

function stepsOfWorkflow(top: Folder, file: string, seen: string[]): CiStep[] {
  const workflow = top.read(file, 'yaml')
  return workflow.get('jobs').entries.flatMap(([id, job]) => {
    const steps = job.all('steps')
    const testsOtherRepository = steps.some(
      (step) => /^[\w-]+\//.test(step.get('with', 'repository').text) && !step.get('with', 'path').exists,
    )
    if (!canFailTheRun(job) || isReleaseName(id) || testsOtherRepository) return []
    const called = /^\.\/(.+)/.exec(job.get('uses').text)?.[1]
    if (called) return seen.includes(called) ? [] : stepsOfWorkflow(top, called, [...seen, called])
    return steps.filter(canFailTheRun).flatMap((step, index) => {
      const name = `${id}: ${step.get('name').text || step.get('uses').text.split('@')[0] || step.get('run').text.split('\n')[0] || index + 1}`
      return [step, ...stepsOfLocalAction(top, step)]
        .flatMap((one) => commandsOf(one, job, workflow))
        .map((command) => ({ file, name, ...command }))
    })
  })
}

function stepsOfLocalAction(top: Folder, step: Data): Data[] {
  const path = step.get('uses').text
  const file = path.startsWith('./') && top.first(`${path}/action.yml`, `${path}/action.yaml`)
  return file ? top.read(posix.normalize(file), 'yaml').all('runs', 'steps').filter(canFailTheRun) : []
}

function commandsOf(step: Data, job: Data, workflow: Data): Omit<CiStep, 'file' | 'name'>[] {
  const input = (name: string): string => step.get('with', name).text
  const action = new Map(Object.entries(ACTIONS)).get(step.get('uses').text.replace(/@.*/, ''))
  const setting = (key: string): string =>
    [step, job.get('defaults', 'run'), workflow.get('defaults', 'run')]
      .map((scope) => scope.get(key).text)
      .find(Boolean) ?? ''
  const script = action ? action(input) : step.get('run').text
  if (!script || /^(python|node)/.test(setting('shell'))) return []
  const matrix = job.get('strategy', 'matrix')
  const valuesOf = (variable: string): string[] => {
    const [context, ...path] = variable.split('.')
    if (context === 'env') return [step, job, workflow].flatMap((scope) => scope.get('env', ...path).texts).slice(0, 1)
    return [...matrix.all(...path), ...matrix.all('include', ...path)].flatMap(({ texts }) => texts)
  }
  // The directory and the script are expanded together, since both may use one variable.
  const both = `${(action ? input('working-directory') : setting('working-directory')).trim()}\n${script}`
  return variantsOf(both, VARIABLE, valuesOf).map((variant) => {
    const [directory, ...lines] = variant.replace(/\$\{\{.*?\}\}/g, '$UNKNOWN').split('\n')
    return { directory: directory || '.', script: lines.join('\n'), isAction: Boolean(action) }
  })
}
