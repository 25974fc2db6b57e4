// Makes the user's existing downloads usable from the crew's caches, without making them writable.
import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { tryOr } from '../../system/errors.ts'
import { listFolder } from '../../system/files.ts'
import { ECOSYSTEMS, type Ecosystem, isUsed, userFilesOf } from './ecosystems.ts'
import { type Env, toolFoldersOf } from './folders.ts'
import { readSettings } from './formats.ts'

/** Patterns match paths relative to `from`. Parent folders are created, not linked, so tools can add to them. */
interface Downloads {
  from: string
  to: string
  /** Entries to symlink: those that the tool never changes, or replaces by renaming. */
  link: RegExp
  /** Files to copy: those that the tool changes in place. */
  copy?: RegExp
  /** The folders to descend into. By default, all. */
  enter?: Pick<RegExp, 'test'>
  /** Restricts a large tree, which is slow to link, to projects that use this ecosystem. */
  only?: Ecosystem
}

const MAX_COPY_BYTES = 10_000_000
const NONE = /^$/
const EACH_ENTRY = /^[^.][^/]*$/
/** Matches releases only, because `mvn install` overwrites a snapshot in place. */
const MAVEN_DOWNLOAD = /^(?!.*-SNAPSHOT\/).*\/(?!maven-metadata)[^/]*\.(jar|pom|war|aar|zip|gz|exe|so|module|xml)$/
const PYTHON_BUILD_TOOL =
  /^(hatch\w+|setuptools\w*|wheel|(flit|poetry)_core|pdm_backend|uv_build|editables|packaging|pathspec|pluggy|tomli|trove_classifiers)-.*\.dist-info$/

