// Preloaded into the product's processes. It lists their effects, and kills a process just before the one that the
// file `plan` in $CRASH_FOLDER names.
import childProcess from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const folder = process.env.CRASH_FOLDER
const program = process.argv.find((word) => word === 'report' || word === 'work')
const { linkSync, renameSync } = fs
const { spawn } = childProcess
const counts = new Map()

function reach(what) {
  counts.set(what, (counts.get(what) ?? 0) + 1)
  const effect = `${program}: ${what} (${counts.get(what)})`
  fs.appendFileSync(`${folder}/effects`, `${effect}\n`)
  if (fs.readFileSync(`${folder}/plan`, 'utf8') !== effect) return
  fs.writeFileSync(`${folder}/plan`, '')
  process.kill(process.pid, 'SIGKILL')
}

if (program) {
  fs.linkSync = (from, to) => {
    reach(`journal ${JSON.parse(fs.readFileSync(from, 'utf8')).events[0].type}`)
    linkSync(from, to)
  }
  fs.renameSync = (from, to) => {
    reach(`write ${to.split('.inbox/')[1].replace(/\d+/g, 'N')}`)
    renameSync(from, to)
  }
  childProcess.spawn = (command, args, options) => {
    const what = /commit-tree|update-ref|update-index|errand\.js \w+/.exec([command, ...args].join(' '))?.[0]
    // What git does to a private index is no effect.
    if (what && !options.env?.GIT_INDEX_FILE) reach(`run ${what}`)
    return spawn(command, args, options)
  }
  syncBuiltinESMExports()
}
