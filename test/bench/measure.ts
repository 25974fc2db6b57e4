// Timing against a floor. The two take turns, so that whatever else the machine does falls on both alike.
import { spawnSync } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { expect, inject } from 'vitest'

export const SAMPLES = Number(process.env.BENCH_SAMPLES ?? 30)

function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]
}

/** Each of `takes` gives one time in ms. The first round only warms up. */
export async function interleave(takes, samples = SAMPLES) {
  const times = Object.fromEntries(Object.keys(takes).map((name) => [name, []]))
  for (let round = 0; round <= samples; round++) {
    for (const [name, take] of Object.entries(takes)) {
      const ms = await take(round)
      if (round) times[name].push(ms)
    }
  }
  return times
}

export async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

/** From a program's start to its exit. */
export function runTime({ dir, env }, [program, ...args], options = {}) {
  const began = performance.now()
  const { status, stderr } = spawnSync(program, args, { cwd: dir, env, encoding: 'utf8', ...options })
  const ms = performance.now() - began
  expect(status, stderr).toBe(0)
  return ms
}

/** Adds a row to the table that is printed at the end. */
export function record(what, measured, floor, result, target, isMet) {
  const verdict = target && (isMet ? 'yes' : 'no')
  appendFileSync(inject('table'), `| ${[what, measured, floor, result, target, verdict].join(' | ')} |\n`)
}

export function recordRatio(what, times, floor, target) {
  const ms = (value) => value.toFixed(value < 10 ? 1 : 0)
  const spread = (values) => `${ms(quantile(values, 0.5))} ms (${ms(quantile(values, 0.95))})`
  const [median, p95] = [0.5, 0.95].map((share) => quantile(times, share) / quantile(floor, share))
  record(
    what,
    spread(times),
    spread(floor),
    `${median.toFixed(2)}× (${p95.toFixed(2)})`,
    target && `≤ ${target}×`,
    median <= target,
  )
}
