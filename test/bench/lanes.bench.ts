// How much faster 12 independent tickets land in four lanes than in one, with real Claude Code and a slow model.
import { cpus } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { ticketFiles } from '../lanes/crew.ts'
import { liveCrew, report } from '../support/live.ts'

const TICKETS = 12
const RUN_MS = 10_000
const TARGET = 3.3

async function* think(cue, crew) {
  await delay(RUN_MS)
  if (cue.run.step === 'build') yield* crew.edit(`src/${cue.run.task}.js`, `// ${cue.run.id}\n`)
  yield report(cue)
}

async function secondsWith(lanes) {
  const crew = await liveCrew({
    launch: false,
    config: { preset: 'three-agent' },
    files: ticketFiles(Object.fromEntries(Array.from({ length: TICKETS }, (_, n) => [`T${n + 1}`, {}]))),
    parts: { plan: think, build: think, review: think },
  })
  const began = performance.now()
  await crew.ok('start', '--autonomous', `--lanes=${lanes}`, '--wait')
  const seconds = (performance.now() - began) / 1000
  expect([crew.landed().length, crew.cues.length]).toEqual([TICKETS, 3 * TICKETS])
  console.log(`${lanes} ${lanes === 1 ? 'lane' : 'lanes'}: ${seconds.toFixed(1)} s`)
  return seconds
}

test(`four lanes are at least ${TARGET} times as fast as one`, async () => {
  const four = await secondsWith(4)
  const ratio = (await secondsWith(1)) / four
  console.log(`${ratio.toFixed(2)} times as fast, on ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`)
  expect(ratio).toBeGreaterThanOrEqual(TARGET)
})
