// Detection shared by Maven and Gradle projects.
import type { Folder } from '../files/folder.ts'
import { portSetting } from '../ports/text.ts'
import { defaultPort, type Found } from '../stack.ts'

export const JVM_LANGUAGES = ['Java', 'Kotlin', 'Scala', 'Groovy']

type WebFramework = (typeof WEB_FRAMEWORKS)[number]

/** `plugin` matches the id of the framework's build plugin. */
export const WEB_FRAMEWORKS = [
  {
    name: 'Spring Boot',
    plugin: /spring-boot-maven-plugin|spring(framework)?[.-]?boot/i,
    portKey: 'server.port',
    mavenGoal: 'spring-boot:run',
    gradleTask: 'bootRun',
  },
  {
    name: 'Quarkus',
    plugin: /quarkus/,
    portKey: 'quarkus.http.port',
    mavenGoal: 'quarkus:dev',
    gradleTask: 'quarkusDev',
  },
  {
    name: 'Micronaut',
    plugin: /micronaut(-maven-plugin|\.application)/,
    portKey: 'micronaut.server.port',
    mavenGoal: 'mn:run',
    gradleTask: 'run',
  },
  { name: 'Ktor', plugin: /\bktor\b/, portKey: 'ktor.deployment.port', mavenGoal: 'exec:java', gradleTask: 'run' },
]

/** The nearest wrapper script, since a build of several modules keeps one at its root. */
export function wrapper(folder: Folder, script: string): string | undefined {
  const owner = [folder, ...folder.parents].find((candidate) => candidate.has(script))
  return owner && `${folder.pathTo(owner)}/${script}`
}

/** A file in any test source set, such as `src/test` or `src/commonTest`. */
export function jvmTest(folder: Folder): string | undefined {
  return folder.find(/(^|\/)src\/(test|\w+Test)\/.*\.(java|kt|scala|groovy)$/)
}

/** The active profile's port, else the base config's. */
export function jvmPort(module: Folder, { name, portKey }: WebFramework): Found<number> {
  const profiles = setting(module, 'application', 'spring.profiles.active')?.value.replace(/^\$\{\w+:(.*)\}$/, '$1')
  const bases = [
    ...(profiles?.split(',').reverse() ?? []).map((profile) => `application-${profile.trim()}`),
    'application',
  ]
  const found = bases.map((base) => setting(module, base, portKey)).find(Boolean)
  return (found && portSetting(module, found.file, found.value)) ?? defaultPort(name, 8080)
}

function setting(module: Folder, base: string, key: string): { file: string; value: string } | undefined {
  const files = ['config/', ''].flatMap((folder) =>
    ['properties', 'yml', 'yaml'].map((ending) => `src/main/resources/${folder}${base}.${ending}`),
  )
  return files.map((file) => ({ file, value: valueIn(module, file, key) })).find(({ value }) => value)
}

function valueIn(module: Folder, file: string, key: string): string {
  if (file.endsWith('.properties')) {
    const pairs = module
      .text(file)
      .split('\n')
      .map((line) => /^\s*([^\s=:]+)\s*[=:\s]\s*(.*)/.exec(line))
    return pairs.findLast((pair) => pair?.[1] === key)?.[2]?.trim() ?? ''
  }
  const config = module.read(file, 'springYaml')
  return config.get(key).text || config.get(...key.split('.')).text
}
