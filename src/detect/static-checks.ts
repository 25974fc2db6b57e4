// Chooses `typecheck` and `format_check`. They are chosen last, to omit tools that the other commands already run.
import { isWithin } from '../engine/state/paths.ts'
import { type CiCheck, ciChecks } from './checks/ci-calls.ts'
import { configuredTools } from './checks/configured.ts'
import { directCommand } from './checks/direct.ts'
import { expandScript } from './checks/expand.ts'
import { isCheckScript, type StaticJob, scriptsNamedFor } from './checks/from-scripts.ts'
import { rewrites, runsTool, toolOf, tsconfigOf } from './checks/tools.ts'
import { inSequence } from './combine.ts'
import type { Folder } from './files/folder.ts'
import type { Project } from './projects.ts'
import { neverEnds } from './scripts/behaviour.ts'
import { type Call, lineOf } from './scripts/shell.ts'
import type { Command, Commands } from './stack.ts'

/** Stable rustfmt ignores these options, and then rejects files that nightly has formatted. */
const NIGHTLY_RUSTFMT =
  /^(unstable_features|imports_\w+|group_imports|wrap_comments|format_\w+|\w+_threshold|brace_style|ignore)\b/m

export function withStaticChecks(projects: [Project, ...Project[]], commands: Commands): Commands {
  const root = projects[0].folder
  const inCi = ciChecks(root)
  const running = [commands.lint, commands.build, commands.test].flatMap((command) =>
    expandScript(root, command?.value ?? ''),
  )
  const choose = (job: StaticJob): Command | undefined =>
    inSequence(
      projects.flatMap((project) => {
        const command = chooseIn(project, job, inCi, running)
        if (command) running.push(...expandScript(project.folder, command.value))
        return command ? { ...command, project } : []
      }),
    )
  return { ...commands, typecheck: choose('typecheck'), format_check: choose('format_check') }
}

function chooseIn({ folder, stacks }: Project, job: StaticJob, inCi: CiCheck[], running: Call[]): Command | undefined {
  const scripts = scriptsNamedFor(folder, stacks[0], job)
  const fitting = scripts.filter((script) => isCheckScript(script, job))
  const isNew = ({ calls }: { calls: Call[] }): boolean => {
    const checks = calls.filter((call) => toolOf(call)?.job === job)
    if (checks.length > 0) return checks.some((call) => !running.some((other) => isCoveredBy(call, other, true)))
    return calls.some((call) => !running.some((other) => lineOf(other) === lineOf(call)))
  }
  if (fitting.length > 0) return fitting.find(isNew)

  const configured = configuredTools(folder).filter(({ value }) => !isLeftOutOfCi(folder, value, inCi))
  // A script that only rewrites files does not show that they are kept formatted. It can narrow a configured tool.
  const isEvidence = (call: Call): boolean =>
    !rewrites(call) || configured.some(({ value }) => value.startsWith(`${toolOf(call)?.name} `))
  const ofCi = inCi.map(({ call, step }) => ({ call, evidence: step.file }))
  // Sources in order of priority. Only the first that names a tool is used, even if its call turns out unusable.
  const named = [
    ...ofCi.filter(({ call }) => !call.isStandIn),
    ...scripts.flatMap(({ calls, evidence }) => calls.filter(isEvidence).map((call) => ({ call, evidence }))),
    // Spotless and `dotnet format` are a stack's `lint`, unless a recipe took its place.
    ...[...configured, ...stacks.flatMap(({ commands }) => commands.lint ?? [])].flatMap(({ value, evidence }) =>
      expandScript(folder, value).map((call) => ({ call, evidence })),
    ),
    // A hook or an action checks types in an environment of its own.
    ...ofCi.filter(({ call }) => call.isStandIn && job === 'format_check'),
  ].filter(({ call }) => call.folder === folder && toolOf(call)?.job === job)
  const [first] = named
  if (!first) return undefined
  const values = named
    .filter(({ call, evidence }) => evidence === first.evidence && isRunnable(call))
    .filter(({ call }, index, all) => all.findIndex((other) => toolOf(other.call) === toolOf(call)) === index)
    .filter(({ call }) => !running.some((other) => isCoveredBy(call, other, false)))
    .map(({ call }) => directCommand(call).value)
  return values.length > 0 ? { value: values.join(' && '), evidence: first.evidence } : undefined
}

/** Python projects often keep a type checker's config although the code fails it. CI that only lints is a sign of that. */
function isLeftOutOfCi(folder: Folder, command: string, inCi: CiCheck[]): boolean {
  const jobs = inCi.map(({ tool }) => tool.job)
  const mayRunUnseen =
    folder.first('tox.ini', 'tox.toml', 'noxfile.py') || folder.read('pyproject.toml', 'toml').get('tool', 'tox').exists
  return /^(mypy|pyright)/.test(command) && jobs.includes('lint') && !jobs.includes('typecheck') && !mayRunUnseen
}

/** Whether `other` does the work of `call`. With `byTsconfig`, two compiler calls must also use the same tsconfig. */
function isCoveredBy(call: Call, other: Call, byTsconfig: boolean): boolean {
  const tool = toolOf(call)
  if (!tool || !runsTool(other, tool)) return false
  if (byTsconfig && tool.name.endsWith('tsc')) return tsconfigOf(call) === tsconfigOf(other)
  const [one, two] = [call.folder, other.folder]
  return one.isRoot || two.isRoot || isWithin(one.path, two.path) || isWithin(two.path, one.path)
}

/** Whether the call works outside its script, with only what the project's set-up installs. */
function isRunnable(call: Call): boolean {
  const { folder, args, env } = call
  const line = lineOf(call)
  if (neverEnds(call) || /[$`{]\W|\$|\+nightly/.test([line, ...Object.values(env)].join(' '))) return false
  if (
    line.startsWith('cargo') &&
    ['rustfmt.toml', '.rustfmt.toml'].some((file) => NIGHTLY_RUSTFMT.test(folder.text(file)))
  )
    return false
  // `go fmt` skips these folders, and gofmt does not.
  if (line.startsWith('go fmt') && (folder.has('vendor') || folder.find(/(^|\/)testdata\/.*\.go$/))) return false
  // Without paths, these read standard input.
  if (/^(gofmt|prettier|black|isort)$/.test(call.program) && args.every((arg) => arg.startsWith('-'))) return false
  // Without `noEmit`, the compiler writes files, so the call is a build.
  if (
    /^(vue-)?tsc$/.test(call.program) &&
    !args.includes('--noEmit') &&
    folder.read('tsconfig.json', 'jsonc').get('compilerOptions', 'noEmit').text !== 'true'
  )
    return false
  return directCommand(call).isInstalled
}
