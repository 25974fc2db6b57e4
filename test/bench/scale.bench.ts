// A long past, and a long plan, against short ones.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { startChromium } from '../../scripts/chromium.mjs'
import { dashboard } from '../api/program.ts'
import { ticketCrew, ticketFiles } from '../lanes/crew.ts'
import { manualCrew } from '../support/project.ts'
import { finishTasks } from './history.ts'
import { interleave, recordRatio, runTime, SAMPLES, timed } from './measure.ts'
import { relay } from './relay.ts'

async function withPast(count) {
  const crew = await relay()
  finishTasks(crew.dir, count)
  await crew.begin()
  const follower = spawn('agentcrew', ['events', '--follow', `--since=${crew.state().seq}`], {
    cwd: crew.dir,
    env: crew.env,
  })
  onTestFinished(() => void follower.kill())
  const lines = createInterface(follower.stdout)
  return {
    status: () => runTime(crew, ['agentcrew', 'status', '--json']),
    async handOff(round) {
      const [build, review, judge] = ['build', 'review', 'test'].map((step) => `${step}.${round + 1}`)
      const { fromCall } = await crew.handOff(build, review)
      await crew.handOff(review, judge)
      await crew.handOff(judge, `build.${round + 2}`)
      return fromCall
    },
    /** From the start of a command that journals an event, to its line in a follower. */
    async delivery(round) {
      const heard = new Promise((resolve) => lines.on('line', (line) => line.includes(`"Ping ${round}"`) && resolve()))
      const sender = spawn('agentcrew', ['send', 'qa', `Ping ${round}`], { cwd: crew.dir, env: crew.env })
      const [ms] = await Promise.all([timed(() => heard), once(sender, 'close')])
      await crew.hears('qa', `Ping ${round}`)
      lines.removeAllListeners('line')
      return ms
    },
  }
}

test('after 10,000 finished tasks, against 10', async () => {
  const [few, many] = [await withPast(10), await withPast(10_000)]
  const rows = { status: '`status`', handOff: 'A hand-off', delivery: "An event's delivery" }
  for (const [name, what] of Object.entries(rows)) {
    const times = await interleave({ few: few[name], many: many[name] })
    recordRatio(`${what} after 10,000 tasks, against 10`, times.many, times.few, 1.5)
  }
})

/** Each load has a new server and a new browser context, so neither has anything cached. */
async function dashboardWithPast(browser, count) {
  const crew = await manualCrew()
  finishTasks(crew.dir, count)
  return async () => {
    const server = await dashboard(crew)
    const page = await browser.newPage()
    const ms = await timed(async () => {
      await page.goto(server.url.href, { waitUntil: 'commit' })
      const isLoaded = (title) =>
        document.querySelector('.board')?.textContent.includes(title) &&
        document.querySelector('.signals').textContent.includes('Live')
      await page.waitForFunction(isLoaded, `part ${count} of`)
    })
    await Promise.all([page.close(), server.kill()])
    return ms
  }
}

test("the dashboard's first load after 2,000 and 20,000 finished tasks, against 10", async () => {
  const { browser, close } = await startChromium()
  onTestFinished(close)
  const loads = {}
  for (const count of [10, 2000, 20_000]) loads[count] = await dashboardWithPast(browser, count)
  const times = await interleave(loads)
  for (const count of [2000, 20_000]) {
    const what = `The dashboard's first load after ${count.toLocaleString('en')} tasks, against 10`
    recordRatio(what, times[count], times[10], 1.5)
  }
})

async function planOf(count) {
  const needs = (n) => [n - 1, n - 7].filter((other) => other > 0 && other % 3).map((other) => `T${other}`)
  const tickets = Array.from({ length: count }, (_, n) => [
    `T${n + 1}`,
    { needs: needs(n + 1), scope: [`src/t${n}/**`] },
  ])
  const crew = await ticketCrew({}, { files: ticketFiles(Object.fromEntries(tickets)) })
  expect((await crew.json('start', '--dry-run')).tasks).toHaveLength(count)
  return () => runTime(crew, ['agentcrew', 'start', '--dry-run', '--json'], { maxBuffer: 2 ** 28 })
}

test('5,000 tickets are validated and scheduled, against 500', async () => {
  const times = await interleave({ few: await planOf(500), many: await planOf(5000) }, Math.ceil(SAMPLES / 3))
  recordRatio('Validating and scheduling 5,000 tickets, against 500', times.many, times.few, 12)
})
