// Starts programs from idle shells. A fork of Node costs nearly as much as a git command, and a test runs hundreds.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { quote } from 'shlex'
import { TEMPORARY } from '../temporary.ts'

const idle = []

/** It ends with the test's process, and takes its folder with it. */
function startShell() {
  const folder = mkdtempSync(join(TEMPORARY, 'shell-'))
  const { stdin, stdout } = spawn('/bin/sh', { env: {}, stdio: ['pipe', 'pipe', 'ignore'] })
  stdin.write(`trap ${quote(`/bin/rm -rf ${quote(folder)}`)} EXIT\n`)
  return { stdin, stdout, files: ['in', 'out', 'err'].map((name) => join(folder, name)) }
}

/** Git itself exits with 128 and 129. */
const signalOf = (code) =>
  code > 129 ? Object.keys(constants.signals).find((name) => constants.signals[name] === code - 128) : undefined

/** Gives what `execFile` gives to its callback. It has no time limit. */
export async function runInShell(program, args, { cwd, env, encoding }, input) {
  if (!existsSync(cwd)) return [Object.assign(new Error(`spawn ${program} ENOENT`), { code: 'ENOENT' }), '', '']
  const shell = idle.pop() ?? startShell()
  const [stdin, stdout, stderr] = shell.files.map(quote)
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quote(value)}`,
  )
  const command = [...variables, ...[program, ...args].map(quote)].join(' ')
  writeFileSync(shell.files[0], input)
  shell.stdin.write(`{ cd ${quote(cwd)} && ${command}; } <${stdin} >${stdout} 2>${stderr}; echo $?\n`)
  const code = Number(String(await once(shell.stdout, 'data')))
  const printed = shell.files.slice(1).map((file) => readFileSync(file, encoding))
  idle.push(shell)
  return [code ? Object.assign(new Error(`${program} failed`), { code, signal: signalOf(code) }) : null, ...printed]
}
