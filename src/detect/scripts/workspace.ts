import { posix } from 'node:path'
import picomatch from 'picomatch'
import type { Folder } from '../files/folder.ts'

const known = new WeakMap<Folder, Folder[]>()

/** The packages of the npm, Yarn, Bun, pnpm or Lerna workspace whose root is `folder`. */
export function workspaceMembers(folder: Folder): Folder[] {
  const members = known.get(folder) ?? findMembers(folder)
  known.set(folder, members)
  return members
}

function findMembers(folder: Folder): Folder[] {
  const workspaces = folder.read('package.json', 'json').get('workspaces')
  const globs = [
    workspaces,
    workspaces.get('packages'),
    folder.read('pnpm-workspace.yaml', 'yaml').get('packages'),
    folder.read('lerna.json', 'jsonc').get('packages'),
  ].flatMap((list) => list.texts)
  if (globs.length === 0) return []
  const manifests = (list: string[]): string[] => list.map((glob) => posix.join(glob.replace(/^!/, ''), 'package.json'))
  const isMember = picomatch(manifests(globs.filter((glob) => !glob.startsWith('!'))), {
    ignore: manifests(globs.filter((glob) => glob.startsWith('!'))),
  })
  return folder.files
    .filter((file) => file.endsWith('/package.json') && isMember(file))
    .map((file) => folder.around(file))
}

export function packageName(folder: Folder): string {
  return folder.read('package.json', 'json').get('name').text
}

export function packageScript(folder: Folder, name: string): string {
  return folder.read('package.json', 'json').get('scripts', name).text
}
