// What a crew costs that has done a task, and has nothing more to do.
import { readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { liveCrew, ourText } from '../support/live.ts'
import { record } from './measure.ts'

const MINUTES = Number(process.env.BENCH_IDLE_MINUTES ?? 10)
const ROLES = ['teamlead', 'dev', 'qa']

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8')
const sum = (values) => values.reduce((total, value) => total + value, 0)
/** In hundredths of a second, with the children that have ended. */
const cpuOf = ({ pid }) => sum(proc(pid, 'stat').split(') ')[1].split(' ').slice(11, 15).map(Number))
const megabytes =
  (field) =>
  ({ pid }) =>
    Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(proc(pid, 'smaps_rollup'))[1]) / 1024

test('ten idle minutes', async () => {
  const crew = await liveCrew()
  await crew.add()
  await crew.ended()
  await crew.hears('teamlead', 'is done')
  await crew.until('the timer to leave', () => crew.processes().every(({ role }) => role !== 'crew'))
  const ours = crew.processes().filter(({ pid }) => ROLES.every((role) => crew.pid(role) !== pid))
  const [calls, cpu] = [crew.requests.length, sum(ours.map(cpuOf))]
  await delay(MINUTES * 60_000)
  expect(crew.processes().map(({ pid }) => pid)).toEqual(expect.arrayContaining(ours.map(({ pid }) => pid)))

  const share = (sum(ours.map(cpuOf)) - cpu) / (MINUTES * 60)
  const made = crew.requests.length - calls
  record(
    `${MINUTES} idle minutes, of three roles`,
    `${made} model calls, ${share.toFixed(2)}% of a core`,
    '',
    '',
    '0, < 1%',
    !made && share < 1,
  )
  const most = (field) =>
    Math.max(...ROLES.map((name) => sum(ours.filter(({ role }) => role === name).map(megabytes(field)))))
  const memory = `${most('Rss').toFixed(0)} MB (${most('Pss').toFixed(0)} with shared pages counted once)`
  record('Our resident memory for an idle role', memory, '', '', '≤ 100 MB', most('Rss') <= 100)

  const texts = ROLES.map((name) => crew.requests.filter(({ role }) => role === name).map(ourText))
  const bytes = Math.max(...texts.map(([first]) => Buffer.byteLength(first)))
  const isStable = texts.every((all) => new Set(all).size === 1)
  const size = `${bytes} bytes at most, and ${isStable ? 'the same' : 'not the same'} in later ones`
  record("Our text in a role's first request", size, '', '', '≤ 8 KB', bytes <= 8000 && isStable)
})
