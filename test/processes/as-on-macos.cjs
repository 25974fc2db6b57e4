// Preloaded into each program of the crew: it takes the machine for a Mac, and fails if it reads /proc all the same.
const fs = require('node:fs')

Object.defineProperty(process, 'platform', { value: 'darwin' })
for (const name of ['readFileSync', 'readdirSync', 'readlinkSync']) {
  const real = fs[name]
  fs[name] = (path, ...rest) => {
    if (/^\/proc(\/|$)/.test(path)) throw new Error(`macOS has no ${path}`)
    return real(path, ...rest)
  }
}
