import { posix } from 'node:path'
import type { Folder } from '../files/folder.ts'
import type { Found } from '../stack.ts'
import { portInSettings } from './settings.ts'
import { portInSource } from './text.ts'

const WEB_FRAMEWORKS = ['express', 'fastify', 'koa', 'hono', 'elysia', '@hapi/hapi']
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']*)["']/g

/** The port of the JavaScript or TypeScript program that starts at one of `entries`. */
export function portOfProgram(folder: Folder, entries: string[]): Found<number> | undefined {
  const files = entries.flatMap((entry) => resolve(folder, entry))
  const inFiles = (list: string[]): Found<number> | undefined =>
    list.map((file) => portInSource(folder, file)).find(Boolean)
  const dependencies = folder.read('package.json', 'json').get('dependencies')
  if (files.length === 0 || !WEB_FRAMEWORKS.some((name) => dependencies.get(name).exists)) return inFiles(files)
  // Other modules have ports too, such as a database's.
  const serving = files
    .flatMap((file) => importsOf(folder, file))
    .filter((file) => /\.listen\(|\bPORT\b/.test(folder.code(file)))
  return inFiles([...files, ...serving]) ?? portInSettings(folder)
}

function importsOf(folder: Folder, file: string): string[] {
  const paths = [...folder.code(file).matchAll(RELATIVE_IMPORT)].map(([, path = '']) => path)
  return paths.flatMap((path) => resolve(folder, posix.join(posix.dirname(file), path)))
}

/** TypeScript's imports name the `.js` file that a `.ts` file compiles to. */
function resolve(folder: Folder, path: string): string[] {
  const base = path.replace(/\.js$/, '')
  const file = folder.first(...['.js', '.ts', '/index.js', '/index.ts'].map((ending) => base + ending), path)
  return file ? [file] : []
}