function downloadsOf(env: Env): Downloads[] {
  const { home, data, cache, nativeCache, cargo, gradle } = toolFoldersOf(env)
  const settingOf = (ecosystem: Ecosystem, key: string): string | undefined =>
    userFilesOf(ecosystem, env)
      .flatMap(readSettings)
      .find(([name]) => name === key)?.[1]
  const goSetting = (key: string): string | undefined => env[key] || settingOf(ECOSYSTEMS.go, key)
  const goPath = goSetting('GOPATH')?.split(':')[0] || `${home}/go`
  const pnpmHome = env.PNPM_HOME || (process.platform === 'darwin' ? `${home}/Library/pnpm` : `${data}/pnpm`)
  const maven = settingOf(ECOSYSTEMS.maven, 'settings.localRepository')?.replace(/\$\{(user\.home|env\.HOME)\}/, home)
  const uv = env.UV_CACHE_DIR || `${cache}/uv`
  const isBuildTool = (archive: string): boolean => listFolder(archive).some((name) => PYTHON_BUILD_TOOL.test(name))
  const version = /(^|\/)\d+\.\d+[^/]*$/
  return [
    { from: env.COREPACK_HOME || `${cache}/node/corepack`, to: 'corepack', link: version, copy: /^lastKnownGood/ },
    { from: pnpmHome, to: 'pnpm', link: version, enter: /^(\.tools|nodejs)/ },
    {
      from: env.YARN_GLOBAL_FOLDER || (env.XDG_DATA_HOME ? `${data}/yarn/berry` : `${home}/.yarn/berry`),
      to: 'yarn',
      link: /\.zip$/,
      enter: /^cache$/,
      only: ECOSYSTEMS.yarn,
    },
    {
      from: env.DENO_DIR || `${nativeCache}/deno`,
      to: 'deno',
      link: /^npm\/.*\/(\d+\.\d+[^/]*|registry\.json)$|^(remote|deps)\/.*\/[\da-f]{64}[^/]*$/,
      enter: /^(npm|remote|deps)\b/,
      only: ECOSYSTEMS.deno,
    },
    { from: `${nativeCache}/node-gyp`, to: 'xdg/node-gyp', link: EACH_ENTRY },
    { from: `${nativeCache}/ms-playwright`, to: 'xdg/ms-playwright', link: /^\w+-\d+$/, enter: NONE },
    // Other tools' downloads, which they would no longer find once XDG_CACHE_HOME has moved.
    {
      from: cache,
      to: 'xdg',
      link: /^(Cypress|prisma|huggingface\/hub|torch\/hub)\/[^./]/,
      enter: /^(Cypress|prisma|(huggingface|torch)(\/hub)?)$/,
    },
    // pre-commit's database holds the absolute paths of the user's clones, so copying it is enough.
    { from: env.PRE_COMMIT_HOME || `${cache}/pre-commit`, to: 'pre-commit', link: NONE, copy: /^db\.db$/, enter: NONE },
    // uv rebuilds an editable project in each lane, which needs the build back end.
    {
      from: uv,
      to: 'uv',
      link: /\.(rkyv|http|msgpack|rev)$/,
      enter: /^(wheels|simple)-v/,
      only: ECOSYSTEMS.python,
    },
    {
      from: uv,
      to: 'uv',
      // uv cannot install from a link to a folder, so these few are copied.
      link: NONE,
      copy: /^archive-v/,
      enter: {
        test: (path) => /^archive-v/.test(path) && (path.split('/').length !== 2 || isBuildTool(join(uv, path))),
      },
      only: ECOSYSTEMS.python,
    },
    { from: `${goPath}/bin`, to: 'go/bin', link: EACH_ENTRY },
    // A file:// proxy would not serve GOPRIVATE's modules, and would hide newer versions.
    {
      from: `${goSetting('GOMODCACHE') || `${goPath}/pkg/mod`}/cache/download`,
      to: 'go/pkg/mod/cache/download',
      link: /\/@v\/.*\.(zip|ziphash|mod|info)$/,
      copy: /^sumdb\//,
      only: ECOSYSTEMS.go,
    },
    { from: cargo, to: 'cargo', link: /^(config|credentials)(\.toml)?$|^bin\//, enter: /^bin$/ },
    {
      from: cargo,
      to: 'cargo',
      link: /\.crate$|\/objects\/(pack|\w\w)\//,
      copy: /^(registry\/index|git\/db)\//,
      enter: /^(registry|git)$|^(registry\/(index|cache)|git\/db)\b/,
      only: ECOSYSTEMS.cargo,
    },
    // Maven reads through to a second repository only from 3.9 on.
    {
      from: maven ?? `${home}/.m2/repository`,
      to: 'maven/repository',
      link: MAVEN_DOWNLOAD,
      copy: /(?<!\.(lastUpdated|sha1|md5))$/,
      only: ECOSYSTEMS.maven,
    },
    { from: `${env.MAVEN_USER_HOME || `${home}/.m2`}/wrapper/dists`, to: 'maven/wrapper/dists', link: /\// },
    {
      from: gradle,
      to: 'gradle',
      link: /^(gradle\.properties|init\.(d|gradle(\.kts)?))$|^(wrapper\/dists\/[^/]+\/[^/]+|jdks)\/.*(?<!\.lo?ck)$/,
      enter: /^(wrapper|jdks)\b/,
    },
    { from: home, to: 'dotnet', link: /^\.nuget\/(NuGet|plugins)$/, enter: /^\.nuget$/ },
    {
      from: env.HEX_HOME || `${home}/.hex`,
      to: 'hex',
      link: /^hex\.config$|\.tar$/,
      copy: /^cache\.ets$/,
      only: ECOSYSTEMS.hex,
    },
    {
      from: env.PUB_CACHE || `${home}/.pub-cache`,
      to: 'pub',
      link: /^hosted\/[^/]+\/[^.]|^git\/(?!cache)/,
      copy: /^hosted-hashes\//,
      enter: /^hosted|^git$/,
      only: ECOSYSTEMS.pub,
    },
  ]
}

/** Fills `folder`, which no sandboxed command has seen yet. `files` are the project's. */
export async function linkDownloads(folder: string, files: string[], env: Env): Promise<void> {
  for (const downloads of downloadsOf(env)) {
    if (!downloads.only || isUsed(downloads.only, files)) await linkFolder(downloads, join(folder, downloads.to), '')
  }
}

async function linkFolder(downloads: Downloads, target: string, folder: string): Promise<void> {
  // Yield to timers and signals, because a large repository takes seconds.
  await setImmediate()
  const { from, link, copy, enter } = downloads
  const orSkip = <T>(attempt: () => T): T | undefined =>
    tryOr(['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'], undefined, attempt)
  // Locally installed artifacts are not linked, because `mvn install` rewrites them in place.
  const isInstalled =
    downloads.only === ECOSYSTEMS.maven && existsSync(join(from, dirname(folder), 'maven-metadata-local.xml'))
  const entries = orSkip(() => readdirSync(join(from, folder), { withFileTypes: true })) ?? []
  if (entries.length) mkdirSync(join(target, folder), { recursive: true })
  for (const entry of entries) {
    const path = join(folder, entry.name)
    const source = join(from, path)
    if (link.test(path) && !isInstalled) symlinkSync(source, join(target, path))
    else if (entry.isDirectory() && (enter?.test(path) ?? true)) await linkFolder(downloads, target, path)
    else if (entry.isFile() && copy?.test(path)) {
      orSkip(
        () =>
          statSync(source).size <= MAX_COPY_BYTES &&
          copyFileSync(source, join(target, path), constants.COPYFILE_FICLONE),
      )
    }
  }
}
