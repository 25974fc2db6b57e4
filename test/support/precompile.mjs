// node precompile.mjs DIST. Gives an installed package a cache of V8's bytecode, as NODE_COMPILE_CACHE does from Node 22
// on. The tests start its programs thousands of times, and a quarter of that time went into compiling them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import Module from 'node:module'
import { basename, join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'

const dist = process.argv[2]

/**
 * V8 checks only the length of the source, so a copy of the package that a test has edited must not use the cache.
 * These programs end before the optimising compiler has paid for itself. It is on only while a file loads, because V8
 * rejects a cache that was made with other flags.
 */
const LOADER = `const Module = require('node:module')
const { setFlagsFromString } = require('node:v8')
const compile = Module.prototype._compile
let depth = 0
Module.prototype._compile = function (source, filename) {
  if (require('node:path').dirname(filename) !== ${JSON.stringify(dist)}) return compile.call(this, source, filename)
  const cachedData = require('node:fs').readFileSync(filename + '.cache')
  if (!depth++) setFlagsFromString('--turbofan')
  try {
    const script = new (require('node:vm').Script)(Module.wrap(source), { filename, cachedData })
    return script.runInThisContext()(this.exports, Module.createRequire(filename), this, filename, __dirname)
  } finally {
    if (!--depth) setFlagsFromString('--no-turbofan')
  }
}
`
writeFileSync(join(dist, 'precompiled.cjs'), LOADER)

for (const entry of readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.entry.ts'))) {
  const name = basename(entry, '.entry.ts')
  const file = join(dist, `${name}.js`)
  const [, shebang = '', source] = /^(#![^\n]*\n)?(.*)/s.exec(readFileSync(file, 'utf8'))
  writeFileSync(join(dist, `${name}.main.js`), source)
  writeFileSync(file, `${shebang}require('./precompiled.cjs')\nmodule.exports = require('./${name}.main.js')\n`)
}

for (const name of readdirSync(dist).filter((name) => name.endsWith('.js'))) {
  const filename = join(dist, name)
  // Otherwise V8 compiles a function only at its first call. The cache records the flags, so they are reset first.
  setFlagsFromString('--no-lazy')
  const script = new Script(Module.wrap(readFileSync(filename, 'utf8').replace(/^#!.*/, '')), { filename })
  setFlagsFromString('--lazy')
  writeFileSync(`${filename}.cache`, script.createCachedData())
}
