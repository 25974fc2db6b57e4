// The known development servers: where each listens, and how it is given another port.

import type { Folder } from '../files/folder.ts'
import { type Call, lineOf } from '../scripts/shell.ts'
import type { Found } from '../stack.ts'
import { portInJsConfig } from './js-config.ts'
import { portInSettings } from './settings.ts'
import { portInEnv, portInSource, portMatching, portSetting } from './text.ts'

export interface PortOption {
  /** The options that set the port. The first is used when one has to be added. */
  flags?: string[]
  /** The prefix before the port, if the option takes an address. */
  address?: string
  /** The word after which the port is a positional argument. */
  after?: string
  variable?: string
  /** The options must follow `--`, because they are for the program that this tool builds and starts. */
  needsDashes?: boolean
}

interface Server {
  /** Matches the start of its command line. */
  line: RegExp
  /** Its default. */
  port?: number
  /** Returns the port from the server's config, or `null` if one is set but cannot be determined. */
  configured?: (folder: Folder) => Found<number> | null | undefined
  option?: PortOption
}

const LONG = { flags: ['--port'] }
const BOTH = { flags: ['--port', '-p'] }

const inConfig = (base: string, section: string) => (folder: Folder) => portInJsConfig(folder, base, section)
const inVite = inConfig('vite.config', 'server')
const inWebpack = inConfig('webpack.config', 'devServer')
const inFlask = (folder: Folder) => portInEnv(folder, 'FLASK_RUN_PORT')

function inAngular(folder: Folder): Found<number> | undefined {
  const [project] = folder.read('angular.json', 'jsonc').get('projects').entries
  const port = ['architect', 'targets'].map((key) => project?.[1].get(key, 'serve', 'options', 'port').text)
  return portSetting(folder, 'angular.json', port.find(Boolean))
}

function inNest(folder: Folder): Found<number> | undefined {
  return portInSource(folder, 'src/main.ts') ?? portInSettings(folder)
}

export function portInPumaConfig(folder: Folder): Found<number> | undefined {
  return portMatching(folder, 'config/puma.rb', /^\s*(?:port|bind)\b.*?\b(\d{4,5})\b/m)
}

const SERVERS: Server[] = [
  { line: /^vite( dev| serve| -|$)|^(remix vite:dev|react-router dev)/, port: 5173, configured: inVite, option: LONG },
  { line: /^vite preview/, port: 4173, configured: inConfig('vite.config', 'preview'), option: LONG },
  { line: /^vitepress dev/, port: 5173, option: LONG },
  { line: /^next( dev| start| -|$)|^docusaurus start/, port: 3000, option: BOTH },
  { line: /^(remix|vinxi|nitro(pack)?) dev|^serve( |$)/, port: 3000 },
  { line: /^nux[ti]( dev| -|$)/, port: 3000, configured: inConfig('nuxt.config', 'devServer'), option: BOTH },
  { line: /^astro dev/, port: 4321, configured: inConfig('astro.config', 'server'), option: LONG },
  { line: /^rsbuild( dev| -|$)/, port: 3000, configured: inConfig('rsbuild.config', 'server'), option: LONG },
  { line: /^(react-scripts|react-app-rewired|craco) start/, port: 3000, configured: portInEnv },
  { line: /^ng (serve|s)\b/, port: 4200, configured: inAngular, option: BOTH },
  { line: /^ember (serve|server|s)\b/, port: 4200, option: BOTH },
  { line: /^gatsby develop/, port: 8000, option: BOTH },
  { line: /^vue-cli-service serve/, port: 8080, configured: inConfig('vue.config', 'devServer'), option: LONG },
  { line: /^webpack( serve|-dev-server)/, port: 8080, configured: inWebpack, option: LONG },
  { line: /^parcel(?! build| watch)/, port: 1234, option: BOTH },
  { line: /^eleventy .*--serve/, port: 8080, option: LONG },
  { line: /^(http|live)-server/, port: 8080 },
  { line: /^wrangler dev/, port: 8787, option: LONG },
  { line: /^strapi develop/, port: 1337, configured: portInEnv },
  { line: /^nest start/, port: 3000, configured: inNest },
  { line: /^uvicorn/, port: 8000, option: { ...LONG, variable: 'UVICORN_PORT' } },
  { line: /^gunicorn/, port: 8000, option: { flags: ['--bind', '-b'], address: '127.0.0.1:' } },
  { line: /^fastapi (dev|run)|^symfony (serve|server:start)/, port: 8000, option: LONG },
  { line: /^mkdocs serve/, port: 8000, option: { flags: ['--dev-addr', '-a'], address: '127.0.0.1:' } },
  { line: /^http\.server/, port: 8000, option: { after: 'http.server' } },
  { line: /\bmanage\.py runserver/, port: 8000 },
  { line: /^(\S*\/)?(manage\.py|django(-admin)?) runserver/, option: { after: 'runserver' } },
  { line: /^flask .*\brun\b/, port: 5000, configured: inFlask, option: { ...BOTH, variable: 'FLASK_RUN_PORT' } },
  { line: /^streamlit run/, port: 8501, option: { flags: ['--server.port'] } },
  { line: /^php artisan serve/, port: 8000, option: { ...LONG, variable: 'SERVER_PORT' } },
  { line: /^php (.* )?-S /, option: { flags: ['-S'], address: 'localhost:' } },
  { line: /^rails (server|s)\b/, port: 3000, configured: portInPumaConfig, option: BOTH },
  { line: /^(rackup|ng server)\b/, option: BOTH },
  { line: /^jekyll serve/, port: 4000, option: { flags: ['--port', '-P'] } },
  { line: /^hugo serve/, port: 1313, option: BOTH },
  { line: /^(mvnw?|gradlew?) .*\b(spring-boot:run|bootRun)\b/, option: { variable: 'SERVER_PORT' } },
  { line: /^(mvnw?|gradlew?) .*\bquarkus(:dev|Dev)\b/, option: { variable: 'QUARKUS_HTTP_PORT' } },
  { line: /^mvnw? .*\bmn:run\b/, option: { variable: 'MICRONAUT_SERVER_PORT' } },
  // A launch profile overrides ASPNETCORE_URLS, but not the option.
  { line: /^dotnet (watch )?run\b/, option: { flags: ['--urls'], address: 'http://localhost:', needsDashes: true } },
]

/** The server that `call` starts, if its default port is known. */
export function serverOf(call: Call): Server | undefined {
  return SERVERS.find(({ line, port }) => port && line.test(lineOf(call)))
}

export function portOptionOf(call: Call): PortOption | undefined {
  const command = lineOf(call).replace(/^python[\d.]* (-\w+ )*/, '')
  return SERVERS.find(({ line, option }) => option && line.test(command))?.option
}
