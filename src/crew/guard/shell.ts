// What a shell command plainly does. It catches mistakes, not disguises: the audit of the real diff is the gate.
import { statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { parse } from 'shell-quote'
import { unless } from '../../errors.ts'
import { gitChange } from './git-commands.ts'

export interface Effects {
  /** Absolute paths that it writes or removes. */
  writes: string[]
  /** The git commands in it that change the repository. */
  git: string[]
}

const HERE_DOCUMENT = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n[\s\S]*?^\s*\2$/gm
const SIMPLE_COMMAND = /(?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|\\[\s\S]|>[&|]|&>|(?<!\S)#.*|[^;&|\n()`])+/g
const LEAD_IN =
  /^(\w+=.*|-.*|\d+[smh]?|env|command|exec|sudo|time|timeout|nohup|nice|xargs|if|then|else|do|while|[!{])$/s

export function effectsOf(script: string, cwd: string): Effects {
  const effects: Effects = { writes: [], git: [] }
  let folder: string | undefined = cwd
  for (const command of script.replace(HERE_DOCUMENT, '$3').replaceAll('\\\n', '').match(SIMPLE_COMMAND) ?? []) {
    const { words, redirects } = wordsOf(command)
    const start = words.findIndex((word) => !LEAD_IN.test(word))
    const [program = '', ...args] = start < 0 ? [] : words.slice(start)
    const name = basename(program)
    // Only the shell knows where a variable or ~ leads.
    const locate = (path: string): string | undefined =>
      /\$|^~/.test(path) || (!folder && !path.startsWith('/')) ? undefined : resolve(folder ?? '/', path)
    effects.writes.push(...[...redirects, ...targetsOf(name, args, locate)].flatMap((path) => locate(path) ?? []))
    if (name === 'git') effects.git.push(...gitChange(args))
    if (name === 'cd') folder = locate(args[0] ?? '~')
    if (/^(ba|z|da)?sh$/.test(name) && /^-\w*c$/.test(args[0] ?? '')) {
      const inner = effectsOf(args[1] ?? '', folder ?? cwd)
      effects.writes.push(...inner.writes)
      effects.git.push(...inner.git)
    }
  }
  return effects
}

function wordsOf(command: string): { words: string[]; redirects: string[] } {
  const words: string[] = []
  const redirects: string[] = []
  let operator = ''
  // The parser throws on a substitution that it does not know, and takes a descriptor's number for a word.
  const plain = command.replace(/\$\{/g, '$_{').replace(/(?<=^|\s)\d(?=[<>])|&(?=>)|(?<=>)\|/g, '')
  for (const token of parse(plain, (name) => `$${name}`)) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined
    if (word !== undefined && /^>>?$/.test(operator)) redirects.push(word)
    else if (word !== undefined && !operator) words.push(word)
    operator = word === undefined && typeof token === 'object' && 'op' in token ? token.op : ''
  }
  return { words, redirects }
}

/** Claude Code lets these run with no dialog when edits are accepted. */
function targetsOf(program: string, args: string[], locate: (path: string) => string | undefined): string[] {
  const operands = args.filter((arg) => arg && !arg.startsWith('-'))
  if (['rm', 'rmdir', 'touch', 'tee'].includes(program)) return operands
  if (program === 'sed') {
    const inPlace = args.some((arg) => /^(-[a-zA-Z]*i|--in-place)/.test(arg))
    const scripts = args.filter((_, index) => /^(-e|-f|--expression)$/.test(args[index - 1] ?? ''))
    return inPlace ? (scripts.length ? operands.filter((arg) => !scripts.includes(arg)) : operands.slice(1)) : []
  }
  if (!['mv', 'cp', 'ln'].includes(program) || operands.length < 2) return []
  const [sources, target] = [operands.slice(0, -1), operands.at(-1) ?? '']
  const isFolder = unless(['ENOENT', 'ENOTDIR'], false, () => statSync(locate(target) ?? '').isDirectory())
  const made = isFolder ? sources.map((source) => join(target, basename(source))) : [target]
  return program === 'mv' ? [...sources, ...made] : made
}
