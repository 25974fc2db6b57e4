import { parse } from '@babel/parser'
import type { Node } from '@babel/types'
import type { Folder } from '../files/folder.ts'
import type { Found } from '../stack.ts'
import { portSetting } from './text.ts'

/**
 * `<section>.port` in a config file such as vite.config.ts, read from its syntax tree.
 * Gives `null` where the port is set but only running the file would tell to what.
 */
export function portInJsConfig(folder: Folder, base: string, section: string): Found<number> | null | undefined {
  const file = folder.first(...['ts', 'js', 'mts', 'mjs', 'cjs'].map((ending) => `${base}.${ending}`))
  const text = file ? folder.text(file) : ''
  if (!file || !/\bport\b/.test(text)) return undefined
  const tree = folder.attempt(file, () => parse(text, { sourceType: 'unambiguous', plugins: ['typescript'] }))
  if (!tree) return null
  const nodes = descendants(tree.program)
  const setting = nodes
    .flatMap((node) => property(node, section) ?? [])
    .flatMap((value) => (value.type === 'ObjectExpression' ? value.properties : []))
    .map((node) => property(node, 'port'))
    .find(Boolean)
  return setting && (portSetting(folder, file, literal(setting, nodes)) ?? null)
}

function property(node: Node, name: string): Node | undefined {
  if (node.type !== 'ObjectProperty') return undefined
  const key = node.key.type === 'Identifier' ? node.key.name : node.key.type === 'StringLiteral' && node.key.value
  return key === name ? node.value : undefined
}

/** What an expression comes to when no environment variable is set. */
function literal(node: Node | null | undefined, scope: Node[]): string | undefined {
  switch (node?.type) {
    case 'NumericLiteral':
    case 'StringLiteral':
      return String(node.value)
    case 'LogicalExpression':
      return literal(node.right, scope)
    case 'ConditionalExpression':
      return literal(node.alternate, scope)
    case 'CallExpression':
      return literal(node.arguments[0], scope)
    case 'Identifier': {
      const declaration = scope
        .filter((other) => other.type === 'VariableDeclarator')
        .find(({ id }) => id.type === 'Identifier' && id.name === node.name)
      const rest = scope.filter((other) => other !== declaration)
      return literal(declaration?.init, rest)
    }
    default:
      return undefined
  }
}

function descendants(node: Node): Node[] {
  const children = Object.values(node)
    .flat()
    .filter((child): child is Node => typeof child?.type === 'string')
  return [node, ...children.flatMap(descendants)]
}
